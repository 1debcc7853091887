"""Where a prompt's tokens go."""

from promptsize.reports.breakdown import Branch, breakdown

__all__ = ["Branch", "breakdown"]
