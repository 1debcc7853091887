"""Finds a key's declaration from its place in a budget file."""

from promptsize.api.budget_files import (
    BudgetFile,
    Key,
    KeyPath,
    ListOf,
    Shape,
    Table,
    documented_shape,
)


def own_path(budget_file: BudgetFile, path: KeyPath) -> KeyPath | None:
    """Drops the `tool.promptsize` of a pyproject.toml. Returns None for another program's key."""
    prefix = ("tool", "promptsize") if budget_file.path.name == "pyproject.toml" else ()
    return path[len(prefix) :] if path[: len(prefix)] == prefix else None


def declared(path: KeyPath) -> Key | None:
    key = Key(documented_shape())
    for name in (step for step in path if isinstance(step, str)):
        table = item_shape(key.shape)
        if not isinstance(table, Table):
            return None
        if name in table.keys:
            key = table.keys[name]
        elif table.others:
            key = Key(table.others, key.doc)
        else:
            return None
    return key


def item_shape(shape: Shape) -> Shape:
    return shape.item if isinstance(shape, ListOf) else shape
