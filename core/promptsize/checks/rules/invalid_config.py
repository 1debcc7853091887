"""A budget file has bad TOML, or a wrong key, type, value or model.

Every mistake is reported in one run, and the rest of the file is still enforced.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.base.text.source import Location
from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.project.budgets.layers import WINDOW_KEYS

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile
    from promptsize.project.project import Project


def check(budget_file: BudgetFile, project: Project) -> Iterator[Problem]:
    if failure := budget_file.failure:
        location = failure.location or Location.of_file(budget_file.path)
        yield Problem(RULE.name, location, str(failure))
    for mistake in budget_file.mistakes:
        location = budget_file.locate(mistake.path, key=mistake.in_key)
        yield Problem(RULE.name, location, mistake.message)
    yield from _conflicts_between_tables(budget_file, project)


def _conflicts_between_tables(budget_file: BudgetFile, project: Project) -> Iterator[Problem]:
    layers = (budget_file.budget, *budget_file.entries)
    if all(("max_context" in e.values) == ("max_response_tokens" in e.values) for e in layers):
        configurations = []
    else:
        configurations = [project.configuration(path) for path, _ in project.governed(budget_file)]
    configurations += (project.bundle_configuration(budget_file, b) for b in budget_file.bundles)
    for _, _, origins, conflict in configurations:
        if conflict:
            paths = [(*origins[key].path, key) for key in WINDOW_KEYS]
            # The later of the two tables is the one that broke it.
            culprit = max(paths, key=lambda path: (len(path), path[1:-1]))
            yield Problem(RULE.name, budget_file.locate(culprit), conflict)


RULE = Rule("invalid-config", "error", __doc__, check_budget_file=check, always_error=True)
