"""Reads members of the expected type. One that has another costs itself and a warning."""

from collections.abc import Mapping
from typing import Any

from promptsize.findings import Problem
from promptsize.json_nodes import Node

_KINDS = {
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


class Members:
    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def get(self, parent: Node | None, key: str, *kinds: type) -> Node | None:
        node = parent and parent.get(key)
        return node if node and self.expect(node, *kinds) else None

    def items(self, parent: Node | None, *kinds: type) -> list[Node]:
        return [node for node in parent.children() if self.expect(node, *kinds)] if parent else []

    def values(self, parent: Node | None, kinds: Mapping[str, type]) -> dict[str, Any]:
        """Of the options that are set. Null is how SillyTavern leaves one unset."""
        nodes = filter(None, (parent and parent.get(key) for key in kinds))
        return {
            str(node.key): node.value
            for node in nodes
            if node.value is not None and self.expect(node, kinds[str(node.key)])
        }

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
