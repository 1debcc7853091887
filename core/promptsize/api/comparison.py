"""Compares today's prompts with those of a git ref."""

from promptsize.reports.comparison.changes import Allowance, Change, numbered
from promptsize.reports.comparison.pairing import Comparison, compare

__all__ = ["Allowance", "Change", "Comparison", "compare", "numbered"]
