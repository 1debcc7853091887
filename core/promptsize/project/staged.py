"""The files as a commit will hold them, and how that differs from the last commit."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from promptsize.base import git
from promptsize.base.dependencies import FileChange
from promptsize.base.files import Disk, Overlay
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.project import Project


class StagedDisk(Disk):
    """Lists only what git tracks. An untracked baseline excuses nothing, as CI won't have it."""

    def __init__(self) -> None:
        super().__init__(untracked=False)

    def is_file(self, path: Path) -> bool:
        return super().is_file(path) and not self._is_hidden(path)

    def is_link(self, path: Path) -> bool:
        return super().is_link(path) and not self._is_hidden(path)

    def _is_hidden(self, path: Path) -> bool:
        return path.name == BASELINE and BASELINE not in self.below(path.parent)


def staged_changes(project: Project, named: Iterable[Path], root: Path) -> list[FileChange]:
    """Adds to the `named` files what pre-commit doesn't pass, such as deletions and links."""
    top = project.budgets.top_level(root)
    staged = git.staged(top) if top else {}
    unnamed = (path for path in staged if not _is_plain_file(project, path, staged))
    paths = [path for path in {*named, *unnamed} if not _is_another_programs(project, path, top)]
    # A file that git doesn't call modified may be new, as in a commit that is already made.
    entries = {path for path in paths if staged.get(path) != "M"}
    changes = [FileChange(path, "entry" if path in entries else "content") for path in paths]
    return [*changes, *(FileChange(each, "entry") for each in _folders(project, entries, root))]


def _is_plain_file(project: Project, path: Path, staged: Mapping[Path, str]) -> bool:
    return staged[path] != "D" and project.files.is_file(path) and not project.files.is_link(path)


def _is_another_programs(project: Project, path: Path, top: Path | None) -> bool:
    """A pyproject.toml is read for every prompt, but matters only if it is or was a budget file."""
    if path.name not in (file_names.PYPROJECT, file_names.AGENT):
        return False
    if project.budgets.is_budget_file(path) or project.selection.certainty(path):
        return False
    before = git.committed(top, path) if top and path.is_relative_to(top) else None
    return before is None or not file_names.is_budget_file(
        Overlay(project.files, {path: before}), path
    )


def _folders(project: Project, entries: set[Path], root: Path) -> set[Path]:
    """Finds the folders that came or went with these entries: those that hold nothing else."""
    inside = {path.relative_to(root).as_posix() for path in entries if path.is_relative_to(root)}
    if not inside:
        return set()
    others = (name for name in project.files.below(root) if name not in inside)
    return {root / name for name in _above(inside) - _above(others)}


def _above(names: Iterable[str]) -> set[str]:
    folders = {""}
    for name in names:
        while (name := name.rpartition("/")[0]) not in folders:
            folders.add(name)
    return folders - {""}
