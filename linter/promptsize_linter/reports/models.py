"""The same prompts under several models, side by side."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from promptsize.api import Location, Measured, MeasuredPrompt, Project, Report, part_name, title
from promptsize.api.breakdown import Branch, breakdown, parts_in
from promptsize.api.comparison import numbered
from promptsize.api.costs import CALLS, Cost, dollars, pricing
from promptsize_linter.reports.as_text import plain_label
from promptsize_linter.reports.blocks import Block, Row, Table
from promptsize_linter.reports.tree import ONLY_THE_LARGEST

_Place = tuple[str, Location]


def blocks(runs: Mapping[str, tuple[Project, Report]], most: int | None) -> Iterator[Block]:
    """Yields a table for each prompt. `most` limits the parts that each model puts in it."""
    columns: defaultdict[tuple[str, int], dict[str, MeasuredPrompt]] = defaultdict(dict)
    for model, (_, report) in runs.items():
        for key, prompt in numbered((plain_label(each), each) for each in report.prompts).items():
            columns[key][model] = prompt
    for (label, _), by_model in columns.items():
        prompts = list(by_model.values())
        largest = [branch for each in prompts for branch in breakdown(each.parts, most)]
        kept = set(_places(largest))
        rows = list(_part_rows([each.parts for each in prompts], kept, 0))
        rows.append(Row("Tokens", [p.precision.figure(p.tokens) for p in prompts], is_total=True))
        if budget := prompts[0].budget:
            left = [p.precision.room(f"{budget - p.tokens:,}") for p in prompts]
            rows.append(Row(f"Left of {budget:,}", left))
        rows.append(Row("Tokenizer", [each.tokenizer for each in prompts]))
        prices = [pricing.of_prompt(each, runs[model][0]) for model, each in by_model.items()]
        if all(prices):
            rows += _price_rows(prompts, list(filter(None, prices)))
        yield Table([label, *by_model], rows)
        if not all(each.is_whole for each in largest):
            yield ONLY_THE_LARGEST


def _price_rows(
    prompts: Sequence[MeasuredPrompt], prices: Sequence[pricing.Pricing]
) -> Iterator[Row]:
    windows = [f"{each.context_window:,}" if each.context_window else "unknown" for each in prices]
    yield Row("Context window", windows)
    costs = (each.cost(prompt.tokens) for each, prompt in zip(prices, prompts, strict=True))
    for way, amounts in zip(Cost._fields, zip(*costs, strict=True), strict=True):
        if any(amount is not None for amount in amounts):
            cells = [
                "no price" if amount is None else dollars(amount, prompt.precision)
                for amount, prompt in zip(amounts, prompts, strict=True)
            ]
            yield Row(f"{CALLS:,} calls, {way}", cells)


def _place(part: Measured) -> _Place:
    return part.name, part.location


def _places(branches: Sequence[Branch]) -> Iterator[_Place]:
    for branch in branches:
        if branch.part:
            yield _place(branch.part)
            yield from _places(branch.branches)


def _part_rows(
    sides: Sequence[Sequence[Measured]], kept: Container[_Place], depth: int
) -> Iterator[Row]:
    """Yields a row for each part that is `kept`, with its tokens under each model.

    Parts are matched by name, since framing and a template's costliest branch can differ.
    """
    by_name = [numbered((part_name(part), part) for part in parts) for parts in sides]
    for key in dict.fromkeys(key for side in by_name for key in side):
        parts = [side.get(key) for side in by_name]
        if any(part and _place(part) in kept for part in parts):
            yield Row(title(key[0]), [f"{p.tokens:,}" if p else "-" for p in parts], depth=depth)
            yield from _part_rows(
                [parts_in(part) if part else () for part in parts], kept, depth + 1
            )
