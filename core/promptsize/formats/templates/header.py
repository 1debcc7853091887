"""The settings in the front matter above a template."""

from promptsize.base.text.source import Source
from promptsize.model.findings import Problem
from promptsize.syntax.front_matter import parse_front_matter
from promptsize.syntax.json_nodes import Node


def read_header(source: Source, if_invalid: str) -> tuple[Node, int, list[Problem]]:
    """Returns its values, where it ends, and any warning, which `if_invalid` concludes."""
    values, end, failure = parse_front_matter(source)
    if failure is None:
        return values, end, []
    place = failure.location or source.at(0)
    return values, end, [Problem("invalid-field", place, f"{failure} {if_invalid}")]
