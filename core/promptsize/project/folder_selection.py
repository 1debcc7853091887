"""Judges the files directly in one folder by name, since a repository can hold very many."""

from pathlib import Path, PurePosixPath

from promptsize.base.errors import Forbidden, Unreadable
from promptsize.base.files import Files
from promptsize.project import discovery
from promptsize.project.budgets.lookup import Budgets
from promptsize.project.discovery import Certainty


class FolderSelection:
    def __init__(
        self, budgets: Budgets, path: Path, start: Path, *, excluded: bool = False
    ) -> None:
        """With `excluded`, a file can be a prompt though `exclude` names it."""
        self.path = path
        self._heeds_exclude = not excluded
        self._budget_file = budget_file = budgets.for_folder(path)
        self._prefix = None
        above = None
        if budget_file and path.is_relative_to(budget_file.folder):
            self._prefix = _prefix(path, budget_file.folder)
            start = max(start, budget_file.folder, key=lambda each: len(each.parts))
            above = budget_file.folder.parent
        # Where nothing marks a project every folder above counts, wherever the user stands.
        above = budgets.outer_top(path) or above or Path(path.anchor)
        self._guesses = discovery.Folder(_prefix(path, above), _prefix(path, start))

    def certainty(self, name: str, cards_anywhere: bool) -> Certainty:
        certainty = self._guesses.guess(name, cards_anywhere=cards_anywhere)
        budget_file = self._budget_file
        if budget_file is None or self._prefix is None:
            return certainty
        relative = self._prefix + name
        if certainty < Certainty.PROMPT and budget_file.selects(relative):
            certainty = Certainty.NONE if self.path / name == budget_file.path else Certainty.PROMPT
        if certainty and self._heeds_exclude and relative in budget_file.exclude:
            return Certainty.NONE
        return certainty

    def may_hide_prompts(self, files: Files) -> bool:
        """Tells whether it matters that we can't enter the folder.

        Links out of the root and empty submodules are common, and most hold other things.
        """
        if self._is_excluded():
            return False
        if _is_forbidden(files, self.path):
            return bool(self._guesses.guess("AGENTS.md")) or self._is_configured()
        return any(map(self._guesses.guess, ("any.md", "any.json"))) or self._is_configured()

    def _is_excluded(self) -> bool:
        return bool(
            self._budget_file and self._prefix and self._prefix in self._budget_file.exclude
        )

    def _is_configured(self) -> bool:
        """Tells whether a pattern names this folder or one above it, and reaches into it."""
        if not (self._budget_file and self._prefix):
            return False
        layers = (*self._budget_file.entries, *self._budget_file.bundles)
        for _, pattern in (each for layer in layers for each in layer.files.selecting):
            line = PurePosixPath(pattern.lines[0].lstrip("/"))
            names_a_folder = line.parts[:1] == PurePosixPath(self._prefix).parts[:1]
            if names_a_folder and self._prefix + line.name in pattern:
                return True
        return False


def _is_forbidden(files: Files, folder: Path) -> bool:
    try:
        if not files.is_link(folder):
            files.read(folder)
    except Unreadable as error:
        return isinstance(error, Forbidden)
    return False


def _prefix(folder: Path, above: Path) -> str:
    return "/".join((*folder.parts[len(above.parts) :], ""))
