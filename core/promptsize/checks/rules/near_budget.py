"""A prompt or bundle is within a limit, but has reached `warn_at` of it.

The range is the line on which that share is reached.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Problem

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import Budgeted
    from promptsize.project.project import Project


def check(subject: Budgeted, project: Project) -> Iterator[Problem]:
    share = subject.settings.warn_at
    for unit, most in subject.limits:
        size = subject.size(unit)
        if size and share <= size / most <= 1:
            message = (
                f"{wording.size_of(subject, unit)}, {100 * size // most}% of "
                f"{wording.budget_of(subject, unit, most)}. {most - size:,} left."
            )
            reached = subject.beyond(unit, min(int(share * most), size - 1))
            yield Problem(RULE.name, reached.first_line(), message)


RULE = Rule("near-budget", "warning", __doc__, check_prompt=check, check_bundle=check)
