"""Completes tables, keys and values in a budget file, from the settings' own declaration."""

import json
import re
from collections.abc import Iterator

from lsprotocol import types

from promptsize.api.budget_files import BudgetFile, Flag, Key, ListOf, Table, Text
from promptsize_server.budget_files.cursor import Cursor, cursor_after
from promptsize_server.budget_files.explanations import description
from promptsize_server.budget_files.keys import declared, item_shape, own_path
from promptsize_server.view import View

_REST_OF_WORD = re.compile(r"[\w-]*")
_REST_OF_STRING = re.compile(r"""(?:[^\s"',]*["'])?""")
_ASSIGNED = re.compile(r"[ \t]*[=.]")

Suggestion = tuple[str, str, str | None]
"""The label, the text to insert and its documentation."""


def suggestions(view: View, budget_file: BudgetFile, offset: int) -> list[types.CompletionItem]:
    positions = view.document.positions
    text = positions.source.text
    cursor = cursor_after(text[:offset])
    path = own_path(budget_file, cursor.path) if cursor else None
    if not cursor or path is None or not (key := declared(path)):
        return []
    quote = cursor.typed[:1] if cursor.typed.startswith(('"', "'")) else ""
    rest = (_REST_OF_STRING if quote else _REST_OF_WORD).match(text, offset)
    end = rest.end() if rest else offset
    where = positions.range(offset - len(cursor.typed), end)
    if cursor.expected == "value":
        kind, found = types.CompletionItemKind.Value, _values(key, cursor)
    else:
        suffix = "" if _ASSIGNED.match(text, end) else " = "
        kind, found = types.CompletionItemKind.Property, _names(key, cursor, suffix)
    return [
        types.CompletionItem(
            label,
            kind=kind,
            documentation=documentation,
            filter_text=quote + label,
            text_edit=types.TextEdit(where, inserted),
        )
        for label, inserted, documentation in found
    ]


def _names(parent: Key, cursor: Cursor, suffix: str) -> Iterator[Suggestion]:
    table = item_shape(parent.shape)
    if not isinstance(table, Table):
        return
    for name, key in table.keys.items():
        is_table = isinstance(item_shape(key.shape), Table)
        if cursor.expected == "key":
            yield name, name + suffix, description(key)
        elif is_table and isinstance(key.shape, ListOf) == cursor.in_list:
            yield name, name, description(key)


def _values(key: Key, cursor: Cursor) -> Iterator[Suggestion]:
    shape = item_shape(key.shape) if cursor.in_list else key.shape
    if isinstance(shape, Flag):
        yield from ((word, word, None) for word in ("true", "false"))
    elif isinstance(shape, Text):
        yield from ((choice, json.dumps(choice), None) for choice in shape.suggestions())
