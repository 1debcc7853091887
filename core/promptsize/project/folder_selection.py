"""Judges the files directly in one folder by name, since a repository can hold very many."""

from functools import partial
from pathlib import Path

from promptsize.base.errors import Forbidden, Unreadable
from promptsize.base.files import Files, way_down
from promptsize.base.lazy import cached_property
from promptsize.project.baseline import Baseline
from promptsize.project.budgets.lookup import Budgets
from promptsize.project.discovery import Certainty, FolderGuesses
from promptsize.project.named_by_hosts import kind_in


class FolderSelection:
    def __init__(
        self, budgets: Budgets, path: Path, start: Path, *, heeds_exclude: bool = True
    ) -> None:
        self.path = path
        self._heeds_exclude = heeds_exclude
        self._budget_file = budget_file = budgets.for_folder(path)
        self._prefix = None
        above = None
        if budget_file and path.is_relative_to(budget_file.folder):
            self._prefix = way_down(path, budget_file.folder)
            start = max(start, budget_file.folder, key=lambda each: len(each.parts))
            above = budget_file.folder.parent
        # Where nothing marks a project every folder above counts, wherever the user stands.
        above = budgets.outer_top(path) or above or Path(path.anchor)
        self._guesses = FolderGuesses(
            way_down(path, above),
            way_down(path, start),
            scan_code=budget_file is None or budget_file.scan_code,
            is_named_by_host=partial(kind_in, budgets, str(path)),
        )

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

    @cached_property
    def is_for_prompts(self) -> bool:
        """Whether its name, or a pattern that reaches into it, says that it holds prompts."""
        budget_file, prefix = self._budget_file, self._prefix
        if not (budget_file and prefix):
            return self._guesses.is_for_prompts
        layers = (*budget_file.entries, *budget_file.bundles)
        return self._guesses.is_for_prompts or any(e.files.reaches_into(prefix) for e in layers)

    def may_hide_prompts(self, files: Files, baseline: Baseline | None) -> bool:
        """Tells whether it matters that we can't enter the folder.

        Links out of the root and empty submodules are common, and most hold other things.
        """
        if self._budget_file and self._prefix and self._prefix in self._budget_file.exclude:
            return False
        recorded = (key.path for key in baseline.ceilings) if baseline else ()
        if self.is_for_prompts or any(self.path in path.parents for path in recorded):
            return True
        return _is_forbidden(files, self.path) and bool(self._guesses.guess("AGENTS.md"))


def _is_forbidden(files: Files, folder: Path) -> bool:
    try:
        if not files.is_link(folder):
            files.read(folder)
    except Unreadable as error:
        return isinstance(error, Forbidden)
    return False
