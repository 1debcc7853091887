"""A comparison with a git ref, for people and for programs."""

from collections.abc import Iterator, Sequence

from promptsize.api import Precision, counted, title
from promptsize.api.comparison import Change, Comparison
from promptsize.api.costs import CALLS, Cost, dollars, pricing
from promptsize_linter.reports.as_json import Json, finding_json
from promptsize_linter.reports.as_text import plain_label
from promptsize_linter.reports.blocks import Block, Heading, Row, Table
from promptsize_linter.terminal import shown_path

_MOST_SECTIONS = 10


def blocks(comparison: Comparison, most: int | None = None) -> Iterator[Block]:
    """Yields the report on a comparison. `most` limits the prompts that are listed."""
    changed = [each for each in comparison.changes if each.status != "unchanged"]
    growth = _signed(comparison.after - comparison.before)
    prompts = counted(len(comparison.changes), "prompt")
    if not changed:
        yield f"No change against {comparison.ref} in {prompts}."
        return
    yield Heading(
        f"{growth} tokens against {comparison.ref}: {len(changed):,} of {prompts} changed"
    )
    costs = [each.cost for each in changed if each.cost]
    with_costs = any(cost.uncached for cost in costs)
    header = ["Prompt", "Before", "After", "Change"]
    if with_costs:
        header += ["Uncached", "Cached"]
    largest = set(sorted(changed, key=lambda change: -abs(change.growth))[:most])
    rows = [row for change in changed if change in largest for row in _rows(change, with_costs)]
    if more := len(changed) - len(largest):
        rows.append(Row(f"and {more:,} smaller changes", [""] * (len(header) - 1), is_total=True))
    cells = _sizes(comparison.before, comparison.after, comparison.changes)
    if with_costs:
        cells += _dollars(_total(costs), changed)
    yield Table(header, [*rows, Row("All prompts", cells, is_total=True)])
    yield " ".join(_method(changed, with_costs))
    for change in changed:
        yield from (f"In {plain_label(change.latest)}: {note}" for note in change.cliffs)


def as_json(comparison: Comparison) -> Json:
    costs = [each.cost for each in comparison.changes if each.cost]
    return {
        "ref": comparison.ref,
        "before": comparison.before,
        "after": comparison.after,
        "prompts": list(map(_change_json, comparison.changes)),
        "findings": list(map(finding_json, comparison.findings)),
        "estimated": {"cost_change": _cost_json(_total(costs) if costs else None)},
        "measured": {},
    }


def _method(changed: Sequence[Change], with_costs: bool) -> Iterator[str]:
    yield f"Counted with {', '.join(sorted({each.latest.tokenizer for each in changed}))}."
    prices = {each.prices.model: each.prices for each in changed if each.prices}
    unpriced = {model for model, each in prices.items() if each.rates(0).miss is None}
    if with_costs:
        models = ", ".join(sorted(prices.keys() - unpriced))
        yield f"Costs are the estimated change for {CALLS:,} calls to {models}."
        if not all(each.prices for each in changed):
            yield "They leave out prompts with no model."
    if unpriced:
        yield f"No price is known for {', '.join(sorted(unpriced))}."


def _rows(change: Change, with_costs: bool) -> Iterator[Row]:
    note = change.status if change.status != "changed" else ""
    if change.moved_from:
        note = f"renamed from {shown_path(change.moved_from)}"
    blanks = ["", ""] if with_costs else []
    costs = _dollars(change.cost, [change]) if with_costs and change.cost else blanks
    sizes = _sizes(change.before, change.after, [change])
    yield Row(plain_label(change.latest), sizes + costs, note)
    sections = sorted(change.sections, key=lambda s: -abs((s.after or 0) - (s.before or 0)))
    for titles, before, after in sections[:_MOST_SECTIONS]:
        name = " › ".join(title(each or "(untitled)") for each in titles[-2:])
        yield Row(name, _sizes(before, after, [change]) + blanks, depth=1)
    if more := len(sections[_MOST_SECTIONS:]):
        yield Row(f"and {more:,} more", ["", "", "", *blanks], depth=1)


def _sizes(before: int | None, after: int | None, changes: Sequence[Change]) -> list[str]:
    """Words two sizes, each as precise as its own side of `changes`, and their difference."""
    growth = (after or 0) - (before or 0)
    share = f" ({growth / before:+.1%})" if before and after and growth else ""
    sides = (
        (before, Precision.of_sum(each.precision_before for each in changes)),
        (after, Precision.of_sum(each.precision_after for each in changes)),
    )
    sizes = ["-" if size is None else precision.figure(size) for size, precision in sides]
    return [*sizes, _signed(growth) + share]


def _signed(growth: int) -> str:
    return f"{growth:+,}" if growth else "±0"


def _dollars(cost: Cost, changes: Sequence[Change]) -> list[str]:
    # The difference of two floors is no floor, only inexact.
    precision = Precision(estimated=not all(each.exact for each in changes))
    return [dollars(amount, precision, signed=True) for amount in cost]


def _total(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(pricing.total_of, zip(*costs, strict=True)))


def _cost_json(cost: Cost | None) -> Json | None:
    return {"calls": CALLS, **cost._asdict()} if cost else None


def _change_json(change: Change) -> Json:
    return {
        "path": shown_path(change.latest.path),
        "name": change.latest.name,
        "status": change.status,
        "old_path": change.moved_from and shown_path(change.moved_from),
        "tokenizer": change.latest.tokenizer,
        "exact": change.exact,
        "floor": change.precision_before.floor or change.precision_after.floor,
        "before": change.before,
        "after": change.after,
        "sections": [
            {"name": titles[-1], "within": titles[:-1], "before": before, "after": after}
            for titles, before, after in change.sections
        ],
        "cost_change": _cost_json(change.cost),
        "notes": change.cliffs,
    }
