"""Which files are prompts: those that a budget file selects, and the well-known ones."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize import formats
from promptsize.base.files import Files, folder_name, folder_path, is_present
from promptsize.base.listing import Lister
from promptsize.base.memo import remembered
from promptsize.base.patterns import Patterns
from promptsize.formats.endings import PRIVATE_NAME
from promptsize.project.baseline import BASELINE, Baselines
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import Layer
from promptsize.project.budgets.lookup import Budgets
from promptsize.project.discovery import Certainty, is_vendored
from promptsize.project.folder_selection import FolderSelection
from promptsize.syntax.key_path import KeyPath

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Selection:
    def __init__(self, budgets: Budgets) -> None:
        self.memo = budgets.memo
        self._budgets = budgets

    def certainty(self, path: Path, *, cards_anywhere: bool = False) -> Certainty:
        certainty = self._by_path(path, cards_anywhere=cards_anywhere)
        return dict(self.confirmed([(path, certainty)])).get(path, Certainty.NONE)

    def takes(self, path: Path) -> bool:
        """Tells whether a file would be a prompt by its path, which takes no search of the code."""
        return self._by_path(path) >= Certainty.PROMPT

    def below(
        self, start: Path, *, cards_anywhere: bool = False, among: Files | None = None
    ) -> Iterator[tuple[Path, Certainty]]:
        """Yields the prompts below a folder. `among` are other files to apply our budgets to."""
        found = self.candidates(start, cards_anywhere=cards_anywhere, among=among)
        return self.confirmed(list(found) or ([] if among else self._in_data_folder(start)), start)

    def _in_data_folder(self, start: Path) -> list[tuple[Path, Certainty]]:
        """Finds the cards and lorebooks of a front end, whose own repository ignores them."""
        return [
            (path, certainty)
            for folder in formats.data_folders(self.memo.files, start)
            for path, certainty in self.candidates(folder, ignored=True)
            if not self.is_left_alone(path)
        ]

    def confirmed(
        self, candidates: Iterable[tuple[Path, Certainty]], start: Path | None = None
    ) -> Iterator[tuple[Path, Certainty]]:
        """Leaves out the text files that no code loads, which takes a search of all the code.

        Where nothing marks a project, only the code below `start` is searched.
        """
        loaded: dict[str, Collection[Path]] = {}
        for path, certainty in candidates:
            if certainty is not Certainty.LOADED:
                yield path, certainty
                continue
            if (name := folder_name(path)) not in loaded:
                is_in_project = self._budgets.is_in_project(path.parent)
                root = self._budgets.root(path.parent) if is_in_project else start
                loaded[name] = self._loaded(root) if root else ()
            if path in loaded[name]:
                yield path, certainty

    def candidates(
        self,
        start: Path,
        *,
        cards_anywhere: bool = False,
        among: Files | None = None,
        ignored: bool = False,
    ) -> Iterator[tuple[Path, Certainty]]:
        """Yields what may be prompts below a folder, going by paths alone.

        A folder that we can't enter stands for those that it may hold, so that it is reported.
        With `ignored`, it also yields those that git ignores or that `exclude` names.
        """
        files = among or self.memo.files
        listed = Lister(files, self._budgets.outer_root(start), ignored=ignored).below(start)
        folders: dict[str, FolderSelection] = {}
        for parent, run in groupby((each.rpartition("/") for each in listed), key=itemgetter(0)):
            if parent not in folders:
                path = start / parent
                folders[parent] = FolderSelection(
                    self._budgets, path, start, heeds_exclude=not ignored
                )
            folder, names = folders[parent], [name for _, _, name in run]
            if "" in names and not ignored and self._may_hide_prompts(folder, files):
                yield folder.path, Certainty.PROMPT
            found = [
                (folder.path / name, certainty)
                for name in filter(None, names)
                if (certainty := self._certainty(folder, name, cards_anywhere=cards_anywhere))
            ]
            if found and not ignored and self._only_renames(folder, start):
                found = [each for each in found if self._by_path(files.resolve(each[0]))]
            yield from (each for each in found if is_present(files, each[0]))

    def is_left_alone(self, path: Path) -> bool:
        """Tells whether `exclude` names a file, or it is a copy of someone else's."""
        budget_file, root = self._budgets.for_file(path), self._budgets.outer_root(path.parent)
        is_excluded = budget_file and (budget_file.relative(path) or "") in budget_file.exclude
        return bool(is_excluded) or is_vendored(path.parts[len(root.parts) : -1])

    def matching(
        self, budget_file: "BudgetFile", layer: Layer, pattern: Patterns
    ) -> Iterator[Path]:
        """Yields the files that one pattern of an entry or a bundle selects."""
        names = self.memo.files.matching(
            budget_file.folder, pattern, self._budgets.outer_root(budget_file.folder)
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
            and not formats.is_private(self.memo.files, path)
            and not self._budgets.is_budget_file(path)
        )

    @remembered
    def _members(self, owner: Path, key: KeyPath) -> list[Path]:
        budget_file = self._budgets.load(owner)
        return self.find_members(budget_file, budget_file.layer_at(key))

    def find_members(self, budget_file: "BudgetFile", layer: Layer) -> list[Path]:
        """Lists them afresh, for a budget file that may be from another state of the project."""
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

    @remembered
    def _loaded(self, root: Path) -> Collection[Path]:
        if not (loaders := self._loaders(root)):
            return ()
        from promptsize.project.loaded_files import LoadedFiles

        return LoadedFiles(self.memo, root).by(loaders)

    @remembered
    def _loaders(self, root: Path) -> list[Path]:
        """Lists the files that may load others. The list outlives an edit to any of them."""
        return [path for path, _ in self.candidates(root) if formats.is_scanned(path)]

    def _by_path(self, path: Path, *, cards_anywhere: bool = False) -> Certainty:
        folder = self._from_root(folder_name(path))
        return self._certainty(folder, path.name, cards_anywhere=cards_anywhere)

    def _may_hide_prompts(self, folder: FolderSelection, files: Files) -> bool:
        return folder.may_hide_prompts(
            files, Baselines(self._budgets).for_folder(folder.path.parent)
        )

    def _only_renames(self, folder: FolderSelection, start: Path) -> bool:
        """Tells whether a folder is a link that is no reason to take what its target skips."""
        is_linked = self._budgets.is_linked_folder
        return is_linked(str(folder.path)) and not (is_linked(str(start)) or folder.is_for_prompts)

    @remembered
    def _from_root(self, folder: str) -> FolderSelection:
        path = folder_path(folder)
        return FolderSelection(self._budgets, path, self._budgets.outer_root(path))

    def _certainty(self, folder: FolderSelection, name: str, *, cards_anywhere: bool) -> Certainty:
        if name in file_names.NAMES and self._budgets.is_budget_file(folder.path / name):
            return Certainty.NONE
        if PRIVATE_NAME.fullmatch(name) and formats.is_private(self.memo.files, folder.path / name):
            return Certainty.NONE
        return Certainty.NONE if name == BASELINE else folder.certainty(name, cards_anywhere)
