"""The registry of rules.

A rule is a module here with a `RULE`. Its docstring is its documentation, and the first line is
its summary. It yields problems; the budget file decides how much they matter.
"""

import os
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from promptsize.model.findings import Problem, Severity

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import Bundle, MeasuredPrompt
    from promptsize.project.budgets.budget_file import BudgetFile
    from promptsize.project.project import Project


class Rule(NamedTuple):
    """One with no check is reported by whatever meets the problem while reading."""

    name: str
    severity: Severity
    doc: str
    check_prompt: "Callable[[MeasuredPrompt, Project], Iterable[Problem]] | None" = None
    check_bundle: "Callable[[Bundle, Project], Iterable[Problem]] | None" = None
    check_budget_file: "Callable[[BudgetFile, Project], Iterable[Problem]] | None" = None
    always_error: bool = False
    """Its severity can't be lowered."""

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


# pkgutil would do this too, at several times the start-up cost.
ALL: list[Rule] = [
    import_module(f"{__name__}.{name.removesuffix('.py')}").RULE
    for name in sorted(os.listdir(__path__[0]))
    if name.endswith(".py") and name != "__init__.py"
]
BY_NAME = {rule.name: rule for rule in ALL}
