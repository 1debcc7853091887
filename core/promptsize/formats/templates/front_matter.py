"""The YAML above a template."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.text.source import Source
from promptsize.model.findings import Problem
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.yaml_nodes import InvalidYaml, parse_yaml

_OPENING = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)


class FrontMatter(NamedTuple):
    values: Node
    end: int = 0
    problems: Sequence[Problem] = ()


def front_matter(source: Source, if_invalid: str) -> FrontMatter:
    """Comments, such as a licence, may come before it. `if_invalid` ends the warning."""
    opening = _OPENING.match(source.text)
    closing = opening and _CLOSING.search(source.text, opening.end())
    if opening and closing:
        try:
            root = parse_yaml(source, opening.end(), closing.start())
        except InvalidYaml as error:
            place = error.location or source.at(opening.end())
            problem = Problem("invalid-field", place, f"{error} {if_invalid}")
            return FrontMatter(Node(source, None), closing.end(), [problem])
        if isinstance(root.value, dict | None):
            return FrontMatter(root, closing.end())
    elif opening and source.text.startswith("---"):
        raise Unreadable("No --- line closes the front matter.", source.whole.first_line())
    return FrontMatter(Node(source, None))


def node_at(root: Node, path: str) -> Node | None:
    node: Node | None = root
    for key in path.split("."):
        node = node and node.get(key)
    return node


def value_at(root: Node, path: str) -> object:
    node = node_at(root, path)
    return node and node.value


def text_at(root: Node, *paths: str) -> str | None:
    """The first of these dotted paths that leads to a string."""
    return next((v for path in paths if isinstance(v := value_at(root, path), str)), None)
