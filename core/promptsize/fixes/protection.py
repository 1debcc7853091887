"""Text that is protected in any prompt is protected in all that include it."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from promptsize import formats
from promptsize.base.errors import Unreadable
from promptsize.base.files import folders_down_to, require_inside
from promptsize.base.text.ranges import Range, Ranges
from promptsize.model.hosts.catalogue import kind_of
from promptsize.project.analysis import Analysis
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.project.selector import select_below

_ByFile = dict[Path, list[tuple[Path, Range]]]
"""Each protected stretch of a real file, with the prompt that protects it."""
_WHOLE = 0, sys.maxsize


class Shield:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._below = cache(
            lambda root: self._index(select_below(project.lookup, project.files, root))
        )

    def of(self, path: Path) -> Ranges:
        """What other prompts protect in this file, by taking it in or under another name."""
        project = self._project
        root, real = project.root(path), project.files.resolve(path)
        is_project = project.lookup.top_level(root) or project.budget_file(path)
        index = self._below(root) if is_project else self._index(_above(project, path))
        ranges = [each for protector, each in index.get(real, ()) if protector != path]
        if project.files.is_link(path) and (certainty := project.certainty(real)):
            ranges += (
                each for at, each in _protected(project.analyse(real, certainty)) if at == real
            )
        return Ranges(ranges)

    def _index(self, prompts: Iterable[tuple[Path, Certainty]]) -> _ByFile:
        resolve = cache(self._project.files.resolve)
        index = defaultdict(list)
        for path, certainty in prompts:
            if self._may_take_in_others(path):
                analysis = self._project.analyse(path, certainty)
                for file, each in (*_protected(analysis), *self._protected_includes(analysis)):
                    index[resolve(file)].append((path, each))
        return index

    def _may_take_in_others(self, path: Path) -> bool:
        """Spares reading most of a large project."""
        settings, kind = self._project.configuration(path).settings, kind_of(path)
        own_format = formats.candidates(path, settings.parse_as)[0].name
        return bool(
            (kind and kind.imports)
            or settings.template
            or settings.variables
            or own_format not in ("markdown", "text", "card")
            or self._project.files.is_link(path)
        )

    def _protected_includes(self, analysis: Analysis) -> Iterator[tuple[Path, Range]]:
        """A template's includes leave no trace in its parts, so they are known by their names."""
        tags = [
            text.passage.text[start:end]
            for prompt in analysis.prompts
            for text in prompt.texts()
            for start, end, _ in text.parsed.rewrites
            if text.protected.overlaps(start, end)
        ]
        others = set(analysis.consulted) - {analysis.path}
        while tags and others:
            naming = tags.pop()
            for path in [each for each in others if each.name.lstrip("_").split(".")[0] in naming]:
                others.remove(path)
                yield path, _WHOLE
                with suppress(Unreadable):
                    require_inside(self._project.files, path, self._project.root(analysis.path))
                    tags.append(self._project.files.read(path).decode(errors="replace"))


def _protected(analysis: Analysis) -> Iterator[tuple[Path, Range]]:
    for text in (text for prompt in analysis.prompts for text in prompt.texts()):
        for each in text.protected:
            source, start, end = text.passage.locate(*each)
            yield source.path, (start, end)


def _above(project: Project, path: Path) -> Iterator[tuple[Path, Certainty]]:
    """Where nothing marks a project the root may be a home folder, which is too much to search."""
    for folder in folders_down_to(path.parent, project.root(path)):
        for name in ("CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"):
            if project.files.is_file(folder / name):
                yield folder / name, Certainty.PROMPT
