"""How a prompt or a bundle stands against its limits. Every interface shows the tightest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from promptsize.model.findings import RuleName

if TYPE_CHECKING:
    from promptsize.model.front_end import LoreBudget

Standing = Literal["fine", "near", "over"]


class Usage(NamedTuple):
    """A size beside its limit, as plain data."""

    size: int
    most: int
    unit: str
    """The unit's name in the singular, such as "token" or "line"."""
    standing: Standing = "over"
    rule: RuleName = "over-budget"
    """The rule that reports it when it is over."""
    scope: str = ""
    """Words to follow the unit where the limit isn't the budget's own, such as "for Codex"."""

    @classmethod
    def of(cls, size: int, most: int, unit: str, warn_at: float) -> "Usage":
        if size > most:
            return cls(size, most, unit, "over")
        return cls(size, most, unit, "near" if size and size / most >= warn_at else "fine")

    @classmethod
    def of_lore(cls, lore: "LoreBudget") -> "Usage":
        scope = "of always-on lore in the default context" if lore.assumed else "of always-on lore"
        standing: Standing = "over" if lore.dropped else "fine"
        return cls(lore.tokens, lore.budget, "token", standing, "world-info-over-budget", scope)

    @property
    def share(self) -> float:
        return self.size / max(1, self.most)

    @property
    def is_token_budget(self) -> bool:
        return self.unit == "token" and not self.scope


def tightest(usages: Sequence[Usage]) -> Usage | None:
    return usages[0] if len(usages) == 1 else max(usages, key=_tightness, default=None)


def _tightness(usage: Usage) -> tuple[bool, float]:
    return usage.standing == "over", usage.share
