"""Trims files, as `promptsize fix` does."""

from promptsize.fixes.fixing import FixedFile, Fixer, Note
from promptsize.fixes.refusals import Refusal

__all__ = ["FixedFile", "Fixer", "Note", "Refusal"]
