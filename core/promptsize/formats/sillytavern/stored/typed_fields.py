"""Reads members of the expected type. One that has another costs itself and a warning."""

import math
from collections.abc import Mapping
from typing import Any

from promptsize.model.findings import Problem
from promptsize.syntax.json_nodes import Node

_KINDS = {
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


def as_number(value: Any) -> float | None:
    """Returns the value as a finite number, if it is one. Forms save numbers as text, too."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


class FieldReader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def get(self, parent: Node | None, key: str, *kinds: type) -> Node | None:
        node = parent and parent.get(key)
        return node if node and self.expect(node, *kinds) else None

    def items(self, parent: Node | None, *kinds: type) -> list[Node]:
        return [node for node in parent.children() if self.expect(node, *kinds)] if parent else []

    def values(self, parent: Node | None, kinds: Mapping[str, type]) -> dict[str, Any]:
        """Returns the options that are set. Null is how SillyTavern leaves one unset."""
        found = {}
        for key, kind in kinds.items():
            if parent and (node := parent.get(key)) and node.value is not None:
                if kind in (int, float) and (number := as_number(node.value)) is not None:
                    found[key] = kind(number)
                elif self.expect(node, kind):
                    found[key] = node.value
        return found

    def renamed(self, parent: Node | None, names: Mapping[str, tuple[str, type]]) -> dict[str, Any]:
        """Returns the options that are set, under our names. `names` also gives their types."""
        found = self.values(parent, {key: kind for key, (_, kind) in names.items()})
        return {names[key][0]: value for key, value in found.items()}

    def table(self, parent: Node | None, key: str) -> Node | None:
        """Returns an object that may be left unset."""
        return parent[key] if parent and self.values(parent, {key: dict}) else None

    def listed(self, parent: Node | None, key: str) -> Node | None:
        """Returns a list that may be left unset."""
        return parent[key] if parent and self.values(parent, {key: list}) else None

    def texts(self, parent: Node | None, key: str) -> list[str]:
        return [node.value for node in self.items(self.listed(parent, key), str)]

    def expect(self, node: Node, *kinds: type) -> bool:
        if type(node.value) in kinds:
            return True
        name, expected = node.key, _KINDS[kinds[0]]
        if node.parent and isinstance(name, int):
            name = f"Item {name + 1} of {node.parent.key or 'the file'}"
        found = _KINDS.get(type(node.value), "something else")
        self.warn(node, f"{name} should be {expected} but is {found}, so it is left out.")
        return False

    def warn(self, node: Node, message: str) -> None:
        self.problems.append(Problem("invalid-field", node.member.first_line(), message))
