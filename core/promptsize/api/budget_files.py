"""A budget file's tables and the declarations of its keys."""

from promptsize.model.settings.shapes import Flag, Key, ListOf, Shape, Table, Text
from promptsize.project.budgets.budget_file import BudgetFile
from promptsize.project.budgets.layers import TOKENIZER_KEYS, Layer
from promptsize.reports.reference import documented_shape
from promptsize.syntax.key_path import KeyPath
from promptsize.syntax.toml_ranges import TomlEntry

__all__ = [
    "TOKENIZER_KEYS",
    "BudgetFile",
    "Flag",
    "Key",
    "KeyPath",
    "Layer",
    "ListOf",
    "Shape",
    "Table",
    "Text",
    "TomlEntry",
    "documented_shape",
]
