"""Text that any prompt protects is protected wherever it stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from promptsize import formats
from promptsize.base.lazy import cached_property
from promptsize.base.memo import remembered
from promptsize.base.progress import checkpoint
from promptsize.base.text.ranges import Range, Ranges
from promptsize.formats.agents.search_paths import found_by
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.hosts.recognition import kind_of
from promptsize.project.analysis import Analysis
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project

_ByRealFile = Mapping[Path, Ranges]


class ProjectProtection:
    def __init__(self, project: Project, in_scope: Mapping[Path, Certainty]) -> None:
        """The files `in_scope` protect text too, though they may be prompts only for this run."""
        self._project = project
        self._in_scope = in_scope

    def of(self, path: Path) -> Ranges:
        """Returns what prompts protect in a file by taking it in, or under another name."""
        project = self._project
        root, real = project.budgets.root_of(path), project.files.resolve(path)
        if project.budgets.top_level(root) or project.budgets.for_file(path):
            indexes = [self._by_scope, _by_project(project, root)]
        else:
            # Where nothing marks a project the root may be a home folder, too much to search.
            indexes = [self._by_scope, _by_includers(project, _at_start(project, path.parent))]
        if real != path and (certainty := project.selection.certainty(real)):
            indexes.append(protected_by(project, [project.analyse(real, certainty)]))
        return Ranges(each for index in indexes for each in index.get(real, ()))

    @cached_property
    def _by_scope(self) -> _ByRealFile:
        return _by_includers(self._project, self._in_scope.items())


def protected_by(project: Project, analyses: Iterable[Analysis]) -> _ByRealFile:
    found: defaultdict[Path, list[Range]] = defaultdict(list)
    for analysis in analyses:
        checkpoint()
        for prompt in analysis.prompts:
            for path, ranges in prompt.protected.items():
                found[project.files.resolve(path)] += ranges
    return {path: Ranges(ranges) for path, ranges in found.items()}


@remembered
def _by_project(project: Project, root: Path) -> _ByRealFile:
    # A host loads a file whether or not git ignores it, or our budgets leave it out.
    names = project.files.below(root, ignored=True)
    markdown = (root / name for name in names if name.lower().endswith(".md"))
    importers = (path for path in markdown if (kind := kind_of(path)) and kind.imports)
    prompts = dict.fromkeys(importers, Certainty.PROMPT)
    prompts.update(project.selection.below(root, ignored=True))
    return _by_includers(project, prompts.items())


def _by_includers(project: Project, prompts: Iterable[tuple[Path, Certainty]]) -> _ByRealFile:
    """Finds what is protected by the prompts that are links or may include other files.

    Passing over the rest spares reading most of a large project.
    """
    return protected_by(
        project,
        (
            project.analyse(path, certainty)
            for path, certainty in prompts
            if formats.may_include_files(path, project.budgets.configuration(path).settings)
            or project.files.is_link(path)
        ),
    )


def _at_start(project: Project, folder: Path) -> Iterator[tuple[Path, Certainty]]:
    root = project.budgets.root(folder)
    for name, host in HOSTS.items():
        if any(place.kind.imports for place in host.places):
            paths = found_by(name, project.files, folder, root)
            yield from ((path, Certainty.PROMPT) for path in paths)
