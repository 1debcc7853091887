"""Text that any prompt protects is protected wherever it stands."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from promptsize import formats
from promptsize.base.lazy import cached_property
from promptsize.base.memo import remembered
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.protection_index import ProtectionIndex
from promptsize.formats.agents.search_paths import found_by
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.hosts.recognition import kind_of
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project


class ProjectProtection:
    def __init__(self, project: Project, in_scope: Mapping[Path, Certainty]) -> None:
        """The files `in_scope` protect text too, though they may be prompts only for this run."""
        self._project = project
        self._in_scope = in_scope

    def of(self, path: Path) -> Ranges:
        """Returns what prompts protect in a file by taking it in, or under another name."""
        project = self._project
        real = project.files.resolve(path)
        indexes = [self._by_scope, *_around(project, path)]
        if real != path and (certainty := project.selection.certainty(real)):
            indexes.append(ProtectionIndex(project, [project.analyse(real, certainty)]))
        return Ranges(each for index in indexes for each in index.of(path, real))

    @cached_property
    def _by_scope(self) -> ProtectionIndex:
        return _by_includers(self._project, self._in_scope.items())


def _around(project: Project, path: Path) -> Iterator[ProtectionIndex]:
    """Yields an index for the file's own project, and for any around it where the user works."""
    budgets = project.budgets
    working = (each for each in budgets.invocation.fallback_roots if each in path.parents)
    for folder in dict.fromkeys([path.parent, *working]):
        if budgets.top_level(folder) or budgets.for_folder(folder):
            yield _below(project, budgets.root(folder))
            continue
        # Where nothing marks a project the root may be a home folder, too much to search.
        yield _by_includers(project, _at_start(project, folder))
        if project.selection.certainty(folder / "any.md"):
            yield _below(project, folder)


@remembered
def _below(project: Project, folder: Path) -> ProtectionIndex:
    # A prompt is sent whether or not git ignores it, or our budgets leave it out.
    names = project.files.below(folder, ignored=True)
    markdown = (folder / name for name in names if name.lower().endswith(".md"))
    importers = (path for path in markdown if (kind := kind_of(path)) and kind.imports)
    prompts = dict.fromkeys(importers, Certainty.PROMPT)
    prompts.update(project.selection.below(folder, ignored=True))
    return _by_includers(project, prompts.items())


def _by_includers(project: Project, prompts: Iterable[tuple[Path, Certainty]]) -> ProtectionIndex:
    """Indexes the prompts that are links or may include other files.

    Passing over the rest spares reading most of a large project.
    """
    return ProtectionIndex(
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
