"""What we need to know about a programming language, and the walk that applies it to a tree."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from promptsize.base.files import StrPath
from promptsize.base.guards import require_nesting
from promptsize.base.text.source import Location, Source
from promptsize.formats.code.parsing.scopes import Definition, Scope
from promptsize.formats.code.parsing.terms import Opaque, Term, Textless
from promptsize.model.reading import Reading

Handler = Callable[[Node, "Walk"], Term]


class Quotes(NamedTuple):
    """One way to write a string."""

    opening: str
    """A pattern for its prefix and its opening quotes."""
    escapes: str = ""
    interpolates: bool = False
    margin: str = ""
    """If it drops the indentation of its lines: a pattern for the white space that goes too."""


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    grammar: Callable[[Path], object]
    handlers: Mapping[str, Handler]
    """What each of the grammar's kinds of node means."""
    quotes: Sequence[Quotes]
    imports: Callable[[str], Iterable[tuple[str, str, str]]]
    """Reads an import as the names that it binds (`*` for all), each with module and member."""
    modules: Callable[[str, Path, Reading], Iterable[StrPath]]
    """Lists the files that may hold a module, as a file at that path spells it."""
    library: frozenset[str]
    """Built-ins and standard modules, which give what was in their arguments or in the world."""
    neighbours: Callable[[str, Path, Reading], Iterable[Path]] = lambda *_: ()
    """Lists the files that may define a name which needs no import."""
    prepare: Callable[[str], str] = str
    """Respells the code for the parser, keeping each offset."""
    module_separator: str = "/"
    formats_with_percent: bool = False
    has_implicit_self: bool = False
    """A method can name its class's members without `self`."""
    returns_errors: bool = False
    """Of a call's several results, only the first is its value."""
    ends_in_value: bool = False
    """The last expression of a block is its value."""


def handlers(kinds: Mapping[Handler, str]) -> dict[str, Handler]:
    return {kind: handler for handler, listed in kinds.items() for kind in listed.split()}


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


class Walk(NamedTuple):
    """Where in a file a node is being read."""

    source: Source
    language: Language
    scope: Scope
    prefix: str = ""
    """The dotted names of the classes, functions and calls around, ending in a dot."""
    path: tuple[str, ...] = ()
    """The name that the node is given, in the steps by which it can be selected."""
    callee: str = ""
    """The function that the node is an argument of."""

    def term(self, node: Node) -> Term:
        """Reads a node that doesn't share the name of the node around it."""
        walk = self._replace(path=()) if self.path else self
        return self.language.handlers.get(node.type, opaque)(node, walk)

    def same(self, node: Node) -> Term:
        return self.language.handlers.get(node.type, opaque)(node, self)

    def define(self, node: Node, path: tuple[str, ...], holder: Node) -> Definition:
        """Reads a node under a name, which `holder` gives it."""
        require_nesting(len(path) + self.prefix.count("."))
        definition = Definition(path, self.at(holder), Term(self.at(node)), "label")
        self.scope.definitions.append(definition)
        definition.term = self._replace(path=path).same(node)
        return definition

    def below(self, name: str) -> tuple[str, ...]:
        return (*self.path, name) if self.path else (self.prefix + name,)

    def at(self, node: Node) -> Location:
        return Location(self.source, node.start_byte, node.end_byte)

    def text(self, node: Node | None) -> str:
        """Returns the start of a node's text, which is enough for a name or an operator."""
        if node is None:
            return ""
        return self.source.text[node.start_byte : min(node.end_byte, node.start_byte + 200)]


def opaque(node: Node, walk: Walk) -> Term:
    inside = operands(node)
    if not inside:
        return Textless(walk.at(node))
    return Opaque(walk.at(node), [walk.term(each) for each in inside])


def field(node: Node, *names: str) -> Node | None:
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


def operands(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]


def last_word(text: str) -> str:
    """Reduces a type such as `*a.Builder<T>` to its name."""
    words = re.findall(r"\w+", re.split(r"(?<=\w)[<\[(]", text)[0])
    return words[-1] if words else ""
