"""Which files are prompts: those that a budget file selects, and the well-known ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base.files import Files, folder_name, is_present
from promptsize.base.listing import Lister
from promptsize.base.memo import remembered
from promptsize.base.patterns import Patterns
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import Layer
from promptsize.project.budgets.lookup import Budgets
from promptsize.project.discovery import Certainty
from promptsize.project.folder_selection import FolderSelection
from promptsize.syntax.key_path import KeyPath

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Selection:
    def __init__(self, budgets: Budgets) -> None:
        self.memo = budgets.memo
        self._budgets = budgets

    def certainty(self, path: Path, *, cards_anywhere: bool = False) -> Certainty:
        folder = self._from_root(folder_name(path))
        return self._certainty(folder, path.name, cards_anywhere=cards_anywhere)

    def below(
        self,
        start: Path,
        *,
        cards_anywhere: bool = False,
        among: Files | None = None,
        ignored: bool = False,
    ) -> Iterator[tuple[Path, Certainty]]:
        """Yields the prompts below a folder. `among` are other files to apply our budgets to.

        A folder that we can't enter stands for those that it may hold, so that it is reported.
        With `ignored`, it also yields those that git ignores or that `exclude` names.
        """
        files = among or self.memo.files
        folders: dict[str, FolderSelection] = {}
        for relative in Lister(files, self._root(start), ignored=ignored).below(start):
            parent, _, name = relative.rpartition("/")
            if parent not in folders:
                folders[parent] = FolderSelection(
                    self._budgets, start / parent, start, excluded=ignored
                )
            folder = folders[parent]
            if not name:
                if not ignored and folder.may_hide_prompts(files):
                    yield folder.path, Certainty.PROMPT
            elif certainty := self._certainty(folder, name, cards_anywhere=cards_anywhere):
                path = folder.path / name
                if is_present(files, path):
                    yield path, certainty

    def matching(
        self, budget_file: "BudgetFile", layer: Layer, pattern: Patterns
    ) -> Iterator[Path]:
        """Yields the files that one pattern of an entry or a bundle selects."""
        names = self.memo.files.matching(
            budget_file.folder, pattern, self._root(budget_file.folder)
        )
        paths = (budget_file.folder / name for name in names)
        return (path for path in paths if self.selects(budget_file, layer, path))

    def members(self, budget_file: "BudgetFile", layer: Layer) -> list[Path]:
        """Lists the files of an entry or a bundle, in the order of its patterns."""
        return self._members(budget_file.path, layer.path)

    def selects(self, budget_file: "BudgetFile", layer: Layer, path: Path) -> bool:
        name = budget_file.relative(path) or ""
        # A bundle may take in a file that a nearer budget file governs; an entry can't.
        in_reach = layer.path[0] == "bundle" or self._budgets.for_file(path) is budget_file
        return (
            in_reach
            and name in layer.files
            and name not in budget_file.exclude
            and is_present(self.memo.files, path)
            and path.name != BASELINE
            and not self._budgets.is_budget_file(path)
        )

    @remembered
    def _members(self, owner: Path, key: KeyPath) -> list[Path]:
        budget_file = self._budgets.load(owner)
        layer = budget_file.layer_at(key)
        found = (self.matching(budget_file, layer, pattern) for _, pattern in layer.files.selecting)
        paths = dict.fromkeys(path for paths in found for path in paths)
        is_linked, resolve = self._budgets.is_linked_folder, self.memo.files.resolve
        if behind_links := [path for path in paths if is_linked(folder_name(path))]:
            # A linked folder only gives its files a second name.
            seen = set(map(resolve, paths.keys() - behind_links))
            for path in behind_links:
                if resolve(path) in seen:
                    del paths[path]
                seen.add(resolve(path))
        return list(paths)

    def _root(self, folder: Path) -> Path:
        return self._budgets.outer_top(folder) or self._budgets.root(folder)

    @remembered
    def _from_root(self, folder: str) -> FolderSelection:
        path = Path(f"{folder}/")
        return FolderSelection(self._budgets, path, self._root(path))

    def _certainty(self, folder: FolderSelection, name: str, *, cards_anywhere: bool) -> Certainty:
        if name in file_names.NAMES and self._budgets.is_budget_file(folder.path / name):
            return Certainty.NONE
        return Certainty.NONE if name == BASELINE else folder.certainty(name, cards_anywhere)
