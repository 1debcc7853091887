"""Writes a first budget file."""

from promptsize.reports.starter import starter

__all__ = ["starter"]
