"""Fits a chat request to its budget."""

from promptsize.fixes.requests.from_file import fit_file
from promptsize.fixes.requests.pipeline import BudgetExceeded, Fitted

__all__ = ["BudgetExceeded", "Fitted", "fit_file"]
