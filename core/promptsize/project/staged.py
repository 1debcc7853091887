"""The files as a commit will hold them, and how that differs from the last commit."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from promptsize.base import git, git_index
from promptsize.base.dependencies import FileChange, Reach
from promptsize.base.disk import Disk
from promptsize.base.files import Overlay, StrPath
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.project import Project

_REACHES: dict[git_index.StagedChange, Reach] = {
    "edited": "content",
    "added": "entry",
    "deleted": "entry",
    "link": "tree",
}


class StagedDisk(Disk):
    """Lists only what git tracks. An untracked baseline excuses nothing, as CI won't have it."""

    def __init__(self) -> None:
        super().__init__(untracked=False)

    def is_file(self, path: StrPath) -> bool:
        return super().is_file(path) and not self._is_hidden(str(path))

    def is_link(self, path: StrPath) -> bool:
        return super().is_link(path) and not self._is_hidden(str(path))

    def _is_hidden(self, path: str) -> bool:
        return path.endswith(os.sep + BASELINE) and BASELINE not in self.below(Path(path).parent)


def staged_changes(project: Project, named: Iterable[Path], folder: Path) -> list[FileChange]:
    """Adds to the `named` files what pre-commit doesn't pass, such as deletions and links."""
    top = project.budgets.top_level(folder)
    with git_index.asking_staged(top) if top else nullcontext(dict) as answer:
        root = project.budgets.root(folder)  # Reading the budget file takes as long as git does.
        staged = answer()
    # After a conflict, pre-commit passes only the files that were merged by hand.
    unnamed = _REACHES.keys() if top and git.is_merging(top) else ("deleted", "link")
    # A file that isn't staged may be new, as in a commit that is already made.
    changes = {
        path: FileChange(path, _REACHES[staged.get(_name(path, root), "added")])
        for path in (*named, *(root / name for name, each in staged.items() if each in unnamed))
    }
    entries = {path for path, reach in changes.values() if reach != "content"}
    folders = _folders(project, entries, root)
    return [*changes.values(), *(FileChange(each, "entry") for each in folders)]


def _name(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else ""


def is_another_programs(project: Project, path: Path) -> bool:
    """Tells whether a shared file, such as a pyproject.toml, neither is nor was a budget file."""
    if path.name not in (file_names.PYPROJECT, file_names.AGENT):
        return False
    if project.budgets.is_budget_file(path):
        return False
    top = project.budgets.top_level(path.parent)
    before = git_index.committed(top, path) if top else None
    return before is None or not file_names.is_budget_file(
        Overlay(project.files, {path: before}), path
    )


def _folders(project: Project, entries: set[Path], root: Path) -> set[Path]:
    """Finds the folders that came or went with these entries: those that hold nothing else."""
    inside = {_name(path, root) for path in entries} - {""}
    if not inside:
        return set()
    others = (name for name in project.files.below(root) if name not in inside)
    return {root / name for name in _above(inside) - _above(others)}


def _above(names: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    while names := {name.rpartition("/")[0] for name in names} - folders - {""}:
        folders.update(names)
    return folders
