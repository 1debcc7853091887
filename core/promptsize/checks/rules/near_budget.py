"""A prompt or bundle is within a limit, but close to it.

Close means 90% of the limit, or the share in `warn_at`. The finding is on the line that reaches it.
"""

from collections.abc import Iterator

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Problem
from promptsize.model.measuring.budgeted import Budgeted


def check(subject: Budgeted) -> Iterator[Problem]:
    for unit, usage in subject.usages.items():
        if usage.standing == "near":
            size, most = usage.size, usage.most
            left = subject.precision.room(f"{most - size:,} left").capitalize()
            message = (
                f"{wording.size_of(subject, unit)}, {100 * size // most}% of "
                f"{wording.budget_of(subject, unit, most)}. {left}."
            )
            reached = subject.beyond(unit, min(int(subject.settings.warn_at * most), size - 1))
            yield Problem(RULE.name, reached.first_line(), message)


RULE = Rule("near-budget", "warning", __doc__, check_prompt=check, check_bundle=check)
