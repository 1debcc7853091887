"""Prices, and what a prompt costs."""

from promptsize.reports.costs import pricing
from promptsize.reports.costs.notes import cost_notes, dollars
from promptsize.reports.costs.pricing import CALLS, Cost
from promptsize.reports.costs.request_advice import compaction_advice

__all__ = ["CALLS", "Cost", "compaction_advice", "cost_notes", "dollars", "pricing"]
