"""Follows the `${file:…}` references that may stand for any value in a Prompty's front matter."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from promptsize.base.errors import Unreadable
from promptsize.base.files import is_inside
from promptsize.base.guards import EXPANDED_BYTES, require_nesting, require_size
from promptsize.base.text.source import Location
from promptsize.model.findings import Problem, RuleName
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node, parse_json
from promptsize.syntax.yaml_nodes import ITEM_SIZE, parse_yaml

_REFERENCE = re.compile(r"\s*\$\{file:(.+)\}\s*")


class FileReferences:
    """Reads only the files that are asked for, since most, such as a connection's, aren't sent."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._read = cache(self._parse)
        self._size = 0
        self.problems: dict[Location, Problem] = {}
        self.unknowns: dict[str, None] = {}

    def node_at(self, root: Node, *paths: str) -> Node | None:
        """Returns the value at the first of these dotted paths that leads to one."""
        for path in paths:
            node: Node | None = root
            for key in path.split("."):
                node = node and self.follow(node.get(key))
            if node and node.value is not None:
                return node
        return None

    def text_at(self, root: Node, *paths: str) -> str | None:
        nodes = (self.node_at(root, path) for path in paths)
        return next((node.value for node in nodes if node and isinstance(node.value, str)), None)

    def follow(self, node: Node | None) -> Node | None:
        """Returns the content of the file that a value names, or any other value as it is."""
        if not (node and isinstance(node.value, str)):
            return node
        if not (reference := _REFERENCE.fullmatch(node.value)):
            return node
        name = reference[1].strip()
        rule: RuleName = "missing-import"
        message = f'"{name}" is absent or outside the root, so the count leaves it out.'
        try:
            if content := self._read(name):
                return content
        except Unreadable as error:
            line = f", line {error.location.line}" if error.location else ""
            rule, message = "unreadable", f'In "{name}"{line}: {error}'
        self.problems[node.location] = Problem(rule, node.location, message)
        self.unknowns[f'"{name}"'] = None
        return None

    def value(self, node: Node | None, depth: int = 0) -> Any:
        """Returns a value with the references inside it followed. One that fails is empty."""
        require_nesting(depth)
        value = node.value if node else ""
        self._size += ITEM_SIZE + (len(value) if isinstance(value, str) else 0)
        require_size(self._size, EXPANDED_BYTES, "With its files expanded, the front matter")
        if not (node and isinstance(value, dict | list)):
            return value
        members = {each.key: self.value(self.follow(each), depth + 1) for each in node.children()}
        return members if isinstance(value, dict) else list(members.values())

    def _parse(self, name: str) -> Node | None:
        reading = self._reading
        path = Path(os.path.normpath(reading.path.parent / name))
        is_allowed = name.isprintable() and is_inside(reading.files, path, reading.root)
        if not (is_allowed and reading.files.is_file(path)):
            return None
        parse = {".json": parse_json, ".yaml": parse_yaml, ".yml": parse_yaml}.get(path.suffix)
        source = reading.read(path)
        return parse(source) if parse else Node(source, source.text)
