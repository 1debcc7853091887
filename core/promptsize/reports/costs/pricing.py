"""What tokens cost. Prices come from the budget file, else from the data inside genai-prices.

That package takes about 0.4 s to load, so it waits for the first model that is looked up.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from promptsize.model.caching import smallest_cached

if TYPE_CHECKING:
    from decimal import Decimal

    from genai_prices.types import ModelInfo, TieredPrices

    from promptsize.model.measuring.prompt import MeasuredPrompt
    from promptsize.project.budgets.budget_file import BudgetFile
    from promptsize.project.project import Project

CALLS = 1000
TIER_SHARES = {"": 1, "standard": 1, "default": 1, "auto": 1, "batch": 0.5, "flex": 0.5}
"""What each class of service costs, as a share of the list price. Others vary by model."""
_ON_BEDROCK = re.compile(r"(?:[a-z-]+\.)+[a-z]")
"""Bedrock's names start with a maker and a dot, often after a region."""
# A local server's prefix, a file, one of Ollama's tags, or a class of service in brackets.
_UNLISTED = re.compile(
    r"^(?:ollama\w*|lm[-_]?studio|llama[-_.]?(?:cpp|file)|(?:hosted_)?vllm|local\w*|mlx[-\w]*)/"
    r"|gguf|:(?:latest|[\d.x]+[bm]|i?q\d)(?:\b|_)|\)$"
)


class Rates(NamedTuple):
    """Dollars per million tokens. None is unknown."""

    miss: float | None = None
    hit: float | None = None
    output: float | None = None
    write: float | None = None
    """The rate for input that is written to the cache, which some providers charge more for."""
    write_for_an_hour: float | None = None

    def times(self, share: float) -> Rates:
        return Rates(*(rate and rate * share for rate in self))


class Cost(NamedTuple):
    """Dollars for the input of `CALLS` calls. None is unknown."""

    uncached: float | None
    cached: float | None


class Pricing(NamedTuple):
    model: str
    tiers: Mapping[int, Rates]
    """A call with more input tokens than a key pays its rates on all of them. Keys rise from 0."""
    context_window: int | None
    smallest_cached: int | None
    """A shorter prefix is never cached."""

    def rates(self, tokens: int) -> Rates:
        return self.tiers[self.tier_start(tokens)]

    def tier_start(self, tokens: int) -> int:
        return max(start for start in self.tiers if start < tokens or not start)

    def cost(self, tokens: int) -> Cost:
        rates = self.rates(tokens)
        return Cost(price_of(CALLS * tokens, rates.miss), price_of(CALLS * tokens, rates.hit))


def price_of(tokens: float, rate: float | None) -> float | None:
    if not tokens:
        return 0.0
    return None if rate is None else tokens * rate / 10**6


def total_of(amounts: Sequence[float | None]) -> float | None:
    """Adds up amounts.

    The total is unknown if any part is. It is rounded, so that their order doesn't show.
    """
    return None if None in amounts else round(sum(filter(None, amounts), 0.0), 12)


def of_prompt(prompt: MeasuredPrompt, project: Project) -> Pricing | None:
    """Returns None if nothing names a model, or if no call ever sends the prompt's total."""
    if not (prompt.model and prompt.parsed.sent_whole):
        return None
    is_local = prompt.parsed.runs_locally and not prompt.settings.model
    return of_model(prompt.model, project.budgets.for_file(prompt.path), is_local=is_local)


def of_model(
    model: str, budget_file: BudgetFile | None = None, *, is_local: bool = False
) -> Pricing:
    """A local model has no price but the user's own."""
    listed = _unlisted(model) if is_local or _UNLISTED.search(model.lower()) else _listed(model)
    tables = budget_file.prices if budget_file else {}
    by_name = {name.lower(): table for name, table in tables.items()}
    names = (*_spellings(model), listed.model)
    own: Mapping[str, float] = next((by_name[name] for name in names if name in by_name), {})
    if "miss" in own:
        own = {**own, "write": own["miss"], "write_for_an_hour": own["miss"]}
    tiers: dict[int, Rates] = {}
    for start, rates in listed.tiers.items():
        if (chosen := rates._replace(**own)) not in tiers.values():
            tiers[start] = chosen
    return listed._replace(model=model, tiers=tiers)


def _unlisted(model: str) -> Pricing:
    return Pricing(model, {0: Rates()}, None, None)


@lru_cache(maxsize=256)
def _listed(model: str) -> Pricing:
    """Returns a model's list prices, under the name that genai-prices gives it."""
    from genai_prices.types import TieredPrices

    info = _find(model)
    if info is None:
        return _unlisted(model)._replace(smallest_cached=smallest_cached(model))
    # Some prices vary through the day. A report shouldn't.
    prices = info.get_prices(datetime.now(UTC).replace(hour=12, minute=0))
    write = prices.cache_write_mtok or prices.input_mtok
    writes = write, prices.cache_write_1h_mtok or write
    columns = prices.input_mtok, prices.cache_read_mtok, prices.output_mtok, *writes
    tiered = (each for each in columns if isinstance(each, TieredPrices))
    starts = sorted({0, *(tier.start for each in tiered for tier in each.tiers)})
    tiers = {start: Rates(*(_rate(each, start) for each in columns)) for start in starts}
    return Pricing(info.id, tiers, info.context_window, smallest_cached(model))


def _find(model: str) -> ModelInfo | None:
    from genai_prices.data_snapshot import get_snapshot

    provider, _, rest = model.partition("/")
    tries: list[tuple[str, str | None]] = [(rest, provider)] if rest else []
    if _ON_BEDROCK.match(name := _spellings(model)[1]):
        tries.insert(0, (name, "aws"))
    tries += ((name, None) for name in _spellings(model))
    for name, provider_id in tries:
        with suppress(LookupError):
            return get_snapshot().find_provider_model(name, None, provider_id, None)[1]
    return None


def _spellings(model: str) -> tuple[str, str]:
    return model.lower(), model.lower().rpartition("/")[2]


def _rate(price: Decimal | TieredPrices | None, start: int) -> float | None:
    from genai_prices.types import TieredPrices

    if isinstance(price, TieredPrices):
        reached = [tier.price for tier in price.tiers if tier.start <= start]
        price = reached[-1] if reached else price.base
    return None if price is None else float(price)
