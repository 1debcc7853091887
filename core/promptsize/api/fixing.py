"""Trims files, as `promptsize fix` does."""

from promptsize.fixes.edited_file import EditedFile
from promptsize.fixes.field_changes import FieldChange, field_changes
from promptsize.fixes.fixed_files import FixedFile
from promptsize.fixes.fixing import Fixer, Note
from promptsize.fixes.refusals import Refusal
from promptsize.fixes.rewriting.rewriters import DEFAULT_SECONDS, Command
from promptsize.fixes.saving import as_saved
from promptsize.fixes.strategies import Permission

__all__ = [
    "DEFAULT_SECONDS",
    "Command",
    "EditedFile",
    "FieldChange",
    "FixedFile",
    "Fixer",
    "Note",
    "Permission",
    "Refusal",
    "as_saved",
    "field_changes",
]
