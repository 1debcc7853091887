"""Mistakes that may have left text unprotected. Nothing is trimmed until they are mended."""

from pathlib import Path

from promptsize.checks.verdict import Report
from promptsize.model.findings import Finding, RuleName
from promptsize.project.project import Project

_RULES: tuple[RuleName, ...] = ("invalid-config", "never-trim-marker", "never-trim-unmatched")


class ProtectionMistakes:
    def __init__(self, project: Project, report: Report) -> None:
        self._project = project
        self._first = {each.path: each for each in report.findings[::-1] if each.rule in _RULES}

    def about(self, path: Path) -> Finding | None:
        """Returns the first mistake in a prompt's file, or else in its budget file."""
        budget_file = self._project.budgets.for_file(path)
        return self._first.get(path) or (self._first.get(budget_file.path) if budget_file else None)
