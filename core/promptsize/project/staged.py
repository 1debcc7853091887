"""The files as a commit will hold them, and how that differs from the last commit."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from promptsize.base import git
from promptsize.base.dependencies import FileChange
from promptsize.base.files import Disk, Overlay, StrPath
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.project import Project


class StagedDisk(Disk):
    """Lists only what git tracks. An untracked baseline excuses nothing, as CI won't have it."""

    def __init__(self) -> None:
        super().__init__(untracked=False)

    def is_file(self, path: Path) -> bool:
        return super().is_file(path) and not self._is_hidden(str(path))

    def is_link(self, path: StrPath) -> bool:
        return super().is_link(path) and not self._is_hidden(str(path))

    def _is_hidden(self, path: str) -> bool:
        return path.endswith(os.sep + BASELINE) and BASELINE not in self.below(Path(path).parent)


def staged_changes(project: Project, named: Iterable[Path], folder: Path) -> list[FileChange]:
    """Adds to the `named` files what pre-commit doesn't pass, such as deletions and links."""
    top = project.budgets.top_level(folder)
    with git.asking_staged(top) if top else nullcontext(dict) as answer:
        root = project.budgets.root(folder)  # Reading the budget file takes as long as git does.
        staged = answer()
    unnamed = (root / name for name, each in staged.items() if not each.is_plain_file)
    paths = {*named, *unnamed}
    # Any other file may be new, as in a commit that is already made, or may lead somewhere else.
    edited = {
        root / name for name, each in staged.items() if each.is_plain_file and each.is_modified
    }
    entries = paths - edited
    changes = [FileChange(path, "entry" if path in entries else "content") for path in paths]
    return [*changes, *(FileChange(each, "entry") for each in _folders(project, entries, root))]


def is_another_programs(project: Project, path: Path) -> bool:
    """Tells whether a shared file, such as a pyproject.toml, neither is nor was a budget file."""
    if path.name not in (file_names.PYPROJECT, file_names.AGENT):
        return False
    if project.budgets.is_budget_file(path):
        return False
    top = project.budgets.top_level(path.parent)
    before = git.committed(top, path) if top else None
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
