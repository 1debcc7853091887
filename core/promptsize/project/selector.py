"""Which files are prompts: those that a budget file selects, and the well-known ones."""

from collections.abc import Iterator
from pathlib import Path

from promptsize.base.files import Files
from promptsize.project import discovery
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.budgets.lookup import Lookup
from promptsize.project.discovery import Certainty


class FolderSelector:
    """Judges the files directly in one folder by name, since a repository can hold very many."""

    def __init__(self, lookup: Lookup, folder: Path, start: Path) -> None:
        self.folder = folder
        self._lookup = lookup
        self.budget_file = budget_file = lookup.governing(folder)
        self._prefix = None
        if budget_file and folder.is_relative_to(budget_file.folder):
            self._prefix = _prefix(folder, budget_file.folder)
            start = max(start, budget_file.folder, key=lambda path: len(path.parts))
        self.root = root = lookup.root(folder)
        # Outside git the root is wherever the user stands, which may be `prompts/` itself.
        above = root if lookup.top_level(folder) else root.parent
        self._guesses = discovery.Folder(_prefix(folder, above), _prefix(folder, start))

    def certainty(self, name: str, *, cards_anywhere: bool = False) -> Certainty:
        if name == BASELINE:
            return Certainty.NONE
        if name in file_names.NAMES and self._lookup.is_budget_file(self.folder / name):
            return Certainty.NONE
        certainty = self._guesses.guess(name, cards_anywhere=cards_anywhere)
        if self.budget_file is None or self._prefix is None:
            return certainty
        relative = self._prefix + name
        layers = (*self.budget_file.entries, *self.budget_file.bundles)
        if certainty < Certainty.PROMPT and any(relative in layer.files for layer in layers):
            certainty = (
                Certainty.NONE if self.folder / name == self.budget_file.path else Certainty.PROMPT
            )
        return Certainty.NONE if certainty and relative in self.budget_file.exclude else certainty


def select_below(
    lookup: Lookup, files: Files, start: Path, *, cards_anywhere: bool = False
) -> Iterator[tuple[Path, Certainty]]:
    selectors: dict[str, FolderSelector] = {}
    for relative in files.below(start):
        folder, _, name = relative.rpartition("/")
        if folder not in selectors:
            selectors[folder] = FolderSelector(lookup, start / folder, start)
        selector = selectors[folder]
        if certainty := selector.certainty(name, cards_anywhere=cards_anywhere):
            path = selector.folder / name
            if is_present(files, path):
                yield path, certainty


def is_present(files: Files, path: Path) -> bool:
    """git also lists submodules, links to folders and deleted files. A broken link is present."""
    return files.is_file(path) or (files.is_link(path) and not files.is_folder(path))


def _prefix(folder: Path, above: Path) -> str:
    return "".join(f"{name}/" for name in folder.parts[len(above.parts) :])
