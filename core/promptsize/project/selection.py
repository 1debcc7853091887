"""Which files are prompts: those that a budget file selects, and the well-known ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base.files import Files, folder_name, is_present
from promptsize.base.memo import remembered
from promptsize.base.patterns import Patterns
from promptsize.project import discovery
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import Layer
from promptsize.project.budgets.lookup import Budgets
from promptsize.project.discovery import Certainty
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

        With `ignored`, it also yields those that git ignores or that `exclude` names.
        """
        files = among or self.memo.files
        folders: dict[str, _Folder] = {}
        for relative in files.below(start, ignored=ignored):
            parent, _, name = relative.rpartition("/")
            if parent not in folders:
                folders[parent] = _Folder(self._budgets, start / parent, start, excluded=ignored)
            folder = folders[parent]
            if certainty := self._certainty(folder, name, cards_anywhere=cards_anywhere):
                path = folder.path / name
                if is_present(files, path):
                    yield path, certainty

    def matching(
        self, budget_file: "BudgetFile", layer: Layer, pattern: Patterns
    ) -> Iterator[Path]:
        """Yields the files that one pattern of an entry or a bundle selects."""
        names = self.memo.files.matching(budget_file.folder, pattern)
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
        found = (self.matching(budget_file, layer, pattern) for _, pattern in layer.files.each())
        return list(dict.fromkeys(path for paths in found for path in paths))

    @remembered
    def _from_root(self, folder: str) -> "_Folder":
        path = Path(f"{folder}/")
        return _Folder(self._budgets, path, self._budgets.root(path))

    def _certainty(self, folder: "_Folder", name: str, *, cards_anywhere: bool) -> Certainty:
        if name in file_names.NAMES and self._budgets.is_budget_file(folder.path / name):
            return Certainty.NONE
        return Certainty.NONE if name == BASELINE else folder.certainty(name, cards_anywhere)


class _Folder:
    """Judges the files directly in one folder by name, since a repository can hold very many."""

    def __init__(
        self, budgets: Budgets, path: Path, start: Path, *, excluded: bool = False
    ) -> None:
        """With `excluded`, a file can be a prompt though `exclude` names it."""
        self.path = path
        self._heeds_exclude = not excluded
        self._budget_file = budget_file = budgets.for_folder(path)
        self._prefix = None
        if budget_file and path.is_relative_to(budget_file.folder):
            self._prefix = _prefix(path, budget_file.folder)
            start = max(start, budget_file.folder, key=lambda each: len(each.parts))
        root = budgets.root(path)
        # Outside git the root is wherever the user stands, which may be `prompts/` itself.
        above = root if budgets.top_level(path) else root.parent
        self._guesses = discovery.Folder(_prefix(path, above), _prefix(path, start))

    def certainty(self, name: str, cards_anywhere: bool) -> Certainty:
        certainty = self._guesses.guess(name, cards_anywhere=cards_anywhere)
        budget_file = self._budget_file
        if budget_file is None or self._prefix is None:
            return certainty
        relative = self._prefix + name
        layers = (*budget_file.entries, *budget_file.bundles)
        if certainty < Certainty.PROMPT and any(relative in layer.files for layer in layers):
            certainty = Certainty.NONE if self.path / name == budget_file.path else Certainty.PROMPT
        if certainty and self._heeds_exclude and relative in budget_file.exclude:
            return Certainty.NONE
        return certainty


def _prefix(folder: Path, above: Path) -> str:
    return "".join(f"{name}/" for name in folder.parts[len(above.parts) :])
