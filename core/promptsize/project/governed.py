"""A budget file with the prompts that it governs, which is all that its rules are given."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from promptsize.base.patterns import Patterns
from promptsize.base.progress import checkpoint
from promptsize.project.analysis import Analysis
from promptsize.project.budgets.budget_file import BudgetFile
from promptsize.project.budgets.layers import Configuration, Layer
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project


class Governed:
    def __init__(
        self, project: Project, budget_file: BudgetFile, at_hand: Sequence[Path] = ()
    ) -> None:
        """The files `at_hand` are tried first, which may spare listing the folder."""
        self.budget_file = budget_file
        self._project = project
        self._at_hand = at_hand

    def paths(self) -> Iterator[tuple[Path, Certainty]]:
        project, done = self._project, set()
        for path in self._at_hand:
            certainty = project.selection.certainty(path)
            if certainty and self._governs(path) and project.files.is_file(path):
                done.add(path)
                yield path, certainty
        for path, certainty in project.selection.below(self.budget_file.folder):
            checkpoint()
            if path not in done and self._governs(path):
                yield path, certainty

    def analyse(self, path: Path, certainty: Certainty) -> Analysis:
        return self._project.analyse(path, certainty)

    def configuration(self, path: Path) -> Configuration:
        return self._project.budgets.configuration(path)

    def bundle_configuration(self, layer: Layer) -> Configuration:
        return self._project.budgets.bundle_configuration(self.budget_file, layer)

    def selects_any(self, layer: Layer, pattern: Patterns) -> bool:
        budget_file, selection = self.budget_file, self._project.selection
        for path in self._at_hand:
            name = budget_file.relative(path)
            if name and name in pattern and selection.selects(budget_file, layer, path):
                return True
        return any(selection.matching(budget_file, layer, pattern))

    def all_names(self) -> list[str]:
        """Lists every file below the budget file, prompt or not."""
        return self._project.files.below(self.budget_file.folder)

    def _governs(self, path: Path) -> bool:
        return self._project.budgets.for_file(path) is self.budget_file
