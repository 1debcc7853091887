"""A budget file with the prompts that it governs, which is all that its rules are given."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from promptsize.base.lazy import cached_property
from promptsize.base.patterns import NameIndex, Patterns
from promptsize.base.progress import checkpoint
from promptsize.model.findings import Problem
from promptsize.model.measuring.bundle import Bundle, BundleKey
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

    def paths(self, layer: Layer | None = None) -> Iterator[tuple[Path, Certainty]]:
        """Yields the prompts that an entry selects, or else all of them."""
        project, done = self._project, set()
        if layer and layer is not self.budget_file.budget:
            members = project.selection.members(self.budget_file, layer)
            yield from ((path, Certainty.PROMPT) for path in members)
            return
        for path in self._at_hand:
            certainty = project.selection.certainty(path)
            if certainty and self._governs(path) and project.files.is_file(path):
                done.add(path)
                yield path, certainty
        # A scan is the slowest way to a prompt, and the caller may need only the first few.
        listed = project.selection.candidates(self.budget_file.folder)
        scans_last = sorted(listed, key=lambda each: each[1].is_from_scan)
        for path, certainty in project.selection.confirmed(scans_last):
            checkpoint()
            if path not in done and self._governs(path):
                yield path, certainty

    def analyse(self, path: Path, certainty: Certainty) -> Analysis:
        return self._project.analyse(path, certainty)

    def analyses(self, layer: Layer) -> Iterator[Analysis]:
        return (self.analyse(path, certainty) for path, certainty in self.paths(layer))

    def members(self, bundle: Layer) -> list[Analysis]:
        """Analyses a bundle's `files`."""
        from promptsize.project.bundles import named_files

        return named_files(self._project, self._key(bundle))

    def sketch(self, bundle: Layer) -> Bundle:
        from promptsize.project.bundles import sketch

        return sketch(self._project, self._key(bundle))

    def folder_fault(self, bundle: Layer) -> Problem | None:
        from promptsize.project.launch import folder_fault

        return folder_fault(self._project, self._key(bundle))

    def loads_nothing(self, bundle: Layer) -> bool:
        from promptsize.project.bundles import loads_nothing

        return loads_nothing(self._project, self._key(bundle))

    def configuration(self, path: Path) -> Configuration:
        return self._project.budgets.configuration(path)

    def bundle_configuration(self, layer: Layer) -> Configuration:
        return self._project.budgets.bundle_configuration(self.budget_file, layer)

    def selects_any(self, layer: Layer, pattern: Patterns) -> bool:
        budget_file, selection = self.budget_file, self._project.selection
        for name in self._names_at_hand.matching(pattern):
            if selection.selects(budget_file, layer, budget_file.folder / name):
                return True
        return any(selection.matching(budget_file, layer, pattern))

    def in_question(self, layer: Layer, pattern: Patterns | None = None) -> list[Path]:
        """Lists the files of an entry or one of its patterns, unless the run is about others.

        That spares parsing all of a project's code to judge one file.
        """
        budget_file, selection = self.budget_file, self._project.selection
        patterns = [pattern] if pattern else [each for _, each in layer.files.selecting]
        if self._at_hand and not any(any(self._names_at_hand.matching(p)) for p in patterns):
            return []
        return [path for each in patterns for path in selection.matching(budget_file, layer, each)]

    def all_names(self) -> list[str]:
        """Lists every file below the budget file, prompt or not."""
        return self._project.files.below(self.budget_file.folder)

    @cached_property
    def _names_at_hand(self) -> NameIndex:
        return NameIndex(list(filter(None, map(self.budget_file.relative, self._at_hand))))

    def _key(self, bundle: Layer) -> BundleKey:
        return BundleKey(self.budget_file.path, bundle.path)

    def _governs(self, path: Path) -> bool:
        return self._project.budgets.for_file(path) is self.budget_file
