"""A prompt or bundle is past one of its limits.

The range starts where the limit is crossed. A count equal to its limit passes. For a bundle the
finding is in the member that crosses the limit, taking members in the order of `files`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.prompt import Budgeted, Bundle
from promptsize.model.measuring.units import TOKENS

if TYPE_CHECKING:
    from promptsize.project.project import Project


def check(subject: Budgeted, project: Project) -> Iterator[Problem]:
    for unit, most in subject.limits:
        if (size := subject.size(unit)) > most:
            advice = _advice(subject) if unit is TOKENS else ""
            message = f"{wording.overshoot(subject, unit, most)}{advice} See promptsize explain."
            overshoot = Overshoot(size, unit.name)
            yield Problem(RULE.name, subject.beyond(unit, most), message, overshoot=overshoot)


def _advice(subject: Budgeted) -> str:
    if isinstance(subject, Bundle):
        members = sorted(subject.members, key=lambda member: -member.tokens)
        largest = [(member.name or member.path.name, member.tokens) for member in members[:3]]
    else:
        parts = subject.largest(3) if len(subject.parts) > 1 or subject.parts[0].parts else []
        largest = [(part.name, part.tokens) for part in parts]
    listed = ", ".join(f"{wording.title(name)} {tokens:,}" for name, tokens in largest)
    protected = subject.never_trim_tokens
    return f" Largest: {listed}." * bool(listed) + f" Never-trim: {protected:,}." * bool(protected)


RULE = Rule("over-budget", "error", __doc__, check_prompt=check, check_bundle=check)
