"""What we need to know about a programming language to find its strings."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

NodeTypes = tuple[str, ...]


class Language(NamedTuple):
    """A programming language, described mostly by its grammar's names for kinds of node."""

    name: str
    grammar: Callable[[Path], object]
    escapes: Callable[[bool, bool], re.Pattern[str] | None]
    """Gives what counts as an escape, by whether the string is raw and whether it interpolates."""

    strings: NodeTypes
    interpolations: NodeTypes
    sums: NodeTypes
    conditionals: NodeTypes
    condition_index: int
    """Which of a conditional's three operands is the condition."""
    fallback_operators: tuple[str, ...]
    wrappers: NodeTypes
    """These leave the value of their first operand as it is."""
    lists: NodeTypes
    mappings: NodeTypes
    calls: NodeTypes
    names: NodeTypes
    member_names: NodeTypes
    """The fields of a member access that hold the member's name."""

    assignments: NodeTypes
    appends: NodeTypes
    labels: NodeTypes
    """These name a value without assigning it, as a key or a keyword argument does."""
    scopes: NodeTypes
    lambdas: NodeTypes
    returns: NodeTypes
    imports: NodeTypes
    loops: NodeTypes
    """These bind the names on their left to the items on their right."""
    spreads: NodeTypes
    textless: NodeTypes
    """These never give text, whatever names they hold."""

    adjacent_strings: NodeTypes = ()
    keyword_arguments: NodeTypes = ()
    aliases: NodeTypes = ()
    """These bind a name to their first operand, as `with … as` does."""
    name_patterns: NodeTypes = ()
    """These bind a name, and aren't among `names`."""
    blocks: NodeTypes = ()
    """The bodies of lambdas that hold statements."""
    default_exports: NodeTypes = ()
    sequences: NodeTypes = ()
    """Both sides of an assignment of several names at once."""
    margin_only_dedents: tuple[str, ...] = ()
    """The functions that dedent and leave the first line and the ends as any other."""
    separator_joins: bool = False
    """`join` is a method of the separator, and not of the list."""


def field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def operands(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]
