"""The rule for what is worth offering: a fix takes away at least half of some overshoot."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

from promptsize.fixes.draft import Draft
from promptsize.model.findings import RuleName
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.parts import MeasuredPart
from promptsize.model.measuring.units import PERMANENT_TOKENS

_MOST_LEFT = 0.5


class LimitKey(NamedTuple):
    """Names a limit in any draft of a file."""

    holder: int | str
    """The index of one of the file's prompts, or the name of a bundle."""
    rule: RuleName
    unit: str
    scope: str


def overshoots(draft: Draft, bundles: Sequence[Bundle] = ()) -> dict[LimitKey, int]:
    """Returns how far a draft is past each limit that it breaks, of whatever kind."""
    silenced = draft.silenced
    subjects: list[tuple[int | str, Budgeted]] = list(enumerate(draft.prompts))
    subjects += ((each.name, draft.in_bundle(each)) for each in bundles)
    found: dict[LimitKey, int] = {}
    for holder, subject in subjects:
        for size, most, unit, _, rule, scope in subject.broken_limits:
            if rule not in silenced:
                key = LimitKey(holder, rule, unit, scope)
                found[key] = found.get(key, 0) + max(1, size - most)
    return found


class Progress:
    """Holds the results of fixes against the draft that they start from."""

    def __init__(
        self,
        draft: Draft,
        bundles: Sequence[Bundle] = (),
        reported: Collection[RuleName] | None = None,
        has_grown: Callable[[Draft], bool] = lambda _: True,
    ) -> None:
        """`reported` are the rules with findings, since a baseline may excuse some overshoots.

        `has_grown` tells whether a draft is past a baseline's ceiling.
        """
        self._bundles = bundles
        self._before = overshoots(draft, bundles)
        self._has_grown = cache(has_grown) if reported and "grew" in reported else None
        self.aims = list(self._before)
        if reported is not None and not self._has_grown:
            # A bundle's finding is in the budget file.
            self.aims = [k for k in self.aims if k.rule in reported or isinstance(k.holder, str)]

    def solved(self, result: Draft | None) -> set[LimitKey]:
        """Returns the limits that it no longer breaks."""
        return set(self.aims) - overshoots(result, self._bundles).keys() if result else set()

    def is_done(self, result: Draft) -> bool:
        return not overshoots(result, self._bundles)

    def is_nearer(self, result: Draft) -> bool:
        after = overshoots(result, self._bundles)
        return any(after.get(key, 0) < self._before[key] for key in self.aims)

    def could_help(self, part: MeasuredPart) -> bool:
        """Tells whether losing all of a part that is no lore would be worthwhile."""
        return any(
            self._before[key] - part.tokens <= self._before[key] * _MOST_LEFT
            for key in self.aims
            if key.rule != "world-info-over-budget"
            if part.parsed.permanent or key.unit != PERMANENT_TOKENS.name
        )

    def does_harm(self, result: Draft) -> bool:
        """Tells whether it breaks a limit that held."""
        return not overshoots(result, self._bundles).keys() <= self._before.keys()

    def answered(self, result: Draft) -> RuleName | None:
        """Returns the rule whose finding it comes nearest to solving, unless all are still far."""
        after = overshoots(result, self._bundles)
        left = {key: after.get(key, 0) / self._before[key] for key in self.aims}
        if self._has_grown and not self._has_grown(result):
            return "grew"
        best = min(left, key=left.__getitem__, default=None)
        return best.rule if best and left[best] <= _MOST_LEFT else None

    def is_worthwhile(self, result: Draft) -> bool:
        """A host's advice is no limit to measure by, so with only that, any saving is welcome."""
        has_measure = bool(self.aims or self._has_grown)
        return not self.does_harm(result) and not (has_measure and self.answered(result) is None)
