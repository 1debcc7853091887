"""The same prompts under several models, side by side."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from promptsize.api import Measured, MeasuredPrompt, Project, Report, part_name, title
from promptsize.api.comparison import numbered
from promptsize.api.costs import dollars, pricing
from promptsize_linter.reports.as_text import plain_label
from promptsize_linter.reports.blocks import Block, Row, Table


def blocks(runs: Mapping[str, tuple[Project, Report]]) -> Iterator[Block]:
    columns: defaultdict[tuple[str, int], dict[str, MeasuredPrompt]] = defaultdict(dict)
    for model, (_, report) in runs.items():
        for key, prompt in numbered((plain_label(each), each) for each in report.prompts).items():
            columns[key][model] = prompt
    for (label, _), by_model in columns.items():
        prompts = list(by_model.values())
        prices = [
            pricing.of_model(m, runs[m][0].budgets.for_file(p.path)) for m, p in by_model.items()
        ]
        costs = [
            (each.cost(p.tokens), p.precision) for each, p in zip(prices, prompts, strict=True)
        ]
        rows = list(_part_rows([each.parts for each in prompts], 0))
        rows.append(Row("Tokens", [p.precision.figure(p.tokens) for p in prompts], is_total=True))
        if budget := prompts[0].budget:
            left = [p.precision.room(f"{budget - p.tokens:,}") for p in prompts]
            rows.append(Row(f"Left of {budget:,}", left))
        windows = [
            f"{each.context_window:,}" if each.context_window else "unknown" for each in prices
        ]
        rows += (
            Row("Tokenizer", [each.tokenizer for each in prompts]),
            Row("Context window", windows),
            Row("1,000 calls, uncached", [dollars(cost.uncached, how) for cost, how in costs]),
            Row("1,000 calls, cached", [dollars(cost.cached, how) for cost, how in costs]),
        )
        yield Table([label, *by_model], rows)


def _part_rows(sides: Sequence[Sequence[Measured]], depth: int) -> Iterator[Row]:
    """Yields a row for each part, with its tokens under each model.

    Parts are matched by name, since framing and a template's costliest branch can differ.
    """
    by_name = [numbered((part_name(part), part) for part in parts) for parts in sides]
    for key in dict.fromkeys(key for side in by_name for key in side):
        parts = [side.get(key) for side in by_name]
        yield Row(title(key[0]), [f"{p.tokens:,}" if p else "-" for p in parts], depth=depth)
        yield from _part_rows([part.parts if part else () for part in parts], depth + 1)
