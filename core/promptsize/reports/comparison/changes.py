"""How one prompt changed, and whether that is more growth than is allowed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from promptsize.base.lazy import cached_property
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.parts import Measured
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.wording import EXACT
from promptsize.project.project import Project
from promptsize.reports.costs import pricing
from promptsize.reports.costs.notes import cliff_notes
from promptsize.reports.costs.pricing import Cost, Pricing

_Item = TypeVar("_Item")
_Subject = TypeVar("_Subject", bound=Budgeted, covariant=True)


class SectionChange(NamedTuple):
    titles: tuple[str, ...]
    """The titles of the sections around it, and then its own."""
    before: int | None
    after: int | None


class SizeChange(Generic[_Subject]):
    """A prompt or a bundle as it was and as it is."""

    def __init__(self, old: _Subject | None, new: _Subject | None) -> None:
        latest = new or old
        assert latest
        self.latest: _Subject = latest
        self.old: _Subject | None = old
        self.new: _Subject | None = new
        self.before = old.tokens if old else None
        self.after = new.tokens if new else None
        self.growth = (self.after or 0) - (self.before or 0)
        self.precision_before = old.precision if old else EXACT
        self.precision_after = new.precision if new else EXACT
        self.exact = self.precision_before.exact and self.precision_after.exact
        self.budget = new.budget if new else None
        self.room = self.budget - (self.after or 0) if self.budget else None
        """What is left of the budget now. It is negative for one that is over."""


class Change(SizeChange[MeasuredPrompt]):
    def __init__(
        self, old: MeasuredPrompt | None, new: MeasuredPrompt | None, project: Project
    ) -> None:
        super().__init__(old, new)
        self.moved_from = old.path if old and old.path != self.latest.path else None
        self._project = project

    @property
    def status(self) -> str:
        if not (self.old and self.new):
            return "new" if self.new else "deleted"
        if self.moved_from:
            return "renamed"
        return "changed" if self.growth or self.sections else "unchanged"

    @cached_property
    def sections(self) -> list[SectionChange]:
        """The sections that came, went, or changed in their own text rather than a subsection's."""
        if not (self.old and self.new) or self.old is self.new:
            return []
        return list(_section_changes(self.old.parts, self.new.parts, ()))

    @cached_property
    def prices(self) -> Pricing | None:
        return pricing.of_prompt(self.latest, self._project)

    @property
    def cliffs(self) -> list[str]:
        if not (self.growth and self.after and self.prices):
            return []
        return cliff_notes(self.prices, self.before or 0, self.after)

    @property
    def cost(self) -> Cost | None:
        """What it adds to the cost of 1,000 calls, if it has a model."""
        if (prices := self.prices) is None:
            return None
        if not self.growth:
            return Cost(0.0, 0.0)
        pairs = zip(prices.cost(self.before or 0), prices.cost(self.after or 0), strict=True)
        return Cost(*(pricing.total_of([now, was and -was]) for was, now in pairs))


class Allowance(NamedTuple):
    amount: Fraction
    is_percent: bool
    least: int = 0
    """Growth of fewer tokens than this is always allowed."""

    @classmethod
    def parse(cls, text: str) -> "Allowance | None":
        if not re.fullmatch(r"[0-9]{1,15}(?:(?:\.[0-9]{1,15})?%)?", text):
            return None
        return cls(Fraction(text.removesuffix("%")), text.endswith("%"))

    def __str__(self) -> str:
        return f"{float(self.amount):g}%" if self.is_percent else f"{int(self.amount):,} tokens"

    def is_exceeded(self, before: int | None, after: int | None) -> bool:
        """Tells whether growth is too much. What is new has no size to take a percentage of."""
        if self.is_percent and before is None:
            return False
        most = self.amount * (before or 0) / 100 if self.is_percent else self.amount
        growth = (after or 0) - (before or 0)
        return growth > most and growth >= self.least


def numbered(named: Iterable[tuple[str | None, _Item]]) -> dict[tuple[str, int], _Item]:
    """Keys items by name and number, which tells namesakes apart by their order."""
    seen: Counter[str | None] = Counter()
    items = {}
    for name, item in named:
        items[name or "", seen[name]] = item
        seen[name] += 1
    return items


def _section_changes(
    old: Sequence[Measured], new: Sequence[Measured], above: tuple[str, ...]
) -> Iterator[SectionChange]:
    was, now = (numbered((part.name, part) for part in side) for side in (old, new))
    for key in now | was:
        before, after, titles = was.get(key), now.get(key), (*above, key[0])
        if not (before and after) or _own_tokens(before) != _own_tokens(after):
            yield SectionChange(
                titles, *(each.tokens if each else None for each in (before, after))
            )
        if before and after:
            # A title over the whole prompt says nothing about where a section is.
            path = above if len(now) == 1 and not above else titles
            yield from _section_changes(before.parts, after.parts, path)


def _own_tokens(part: Measured) -> int:
    return part.tokens - sum(each.tokens for each in part.parts if each.loads == "always")
