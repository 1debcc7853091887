"""Changes to a budget file, through tomlkit so that its comments and order stay."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from promptsize.base.patterns import exact_pattern
from promptsize.base.text.edits import Edit, shared_ends
from promptsize.project.budgets.budget_file import BudgetFile
from promptsize.project.budgets.layers import Layer


def add_entry(budget_file: BudgetFile, path: Path, values: Mapping[str, Any]) -> Edit | None:
    """Adds an entry for that file alone."""
    name = budget_file.relative(path)
    if name is None:
        return None

    def append(ours: Any) -> None:
        entry = tomlkit.table()
        entry["files"] = [exact_pattern(name)]
        _assign(entry, values)
        tables = ours.get("prompt")
        if tables is None:
            ours["prompt"] = AoT([entry])
        elif isinstance(tables, AoT):
            if tables[-1].as_string().endswith("\n\n"):
                entry.trivia.indent = ""
                entry.add(tomlkit.nl())
            else:
                entry.trivia.indent = "\n"
            tables.append(entry)
        elif isinstance(tables, list):
            tables.append(entry.unwrap())

    return _edited(budget_file, append)


def set_in(budget_file: BudgetFile, layer: Layer, values: Mapping[str, Any]) -> Edit | None:
    return _edited(budget_file, lambda ours: _assign(reduce(getitem, layer.path, ours), values))


def _assign(table: Any, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if isinstance(value, dict):
            table.setdefault(key, tomlkit.inline_table())
            table[key].update(value)
        else:
            table[key] = value


def _edited(budget_file: BudgetFile, change: Callable[[Any], None]) -> Edit | None:
    """Returns a change as an edit of only what differs, so an editor keeps its cursor and folds."""
    old = budget_file.document.source.text
    document: Any = tomlkit.parse(old if old.endswith("\n") else f"{old}\n")
    try:
        change(reduce(getitem, budget_file.prefix, document))
    except (TOMLKitError, ValueError):
        return None
    new = document.as_string()
    head, tail = shared_ends(old, new)
    return Edit(head, len(old) - tail, new[head : len(new) - tail]) if new != old else None
