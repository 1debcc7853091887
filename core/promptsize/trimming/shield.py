"""Text that is protected in any prompt is protected in all that include it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from promptsize.discovery import Claim
from promptsize.hosts.catalogue import folders_down_to, kind_of
from promptsize.measuring.text import MeasuredText
from promptsize.project import Project
from promptsize.selection import select_below
from promptsize.text.ranges import Ranges

_ByFile = dict[Path, list[tuple[Path, MeasuredText]]]
"""Each text that stands in a file, with the prompt that includes it."""


class Shield:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._included_below = cache(
            lambda root: self._included(select_below(project.lookup, project.files, root))
        )

    def of(self, path: Path) -> Ranges:
        """What other prompts protect in this file, by importing it or as a link to it."""
        project = self._project
        root = project.root(path)
        is_project = project.lookup.top_level(root) or project.budget_file(path)
        included = (
            self._included_below(root) if is_project else self._included(_above(project, path))
        )
        real = project.files.resolve(path)
        texts = list(included.get(real, ()))
        if project.files.is_link(path) and (claim := project.claim(real)):
            prompts = project.analyse(real, claim).prompts
            texts += ((real, each.body.text) for each in prompts if each.body.text)
        return Ranges(
            text.passage.locate(*each)[1:]
            for includer, text in texts
            if includer != path
            for each in text.protected
        )

    def _included(self, prompts: Iterable[tuple[Path, Claim]]) -> _ByFile:
        resolve = cache(self._project.files.resolve)
        included = defaultdict(list)
        for path, claim in prompts:
            kind = kind_of(path)
            if not ((kind and kind.imports) or self._project.files.is_link(path)):
                continue
            for prompt in self._project.analyse(path, claim).prompts:
                for text in prompt.texts():
                    included[resolve(text.passage.location.source.path)].append((path, text))
        return included


def _above(project: Project, path: Path) -> Iterator[tuple[Path, Claim]]:
    """Where nothing marks a project the root may be a home folder, which is too much to search."""
    for folder in folders_down_to(path.parent, project.root(path)):
        for name in ("CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"):
            if project.files.is_file(folder / name):
                yield folder / name, Claim.PROMPT
