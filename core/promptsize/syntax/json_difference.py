"""Finds the edits that give a JSON text another value, and keep the rest of its layout."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from promptsize.base.text.differences import edits_between
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.syntax.json_nodes import Node, dump_json

_INDENT = re.compile(r"\n([ \t]+)")
_SPACED = re.compile(r'[^:]*": ')

_Member = tuple[str | int, Any, Node | None]
"""A key, its new value, and the old member that it is an edit of."""


def edits_to(node: Node, value: Any) -> Iterator[Edit]:
    """Yields the edits in order. It is quick if `value` shares all that is unchanged."""
    old = node.value
    if old is value:
        return
    is_same_kind = type(old) is type(value)
    if is_same_kind and isinstance(old, dict | list) and old and value:
        yield from _inside(node, value)
    elif is_same_kind and old == value:
        return
    elif is_same_kind and isinstance(old, str):
        passage = node.passage()
        for edit in edits_between(old, value):
            yield from passage.source_edits(edit)
    else:
        yield Edit(*node.location[1:], _written(value, node))


def assignment(holder: Node, key: str, value: Any) -> Iterator[Edit]:
    """Yields the edits that give an object's member a value, and add the member if need be."""
    return edits_to(holder, holder.value | {key: value})


def _inside(node: Node, value: dict[str, Any] | list[Any]) -> Iterator[Edit]:
    children = list(node.children())
    members = _by_key(children, value) if isinstance(value, dict) else _by_item(children, value)
    if [old for _, _, old in members] == children:
        # A key that is written twice counts at its second place.
        yield from sorted(e for _, new, old in members if old for e in edits_to(old, new))
        return
    last = max(children, key=lambda child: child.member.start)
    source, start, _ = node.location
    text = source.text[start + 1 : last.member.end]
    margin = text[: len(text) - len(text.lstrip())]
    pieces = [margin, _member_text(members[0], last)]
    for (_, _, before), member in pairwise(members):
        pieces += _gap(before, member[2]) or f",{_spacing(last)}", _member_text(member, last)
    for edit in edits_between(text, "".join(pieces)):
        yield edit._replace(start=start + 1 + edit.start, end=start + 1 + edit.end)


def _by_key(children: Sequence[Node], value: dict[str, Any]) -> list[_Member]:
    old = {child.key: child for child in children}
    return [(key, item, old.get(key)) for key, item in value.items()]


def _by_item(children: Sequence[Node], value: list[Any]) -> list[_Member]:
    """Pairs the items that the lists share, wherever they stand, and then the rest in order."""
    waiting = {id(child.value): child for child in children}
    shared = [waiting.pop(id(item), None) for item in value]
    taken = set(shared)
    rest = (child for child in children if child not in taken)
    return [(at, value[at], old or next(rest, None)) for at, old in enumerate(shared)]


def _gap(one: Node | None, other: Node | None) -> str:
    """Returns the comma and the space between two members, if they were neighbours."""
    between = one.source.text[one.member.end : other.member.start] if one and other else ""
    return between if between.strip() == "," else ""


def _member_text(member: _Member, sibling: Node) -> str:
    key, value, old = member
    if old:
        start = old.member.start
        edits = (Edit(a - start, b - start, text) for a, b, text in edits_to(old, value))
        return apply_edits(old.member.text, edits)
    if isinstance(key, int):
        return _written(value, sibling)
    return dump_json(key) + (": " if _spacing(sibling) else ":") + _written(value, sibling)


def _written(value: Any, beside: Node) -> str:
    """Writes a value as the file lays out the member `beside`."""
    space = _spacing(beside)
    if "\n" in space and (indent := _INDENT.search(beside.source.text)):
        return dump_json(value, indent=indent[1]).replace("\n", space[space.rindex("\n") :])
    return dump_json(value, separators=(", ", ": ") if space else (",", ":"))


def _spacing(node: Node) -> str:
    """Returns the line break and indentation before a member or, with none, the file's spacing."""
    if "\n" in (space := node.space_before):
        return space
    return " " if _SPACED.match(node.source.text) else ""
