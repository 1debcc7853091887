"""Numbers in words, the same in every message and interface."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import Budgeted
    from promptsize.model.measuring.units import Unit
    from promptsize.model.prompt import Prompt

_LONGEST_TITLE = 60


def figure(count: int, exact: bool = True) -> str:
    return f"{count:,}" if exact else f"~{count:,}"


def counted(count: int, noun: str, exact: bool = True) -> str:
    return f"{figure(count, exact)} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def title(name: str) -> str:
    """A title that is short and plain enough for a message."""
    name = name.replace("**", "") or name
    return name if len(name) <= _LONGEST_TITLE else f"{name[: _LONGEST_TITLE - 1]}…"


def size_of(subject: "Budgeted", unit: "Unit") -> str:
    """Such as "2,340 tokens", after the name of a subject that isn't a whole file."""
    size = counted(subject.size(unit), unit.name, subject.exact or not unit.is_tokens)
    if subject.name is None:
        return size
    return f'{"Bundle " * hasattr(subject, "members")}"{title(subject.name)}": {size}'


def budget_of(subject: "Budgeted", unit: "Unit", most: int) -> str:
    return f"the budget of {most:,}" + f" ({subject.tokenizer})" * unit.is_tokens


def size_facts(subject: "Budgeted") -> list[str]:
    """Such as "2,340 / 2,000 tokens" and "340 over"."""
    tokens, budget = subject.tokens, subject.budget
    if not budget:
        return [counted(tokens, "token", subject.exact)]
    room = f"{tokens - budget:,} over" if tokens > budget else f"{budget - tokens:,} left"
    return [f"{figure(tokens, subject.exact)} / {budget:,} tokens", room]


def fixed_facts(subject: "Budgeted") -> list[str]:
    """What can't be cut. In most cards the permanent and the never-trim tokens are the same."""
    permanent, protected = subject.permanent_tokens, subject.never_trim_tokens
    facts = [] if permanent is None else [f"{permanent:,} permanent"]
    return facts + [f"{protected:,} never-trim"] * (protected not in (0, permanent))


def overshoot(subject: "Budgeted", unit: "Unit", most: int) -> str:
    over = subject.size(unit) - most
    return f"{size_of(subject, unit)}, {over:,} over {budget_of(subject, unit, most)}."


def caveats(prompt: "Prompt") -> list[str]:
    """Why a count is inexact, apart from its tokenizer."""
    reasons = {"Not counted": prompt.unknowns, "Estimated": prompt.estimates}
    return [f"{label}: {', '.join(items)}." for label, items in reasons.items() if items]
