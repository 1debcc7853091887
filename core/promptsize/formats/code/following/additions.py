"""Puts a value together with what later statements add to it."""

from collections.abc import Mapping, Sequence

from promptsize.base.text.source import Location
from promptsize.formats.code.following.building import choice
from promptsize.formats.code.following.inspecting import is_empty, leaves
from promptsize.formats.code.following.operations import separated
from promptsize.formats.code.following.values import (
    Choice,
    Instance,
    Module,
    Series,
    Table,
    Unknown,
    Value,
    is_list,
)
from promptsize.formats.code.parsing.terms import spelling


class Entry(Table):
    """What a statement puts into a table."""


class Unfollowed(Unknown):
    """What a change that we don't follow may add."""


def extended(at: Location, values: Sequence[Value]) -> Value:
    """Adds to the first of some values all the others."""
    first, *rest = values or [Series(at)]
    # To call an object's method, or to set its attribute, makes no text of it.
    is_object = isinstance(first, Unknown | Module) or (isinstance(first, Instance) and first.of)
    added = leaves(rest, Choice, Series)
    is_unchanged = is_object and all(isinstance(each, Unfollowed | Entry) for each in added)
    if is_unchanged or all(map(is_empty, rest)):
        return first
    if isinstance(first, Table) or (_is_blank(first) and any(isinstance(e, Entry) for e in added)):
        fields = first.fields if isinstance(first, Table) else {}
        return Table(first.at, _updated(fields, Series(at, rest)))
    if is_list(first):
        earlier = first.members if isinstance(first, Series) else [first]
        return Series(at, [*earlier, *rest], is_list=True)
    # The rounds of a loop are a list.
    pieces = [separated(v, None) if is_list(v) else v for v in values if not is_empty(v)]
    return pieces[0] if len(pieces) == 1 else Series(at, pieces)


def _is_blank(value: Value) -> bool:
    """Tells whether a value may be an empty table, as `{}` and `new Dictionary()` are."""
    return is_empty(value) or (isinstance(value, Instance) and not value.of)


def _updated(fields: Mapping[str, Value], change: Value) -> Mapping[str, Value]:
    if isinstance(change, Table):
        return {**fields, **change.fields}
    if isinstance(change, Choice):
        at, nothing = change.at, Series(change.at)
        yes, no = _updated(fields, change.yes), _updated(fields, change.no)
        return {
            key: choice(at, change.condition, yes.get(key, nothing), no.get(key, nothing))
            for key in {**yes, **no}
        }
    if isinstance(change, Series) and not change.is_text:
        for each in change.members:
            fields = _updated(fields, each)
        return fields
    # It may have added a text, or changed any of them.
    texts = {key: Series(each.at, [each, change]) for key, each in fields.items() if each.is_text}
    return {**fields, **texts, spelling(change.at): change}
