"""A name in `never_trim` matches no section in any of its entry's files.

Usually a heading was renamed, and its text is no longer protected.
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
        names = layer.values.get("never_trim", [])
        protecting = [name for name in names if not name.startswith("!")]
        for name, hint in unmatched_titles(protecting, governed.analyses(layer)):
            location = budget_file.locate((*layer.path, "never_trim", names.index(name)))
            message = f'No section is titled "{name}", so it protects nothing.{hint}'
            yield Problem(RULE.name, location, message)


RULE = Rule("never-trim-unmatched", "error", __doc__, check_budget_file=check)
