"""Finds the names that a scope binds, each with its value."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from promptsize.formats.code.language import Language, field, operands

_ADDING_METHODS = (b"append", b"extend", b"insert", b"push", b"unshift")
# In a pattern, a parameter or an import, these fields hold names that aren't being bound.
_UNBOUND_FIELDS = ("type", "value", "right", "module_name")


class Binding(NamedTuple):
    name: Node
    value: Node | None
    """An expression, or the import or definition itself. A parameter has none."""


def parameters_of(scope: Node) -> Node | None:
    return field(scope, "parameters", "parameter")


def contents_of(scope: Node, language: Language) -> tuple[list[Binding], list[Node]]:
    """Returns a scope's own bindings and the scopes directly inside it, both in order."""
    bindings = [Binding(name, None) for name in _names(parameters_of(scope), language)]
    inner: list[Node] = []
    waiting = operands(scope)[::-1]
    while waiting:
        node = waiting.pop()
        target, value = _bound(node, language)
        bindings += (Binding(name, value) for name in _names(target, language))
        if node.type in language.scopes or node.type in language.lambdas:
            inner.append(node)
        else:
            waiting += reversed(operands(node))
    return bindings, inner


def _bound(node: Node, language: Language) -> tuple[Node | None, Node | None]:
    """Returns what a node binds, if anything, and the value."""
    kind = node.type
    if kind in language.imports:
        return node, node
    if kind in language.scopes:
        return field(node, "name"), node
    if kind in language.assignments or kind in language.appends or kind in language.loops:
        return field(node, "left", "name"), field(node, "right", "value")
    if kind in language.aliases:
        return field(node, "alias"), operands(node)[0]
    if kind in language.calls and (function := field(node, "function")):
        method = field(function, *language.member_names)
        if method and method.text in _ADDING_METHODS:
            return field(function, "object"), field(node, "arguments")
    return None, None


def _names(target: Node | None, language: Language) -> Iterator[Node]:
    waiting = [target] if target else []
    while waiting:
        node = waiting.pop()
        if node.type in language.names or node.type in language.name_patterns:
            yield node
        elif renamed := field(node, "alias") or (field(node, "key") and field(node, "value")):
            waiting.append(renamed)
        elif not field(node, *language.member_names) and "subscript" not in node.type:
            unbound = list(map(node.child_by_field_name, _UNBOUND_FIELDS))
            waiting += (each for each in operands(node) if each not in unbound)
