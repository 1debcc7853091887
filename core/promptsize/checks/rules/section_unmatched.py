"""A name in `sections` matches no section or field in any of its entry's files.

It is an error if some title is nearly the same, as after a typo. Otherwise it only warns, since
deleting a section is a fair way to meet its limit.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.checks.rules import Rule
from promptsize.checks.titles import unmatched_titles
from promptsize.model.findings import Problem

if TYPE_CHECKING:
    from promptsize.project.governed import Governed


def check(governed: "Governed") -> Iterator[Problem]:
    budget_file = governed.budget_file
    for layer in (budget_file.budget, *budget_file.entries):
        names = list(layer.values.get("sections", ()))
        for name, hint in unmatched_titles(names, governed.analyses(layer)):
            location = budget_file.locate((*layer.path, "sections", name), key=True)
            message = f'No section is titled "{name}", so its limit holds nothing.{hint}'
            yield Problem(RULE.name, location, message, "error" if hint else None)


RULE = Rule("section-unmatched", "warning", __doc__, check_budget_file=check)
