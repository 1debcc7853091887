"""A usage ledger's spend and savings. Estimated and measured figures never share a column."""

from collections.abc import Iterator

from promptsize.api import counted
from promptsize.api.costs import dollars
from promptsize.api.ledger import (
    CAUTION,
    NORMAL_VARIANT,
    CallTotals,
    MeasuredSaving,
    Recommendation,
    Savings,
    UsageLog,
)
from promptsize_linter.reports.as_json import Json
from promptsize_linter.reports.blocks import Block, Heading, Row, Table
from promptsize_linter.terminal import printable, shown_path


def bad_line_notes(ledger: UsageLog) -> Iterator[str]:
    name = printable(shown_path(ledger.path))
    yield from (f"Skipped {name}:{number}: {reason}" for number, reason in ledger.bad_lines)
    if more := ledger.skipped - len(ledger.bad_lines):
        yield f"Skipped {counted(more, 'more bad line')}."


def blocks(savings: Savings) -> Iterator[Block]:
    ledger = savings.ledger
    yield Heading(f"Usage in {shown_path(ledger.path)}")
    variants = sorted(
        ledger.variants.items(), key=lambda each: (each[0] != NORMAL_VARIANT, each[0])
    )
    rows = [Row(name, _usage_cells(usage, savings.spend(name))) for name, usage in variants]
    rows.append(Row("All calls", _usage_cells(ledger.total, savings.spend()), is_total=True))
    yield Table(("Variant", "Calls", "Input", "Cache efficiency", "Output", "Spend"), rows)
    if savings.unpriced:
        yield f"No price is known for {', '.join(sorted(savings.unpriced))}. Set it in [prices]."
    if savings.measured:
        header = (
            "Variant",
            "Estimated saving (assumed)",
            "Measured saving (median output)",
        )
        yield Table(header, [Row(name, _saving_cells(savings, name)) for name in savings.measured])
    if any(each.reduction is not None for each in savings.measured.values()):
        yield CAUTION
    for basis, advice in (
        ("Estimated", savings.estimated_advice),
        ("Measured", savings.measured_advice),
    ):
        if advice:
            yield f"{basis} savings recommend: {_advice(advice, savings.hysteresis)}"
    yield from bad_line_notes(ledger)


def estimated_json(savings: Savings) -> Json:
    return {
        "variants": {name: each._asdict() for name, each in savings.estimated.items()},
        "recommendation": _advice_json(savings.estimated_advice),
    }


def measured_json(savings: Savings) -> Json:
    ledger = savings.ledger
    variants = {
        name: _usage_json(usage, savings.spend(name))
        | {"median_output": usage.median_output}
        | (savings.measured[name]._asdict() if name in savings.measured else {})
        for name, usage in sorted(ledger.variants.items())
    }
    return {
        **_usage_json(ledger.total, savings.spend()),
        "variants": variants,
        "recommendation": _advice_json(savings.measured_advice),
        "caution": CAUTION,
        "unpriced_models": sorted(savings.unpriced),
        "skipped_lines": ledger.skipped,
        "bad_lines": [{"line": line, "message": reason} for line, reason in ledger.bad_lines],
    }


def _usage_cells(usage: CallTotals, spend: float | None) -> list[str]:
    efficiency = "-" if usage.cache_efficiency is None else f"{usage.cache_efficiency:.0%}"
    sizes = f"{usage.calls:,}", f"{usage.uncached + usage.cached:,}"
    return [*sizes, efficiency, f"{usage.output:,}", dollars(spend)]


def _saving_cells(savings: Savings, variant: str) -> list[str]:
    estimate = "none claimed"
    if variant in savings.estimated:
        reduction, tokens, amount = savings.estimated[variant]
        estimate = f"{reduction:.0%}: {tokens:,.0f} tokens, {dollars(amount)}"
    return [estimate, _measurement(savings.measured[variant], variant)]


def _measurement(measured: MeasuredSaving, variant: str) -> str:
    if measured.reduction is not None:
        return f"{measured.reduction:.0%}"
    sides = {variant: measured.calls_needed, NORMAL_VARIANT: measured.baseline_calls_needed}
    needs = [f"{counted(count, 'more call')} of {name}" for name, count in sides.items() if count]
    return (
        f"needs {' and '.join(needs)}"
        if needs
        else f"{NORMAL_VARIANT} has no output to compare with"
    )


def _advice(advice: Recommendation, hysteresis: float) -> str:
    current, best, recommended = advice
    if recommended != current:
        return f"switch from {current} to {recommended}."
    if best == current:
        return f"stay with {current}, which saves the most."
    return (
        f"stay with {current}. {best} leads by no more than {hysteresis:.0%} of its own saving, "
        "and a switch empties the cache."
    )


def _advice_json(advice: Recommendation | None) -> Json | None:
    return advice._asdict() if advice else None


def _usage_json(usage: CallTotals, spend: float | None) -> Json:
    names = ("calls", "uncached", "cached", "output", "cache_efficiency")
    return {name: getattr(usage, name) for name in names} | {"spend": spend}
