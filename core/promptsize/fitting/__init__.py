"""Fits a chat request to a budget, or refuses."""

from promptsize.fitting.library import fit, fit_async
from promptsize.fitting.pipeline import BudgetExceeded, Fitted

__all__ = ["BudgetExceeded", "Fitted", "fit", "fit_async"]
