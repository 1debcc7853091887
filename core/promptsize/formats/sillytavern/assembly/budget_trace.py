"""A running token budget that remembers each step."""

from typing import Literal, NamedTuple

Action = Literal["reserved", "added", "freed", "dropped"]


class TraceRow(NamedTuple):
    action: Action
    block: str
    """What is charged. Rows for things of one kind, such as chat messages, share the name."""
    tokens: int
    remaining: int
    reason: str = ""
    identifier: str = ""
    """What SillyTavern's log calls this step."""


class BudgetTrace:
    def __init__(self, budget: int) -> None:
        self.remaining = budget
        self.rows: list[TraceRow] = []

    def reserve(self, block: str, tokens: int) -> None:
        """Sets tokens aside without a check, so what remains may go below zero."""
        self.record("reserved", block, tokens, -tokens)

    def free(self, block: str, tokens: int) -> None:
        self.record("freed", block, tokens, tokens)

    def add(self, block: str, tokens: int, identifier: str = "") -> bool:
        """Charges the block if it fits."""
        fits = tokens <= self.remaining
        if fits:
            self.remaining -= tokens
            self.rows.append(TraceRow("added", block, tokens, self.remaining, "", identifier))
        else:
            self.drop(block, tokens)
        return fits

    def drop(self, block: str, tokens: int, reason: str = "doesn't fit") -> None:
        self.record("dropped", block, tokens, 0, reason)

    def record(
        self, action: Action, block: str, tokens: int, change: int, reason: str = ""
    ) -> None:
        self.remaining += change
        self.rows.append(TraceRow(action, block, tokens, self.remaining, reason))
