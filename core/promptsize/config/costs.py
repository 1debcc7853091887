"""The `[prices]` and `[ledger]` tables."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from promptsize.config.shapes import AMOUNT, SHARE, map_of


class PriceSettings(NamedTuple):
    miss: Annotated[float | None, AMOUNT, "Dollars per million uncached input tokens."] = None
    hit: Annotated[float | None, AMOUNT, "Dollars per million cached input tokens."] = None
    output: Annotated[float | None, AMOUNT, "Dollars per million output tokens."] = None


class LedgerSettings(NamedTuple):
    reductions: Annotated[
        Mapping[str, float], map_of(SHARE), "The share of output that each variant is said to save."
    ] = {}
    hysteresis: Annotated[
        float, SHARE, "How much better a variant must be to be worth a switch. 0 is any amount."
    ] = 0.5
