"""What a ledger's calls cost, and what its variants save: assumed and observed, kept apart."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.model.settings.costs import LedgerSettings
from promptsize.project.project import Project
from promptsize.reports.costs import pricing
from promptsize.reports.costs.calls import NORMAL_VARIANT, Tokens, variant_name
from promptsize.reports.costs.pricing import Rates, price_of, total_of
from promptsize.reports.costs.usage_log import CallTotals, UsageLog

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile

_FEWEST_CALLS = 5
CAUTION = "The samples are not randomised: the variants may have been given different work."


class EstimatedSaving(NamedTuple):
    """A saving worked out from the reduction that the user assumes."""

    reduction: float
    saved_tokens: float
    saved_dollars: float | None


class MeasuredSaving(NamedTuple):
    """A saving worked out from median outputs, the variant's against the baseline's."""

    reduction: float | None
    calls_needed: int
    baseline_calls_needed: int


class Recommendation(NamedTuple):
    current: str
    best: str
    recommended: str
    """The current variant, unless the best beats it by the hysteresis."""


class Savings:
    def __init__(self, path: Path, project: Project, folder: Path) -> None:
        """A line that names no model is priced as the folder's default one."""
        budget_file = project.budgets.for_folder(folder)
        defaults = {**(budget_file.budget.values if budget_file else {}), **project.budgets.flags}
        settings = budget_file.ledger if budget_file else LedgerSettings()
        self.hysteresis = settings.hysteresis
        self.ledger = ledger = UsageLog(path)
        self.unpriced: set[str] = set()
        self._spend: defaultdict[str, float | None] = defaultdict(float)
        self._output_spend: defaultdict[str, float | None] = defaultdict(float)
        self._price_calls(budget_file, defaults.get("model"))

        assumed = {variant_name(name): share for name, share in settings.reductions.items()}
        self.reductions = {name: share for name, share in assumed.items() if name != NORMAL_VARIANT}
        others = sorted(ledger.variants.keys() - {NORMAL_VARIANT})
        self.estimated = {
            name: self._estimate(name) for name in others if self.reductions.get(name)
        }
        self.measured = {name: self._measure(ledger.variants[name]) for name in others}

    def spend(self, variant: str | None = None) -> float | None:
        return self._spend[variant] if variant else total_of(list(self._spend.values()))

    @property
    def estimated_advice(self) -> Recommendation | None:
        assumed = dict.fromkeys(self.ledger.variants, 0.0) | self.reductions
        return self._recommend(assumed) if self.reductions else None

    @property
    def measured_advice(self) -> Recommendation | None:
        known = {name: m.reduction for name, m in self.measured.items() if m.reduction is not None}
        return self._recommend(known) if known else None

    def _price_calls(self, budget_file: "BudgetFile | None", default_model: str | None) -> None:
        prices = cache(lambda model: pricing.of_model(model, budget_file))
        groups: dict[tuple[str, str | None, Rates], Tokens] = {}
        for variant, tier, steps in self.ledger.read():
            for model, tokens in steps:
                model = model or default_model
                rates = prices(model).rates(tokens.uncached + tokens.cached) if model else Rates()
                if tier not in pricing.TIER_SHARES:
                    model, rates = f"{model} ({tier})", prices(f"{model} ({tier})").rates(0)
                key = variant, model, rates.times(pricing.TIER_SHARES.get(tier, 1))
                groups[key] = Tokens(*map(add, groups[key], tokens)) if key in groups else tokens
        for (variant, model, rates), tokens in groups.items():
            costs = list(map(price_of, tokens, rates))
            output_cost = price_of(tokens.output, rates.output)
            self._spend[variant] = total_of([self._spend[variant], *costs])
            self._output_spend[variant] = total_of([self._output_spend[variant], output_cost])
            if None in costs:
                self.unpriced.add(model or "(no model)")

    def _estimate(self, variant: str) -> EstimatedSaving:
        reduction, spent = self.reductions[variant], self._output_spend[variant]
        saved_share = reduction / (1 - reduction)
        tokens = self.ledger.variants[variant].output * saved_share
        return EstimatedSaving(reduction, tokens, spent and spent * saved_share)

    def _measure(self, usage: CallTotals) -> MeasuredSaving:
        baseline = self.ledger.variants.get(NORMAL_VARIANT, CallTotals())
        needed = [max(0, _FEWEST_CALLS - each.calls) for each in (usage, baseline)]
        if any(needed) or not baseline.median_output:
            return MeasuredSaving(None, *needed)
        saved = baseline.median_output - usage.median_output
        return MeasuredSaving(saved / baseline.median_output, 0, 0)

    def _recommend(self, reductions: Mapping[str, float]) -> Recommendation | None:
        """Picks the variant to use.

        On the same work at the same price, savings are in proportion to reductions.
        """
        # As written in decimal, so that a tie is a tie.
        savings = {name: Fraction(str(r)) for name, r in {NORMAL_VARIANT: 0, **reductions}.items()}
        current = self.ledger.recent[-1].variant if self.ledger.recent else None
        if current is None or current not in savings:
            return None
        best = max(savings, key=lambda name: (savings[name], name == current))
        lead = savings[best] - savings[current]
        is_worth_it = lead > Fraction(str(self.hysteresis)) * savings[best]
        return Recommendation(current, best, best if is_worth_it else current)
