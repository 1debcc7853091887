"""Whether compacting a long conversation pays for the prompt cache that it throws away."""

import math
from fractions import Fraction
from typing import NamedTuple

from promptsize.model.settings.runtime import CompactionSettings, with_environment


class Advice(NamedTuple):
    compact: bool
    reason: str
    """The first objection, or else "worth-it" when there is none."""
    saving: float | None
    """The saving over the remaining turns, in the prices' currency.

    None if usage or prices are unknown.
    """
    break_even: int | None
    """The context size from which compacting saves money, if there is one."""
    threshold: int


def advise_compaction(
    tokens: int | None,
    *,
    turns: int,
    miss: float | None,
    hit: float | None,
    context_window: int | None = None,
    turns_since_compaction: int | None = None,
    settings: CompactionSettings | None = None,
) -> Advice:
    """Says whether compacting pays.

    `miss` and `hit` are the prices of a million input tokens, uncached and cached.
    """
    settings = with_environment(settings or CompactionSettings())
    threshold = settings.max_tokens
    if context_window:
        share = _exactly(settings.percent) / (100 if settings.percent > 1 else 1)
        threshold = min(threshold, math.ceil(share * context_window))
    tokens = max(0, tokens or 0)

    saving = break_even = None
    if miss is not None and hit is not None:
        rereading = settings.remaining_turns * _exactly(hit)
        gain_per_token = rereading - (_exactly(max(miss, hit)) - _exactly(hit))
        kept = rereading * settings.keep_tokens
        saving = float((tokens * gain_per_token - kept) / 10**6) if tokens else None
        break_even = math.ceil(kept / gain_per_token) if gain_per_token > 0 else None

    since = math.inf if turns_since_compaction is None else turns_since_compaction
    objections = {
        "unknown-usage": not tokens,
        "below-threshold": tokens < threshold,
        "too-few-turns": turns < settings.min_turns,
        "cooldown": since < settings.cooldown,
        "unknown-price": saving is None,
        "not-worth-it": saving is not None and saving <= 0,
    }
    reason = next((name for name, holds in objections.items() if holds), "worth-it")
    return Advice(reason == "worth-it", reason, saving, break_even, threshold)


def _exactly(number: float) -> Fraction:
    """Takes a number as it is written in decimal, so that a divisor of zero is zero."""
    return Fraction(str(number))
