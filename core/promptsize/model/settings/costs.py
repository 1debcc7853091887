"""The `[prices]` and `[ledger]` tables."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from promptsize.model.settings.shapes import AMOUNT, SHARE, Number, Schema, map_of


class _Reduction(Number):
    """A variant that saved all of the output would have saved an endless amount."""

    def __init__(self) -> None:
        super().__init__(1)
        self.expected = "a number from 0 to below 1"

    def accepts(self, value: Any) -> bool:
        return super().accepts(value) and value != 1

    def schema(self) -> Schema:
        return super().schema() | {"exclusiveMaximum": 1}


class PriceSettings(NamedTuple):
    miss: Annotated[float | None, AMOUNT, "Dollars per million uncached input tokens."] = None
    hit: Annotated[float | None, AMOUNT, "Dollars per million cached input tokens."] = None
    output: Annotated[float | None, AMOUNT, "Dollars per million output tokens."] = None


class LedgerSettings(NamedTuple):
    reductions: Annotated[
        Mapping[str, float],
        map_of(_Reduction()),
        "The share of output that each variant is said to save.",
    ] = {}
    hysteresis: Annotated[
        float, SHARE, "How much better a variant must be to be worth a switch. 0 is any amount."
    ] = 0.5
