"""Text that is protected in any prompt is protected in all that include it."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from promptsize.measured_text import MeasuredText
from promptsize.project import Project
from promptsize.ranges import Ranges
from promptsize.selection import select_below


class Shield:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._included = cache(self._included_below)

    def of(self, path: Path) -> Ranges:
        """What other prompts protect in this file, by importing it or as a link to it."""
        project = self._project
        texts = self._included(project.root(path)).get(project.files.resolve(path), ())
        return Ranges(
            text.passage.locate(*each)[1:]
            for includer, text in texts
            if includer != path
            for each in text.protected
        )

    def _included_below(self, root: Path) -> dict[Path, list[tuple[Path, MeasuredText]]]:
        project = self._project
        resolve = cache(project.files.resolve)
        included = defaultdict(list)
        for path, claim in select_below(project.lookup, project.files, root):
            for prompt in project.analyse(path, claim).prompts:
                for part in prompt.body.descendants():
                    if part.text:
                        source = part.text.passage.location.source
                        included[resolve(source.path)].append((path, part.text))
        return included
