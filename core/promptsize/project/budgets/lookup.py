"""Finds the budget file that governs a path, and the root that confines it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base import git
from promptsize.base.files import Files
from promptsize.project.budgets import file_names

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Lookup:
    def __init__(self, files: Files, fallback_roots: Sequence[Path], forced: Path | None) -> None:
        """`fallback_roots` are the working folder and any other that the user named."""
        self.loaded: dict[Path, BudgetFile] = {}
        self.forced = forced
        self._files = files
        self._fallbacks = fallback_roots
        self.top_level = cache(self._top_level)
        self.governing = cache(self._governing)
        self.above = cache(self._above)
        self.root = cache(self._root)
        self._inherited = cache(self._inherited_from)

    def load(self, path: Path) -> "BudgetFile":
        if path not in self.loaded:
            from promptsize.project.budgets.budget_file import BudgetFile

            root = self.top_level(path.parent) or path.parent
            self.loaded[path] = BudgetFile(path, self._files, root, named=path == self.forced)
        return self.loaded[path]

    def is_budget_file(self, path: Path) -> bool:
        return (
            path == self.forced
            or path in self.loaded
            or file_names.is_budget_file(self._files, path)
        )

    def _governing(self, folder: Path) -> "BudgetFile | None":
        """For the files directly in a folder."""
        if self.forced:
            return self.load(self.forced)
        return self._first(folder, (file_names.OWN, file_names.AGENT)) or self._inherited(folder)

    def _above(self, folder: Path) -> "list[BudgetFile]":
        """The one that governs a folder, then those further up, whose bundles may reach into it."""
        nearest = self.governing(folder)
        if nearest is None or self.forced:
            return [nearest] if nearest else []
        is_last = nearest.folder in (self.top_level(folder), nearest.folder.parent)
        return [nearest] if is_last else [nearest, *self.above(nearest.folder.parent)]

    def _inherited_from(self, folder: Path) -> "BudgetFile | None":
        """An agent.toml is passed over here, since it governs only its own folder."""
        found = self._first(folder, (file_names.OWN, file_names.PYPROJECT))
        is_last = folder in (self.top_level(folder), folder.parent)
        return found if found or is_last else self._inherited(folder.parent)

    def _first(self, folder: Path, names: Sequence[str]) -> "BudgetFile | None":
        paths = filter(self.is_budget_file, (folder / name for name in names))
        return next(map(self.load, paths), None)

    def _top_level(self, folder: Path) -> Path | None:
        if git.is_top_level(folder):
            return folder
        return None if folder == folder.parent else self.top_level(folder.parent)

    def _root(self, folder: Path) -> Path:
        budget_file = self.governing(folder)
        choices = (self.top_level(folder), budget_file and budget_file.folder, *self._fallbacks)
        return next((each for each in choices if each and folder.is_relative_to(each)), folder)
