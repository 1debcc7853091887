"""Costs in words, the same in `explain`, hover and `compare`. Everything here is plain text."""

from collections.abc import Iterator

from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.wording import EXACT, Precision
from promptsize.project.project import Project
from promptsize.reports.costs import pricing
from promptsize.reports.costs.pricing import CALLS, Pricing


def cost_notes(prompt: MeasuredPrompt, project: Project) -> list[str]:
    """Says what 1,000 calls cost, then any cliff nearby. What has no pricing gets no notes."""
    prices = pricing.of_prompt(prompt, project)
    if prices is None:
        return []
    tokens, model = prompt.tokens, prices.model
    if prices.rates(tokens).miss is None:
        return [f"The price of {model} is unknown. Name an exact model, or add it to [prices]."]
    cost, minimum = prices.cost(tokens), prices.smallest_cached or 0
    amounts = dollars(cost.uncached, prompt.precision)
    if cost.cached is not None:
        amounts += f" uncached, {dollars(cost.cached, prompt.precision)} cached"
        if tokens < minimum:
            amounts += f" as part of a cacheable prefix ({minimum:,} tokens or more)"
    notes = [f"{CALLS:,} calls to {model}: {amounts}."]
    notes += _tier_note(prices, 0, tokens, "It is")
    if prompt.budget and prompt.budget < minimum <= tokens:
        notes.append(f"A trim to its budget would drop it below {_minimum(prices)}.")
    if prices.context_window and tokens > prices.context_window:
        notes.append(f"It is past {model}'s context window of {prices.context_window:,} tokens.")
    return notes


def cliff_notes(prices: Pricing, before: int, after: int) -> list[str]:
    """Describes the price tier or cache minimum that a change in size crosses."""
    notes = list(_tier_note(prices, before, after, "It is now"))
    if 0 < after < (prices.smallest_cached or 0) <= before:
        notes.append(f"It drops below {_minimum(prices)}, so calls may cost more.")
    return notes


def dollars(amount: float | None, precision: Precision = EXACT, *, signed: bool = False) -> str:
    if amount is None:
        return "unknown"
    size = abs(amount)
    decimals = 4 if 0 < size < 0.1 else 2
    is_tiny = 0 < size < 0.0001 and not precision.floor
    text = "<$0.0001" if is_tiny else f"${size:,.{decimals}f}"
    if amount < 0:
        text = f"-{text}"
    elif signed and amount > 0:
        text = f"+{text}"
    return precision.mark + text


def _tier_note(prices: Pricing, before: int, after: int, opening: str) -> Iterator[str]:
    old, new = prices.tier_start(before), prices.tier_start(after)
    if old != new:
        was, now = (dollars(prices.tiers[start].miss) for start in (old, new))
        yield (
            f"{opening} {'past' if new > old else 'within'} {prices.model}'s price tier at "
            f"{max(old, new):,} tokens: all its input costs {now} a million, not {was}."
        )


def _minimum(prices: Pricing) -> str:
    return f"{prices.model}'s smallest cacheable prefix of {prices.smallest_cached:,} tokens"
