"""Text that any prompt protects is protected wherever it stands."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from promptsize import formats
from promptsize.base.hard_links import Inode, hard_links, shared_inode
from promptsize.base.lazy import cached_property
from promptsize.base.memo import remembered
from promptsize.fixes.claims import Claims, combined
from promptsize.fixes.protection_index import ProtectionIndex
from promptsize.model.hosts.recognition import kind_of
from promptsize.project.discovery import Certainty
from promptsize.project.holders import importers_at_start
from promptsize.project.named_by_hosts import kind_by_settings
from promptsize.project.project import Project


class ProjectProtection:
    def __init__(self, project: Project, in_scope: Mapping[Path, Certainty]) -> None:
        """The files `in_scope` protect text too, though they may be prompts only for this run."""
        self._project = project
        self._in_scope = in_scope
        self._hard_links: dict[Path, Mapping[Inode, list[Path]]] = {}

    def of(self, path: Path) -> Claims:
        """Returns what prompts claim of a file by taking it in, or under another name."""
        project = self._project
        real, twins = project.files.resolve(path), self._twins(path)
        names = {each: self._in_scope.get(each) for each in (real, *twins) if each != path}
        prompts = [
            project.analyse(name, certainty)
            for name, in_scope in names.items()
            if (certainty := in_scope or project.selection.certainty(name))
        ]
        # A card may take one of its own fields into another.
        itself = project.analyse(path, self._in_scope.get(path, Certainty.NAMED))
        if any(prompt.parsed.inclusions for prompt in itself.prompts):
            prompts.append(itself)
        shared = [self._by_scope, ProtectionIndex(project, prompts)]
        return combined(
            index.of(name, project.files.resolve(name))
            for name in {path, *twins}
            for index in (*shared, *_around(project, name))
        )

    def _twins(self, path: Path) -> list[Path]:
        """Lists a file's hard-linked names in its project, or outside any, in its folder."""
        if not (inode := shared_inode(path)):
            return []
        budgets, folder = self._project.budgets, path.parent
        in_project = budgets.is_in_project(folder)
        top = budgets.root(folder) if in_project else folder
        if top not in self._hard_links:
            names = self._project.files.below(top, ignored=True) if in_project else ()
            self._hard_links[top] = hard_links(
                top, [*self._in_scope, *(top / name for name in names)]
            )
        return self._hard_links[top].get(inode, [])

    @cached_property
    def _by_scope(self) -> ProtectionIndex:
        return _by_includers(self._project, self._in_scope.items())


def _around(project: Project, path: Path) -> Iterator[ProtectionIndex]:
    """Yields an index for the file's own project, and for any around it where the user works."""
    budgets = project.budgets
    working = (each for each in budgets.invocation.fallback_roots if each in path.parents)
    for folder in dict.fromkeys([path.parent, *working]):
        if budgets.is_in_project(folder):
            yield _below(project, budgets.root(folder))
            if formats.is_source(path):
                yield _in_code(project, budgets.root(folder))
            continue
        # Where nothing marks a project the root may be a home folder, too much to search.
        at_start = importers_at_start(project, folder)
        yield _by_includers(project, ((each, Certainty.PROMPT) for each in at_start))
        if project.selection.certainty(folder / "any.md"):
            yield _below(project, folder)


@remembered
def _below(project: Project, folder: Path) -> ProtectionIndex:
    # A prompt is sent whether or not git ignores it, or our budgets leave it out.
    names = project.files.below(folder, ignored=True)
    markdown = (folder / name for name in names if name.lower().endswith(".md"))
    importers = (path for path in markdown if (kind := kind_of(path)) and kind.imports)
    prompts = dict.fromkeys(importers, Certainty.PROMPT)
    listed = project.selection.candidates(folder, ignored=True)
    prompts.update((path, each) for path, each in listed if each is not Certainty.SCANNED)
    return _by_includers(project, prompts.items())


@remembered
def _in_code(project: Project, folder: Path) -> ProtectionIndex:
    """Indexes the prompts that a scan finds, which take in the text of other source files only."""
    listed = project.selection.candidates(folder)
    return _by_includers(project, (each for each in listed if each[1] is Certainty.SCANNED))


def _by_includers(project: Project, prompts: Iterable[tuple[Path, Certainty]]) -> ProtectionIndex:
    """Indexes the prompts that are links or may include other files.

    Passing over the rest spares reading most of a large project.
    """
    includers = (
        (path, certainty)
        for path, certainty in prompts
        if formats.may_include_files(path, project.budgets.configuration(path).settings)
        or project.files.is_link(path)
        or kind_by_settings(project.budgets, path)
    )
    confirmed = project.selection.confirmed(includers)
    return ProtectionIndex(project, (project.analyse(*each) for each in confirmed))
