"""A comparison with a git ref, for people and for programs."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from promptsize.api import Budgeted, Precision, counted, title, wording
from promptsize.api.comparison import Change, Comparison, SizeChange
from promptsize.api.costs import CALLS, Cost, dollars, pricing
from promptsize_linter.reports.as_json import Json, finding_json
from promptsize_linter.reports.as_text import plain_label
from promptsize_linter.reports.blocks import Block, Heading, Row, Table
from promptsize_linter.terminal import shown_path

_MOST_SECTIONS = 10


class _Columns(NamedTuple):
    """Which columns follow the sizes."""

    budgets: bool
    uncached: bool
    cached: bool

    def cells(
        self, sizes: list[str], room: Sequence[str] = ("", ""), costs: Sequence[str] = ("", "")
    ) -> list[str]:
        shown = self.budgets, self.budgets, self.uncached, self.cached
        return [*sizes, *compress([*room, *costs], shown)]


def blocks(comparison: Comparison, most: int | None = None) -> Iterator[Block]:
    """Yields the report on a comparison. `most` limits the prompts that are listed."""
    changed = [each for each in comparison.changes if each.status != "unchanged"]
    growth = _signed(comparison.after - comparison.before)
    prompts = counted(len(comparison.changes), "prompt")
    bundles = [each for each in comparison.bundles if each.growth]
    if not changed and not bundles:
        yield f"No change against {comparison.ref} in {prompts}."
        return
    yield Heading(
        f"{growth} tokens against {comparison.ref}: {len(changed):,} of {prompts} changed"
    )
    costs = [each.cost for each in changed if each.cost]
    with_costs = any(cost.uncached for cost in costs)
    with_budgets = any(each.budget for each in (*changed, *bundles))
    columns = _Columns(with_budgets, with_costs, any(cost.cached for cost in costs))
    titles = ["Prompt", "Before", "After", "Change"]
    header = columns.cells(titles, ["Budget", "Room"], ["Uncached", "Cached"])
    largest = set(sorted(changed, key=lambda change: -abs(change.growth))[:most])
    rows = [row for change in changed if change in largest for row in _rows(change, columns)]
    if more := len(changed) - len(largest):
        rows.append(Row(f"and {more:,} smaller changes", [""] * (len(header) - 1), is_total=True))
    sizes = _sizes(comparison.before, comparison.after, comparison.changes)
    cells = columns.cells(sizes, costs=_dollars(_total(costs), changed) if costs else ("", ""))
    rows.append(Row("All prompts", cells, is_total=True))
    rows += (_bundle_row(each, columns) for each in bundles[:most])
    yield Table(header, rows)
    yield " ".join(_method(comparison, changed, with_costs))
    for change in changed:
        yield from (f"In {plain_label(change.latest)}: {note}" for note in change.cliffs)


def as_json(comparison: Comparison) -> Json:
    costs = [each.cost for each in comparison.changes if each.cost]
    return {
        "ref": comparison.ref,
        "before": comparison.before,
        "after": comparison.after,
        "tokenizers": comparison.tokenizers,
        "prompts": list(map(_change_json, comparison.changes)),
        "bundles": list(map(_size_change_json, comparison.bundles)),
        "findings": list(map(finding_json, comparison.findings)),
        "estimated": {"cost_change": _cost_json(_total(costs) if costs else None)},
        "measured": {},
    }


def _method(comparison: Comparison, changed: Sequence[Change], with_costs: bool) -> Iterator[str]:
    names = comparison.tokenizers or [each.latest.tokenizer for each in comparison.bundles[:1]]
    yield f"Counted with {wording.listed(names)}."
    if len(names) > 1:
        yield "The totals add counts from these different tokenizers."
    prices = {each.prices.model: each.prices for each in changed if each.prices}
    unpriced = {model for model, each in prices.items() if each.rates(0).miss is None}
    if with_costs:
        models = ", ".join(sorted(prices.keys() - unpriced))
        yield f"Costs are the estimated change for {CALLS:,} calls to {models}."
        if not all(each.prices for each in changed):
            yield "They leave out prompts that have no model or are never sent whole."
    if unpriced:
        yield f"No price is known for {', '.join(sorted(unpriced))}."


def _rows(change: Change, columns: _Columns) -> Iterator[Row]:
    note = change.status if change.status != "changed" else ""
    if change.moved_from:
        note = f"renamed from {shown_path(change.moved_from)}"
    costs = _dollars(change.cost, [change]) if change.cost else ("", "")
    sizes = _sizes(change.before, change.after, [change])
    yield Row(plain_label(change.latest), columns.cells(sizes, _room(change), costs), note)
    sections = sorted(change.sections, key=lambda s: -abs((s.after or 0) - (s.before or 0)))
    for titles, before, after in sections[:_MOST_SECTIONS]:
        name = " › ".join(title(each or "(untitled)") for each in titles[-2:])
        yield Row(name, columns.cells(_sizes(before, after, [change])), depth=1)
    if more := len(sections[_MOST_SECTIONS:]):
        yield Row(f"and {more:,} more", columns.cells(["", "", ""]), depth=1)


def _bundle_row(change: SizeChange[Budgeted], columns: _Columns) -> Row:
    sizes = _sizes(change.before, change.after, [change])
    return Row(plain_label(change.latest), columns.cells(sizes, _room(change)))


def _room(change: SizeChange[Budgeted]) -> Sequence[str]:
    if change.room is None:
        return "-", "-"
    precision, room = change.precision_after, change.room
    left = precision.over(-room) if room < 0 else precision.room(f"{room:,} left")
    return f"{change.budget:,}", left


def _sizes(
    before: int | None, after: int | None, changes: Sequence[SizeChange[Budgeted]]
) -> list[str]:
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
    return ["no price" if each is None else dollars(each, precision, signed=True) for each in cost]


def _total(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(pricing.total_of, zip(*costs, strict=True)))


def _cost_json(cost: Cost | None) -> Json | None:
    return {"calls": CALLS, **cost._asdict()} if cost else None


def _size_change_json(change: SizeChange[Budgeted]) -> Json:
    return {
        "path": shown_path(change.latest.path),
        "name": change.latest.name,
        "tokenizer": change.latest.tokenizer,
        "exact": change.exact,
        "floor": change.precision_before.floor or change.precision_after.floor,
        "before": change.before,
        "after": change.after,
        "budget": change.budget,
        "room": change.room,
    }


def _change_json(change: Change) -> Json:
    return {
        **_size_change_json(change),
        "status": change.status,
        "old_path": change.moved_from and shown_path(change.moved_from),
        "sections": [
            {"name": titles[-1], "within": titles[:-1], "before": before, "after": after}
            for titles, before, after in change.sections
        ],
        "cost_change": _cost_json(change.cost),
        "notes": change.cliffs,
    }
