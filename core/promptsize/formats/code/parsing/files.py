"""Parses a source file."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location, Source
from promptsize.formats.code.parsing.changes import note_functions
from promptsize.formats.code.parsing.language import Language, Walk
from promptsize.formats.code.parsing.literals import string
from promptsize.formats.code.parsing.scopes import Scope
from promptsize.formats.code.parsing.statements import block
from promptsize.formats.code.parsing.terms import Class

_HEAD = 80
_MOST_KEPT = 256


class SourceFile:
    def __init__(self, source: Source, language: Language) -> None:
        self.source = source
        self.language = language
        self._grammar = tree_sitter.Language(language.grammar(source.path))
        self._root = tree_sitter.Parser(self._grammar).parse(self._narrowed()).root_node

    def _narrowed(self) -> bytes:
        """Spells the code with one byte for each character, so that the tree's offsets are ours."""
        text = self.language.prepare(self.source.text).replace("\0", "_")
        return (text if text.isascii() else re.sub(r"[^\0-\x7f]", "_", text)).encode()

    @cached_property
    def scope(self) -> Scope:
        scope = Scope("file", self.source.whole)
        block(self._root, Walk(self.source, self.language, scope))
        note_functions(scope)
        return scope

    def strings(self, shortest: int) -> Iterator[tuple[Location, Iterator[Location]]]:
        """Yields the string literals, each with the code that leads up to it, but no docstrings.

        This is far quicker than reading the code.
        """
        query = _strings_query(self.language, self._grammar)
        for node in tree_sitter.QueryCursor(query).captures(self._root).get("string", []):
            at = Location(self.source, node.start_byte, node.end_byte)
            if at.end - at.start >= shortest and not _is_docstring(node):
                yield at, self._leads(node)

    def _leads(self, node: Node) -> Iterator[Location]:
        """Yields the first words of all that holds a node, which have the names that it gets."""
        while (parent := node.parent) and parent != self._root:
            start = parent.start_byte
            yield Location(self.source, start, min(start + _HEAD, node.start_byte))
            node = parent

    def syntax_error(self) -> tuple[int, Location] | None:
        """Returns the start of the first broken statement, and the place of the error in it."""
        statements = [self._root] if self._root.is_error else self._root.children
        node: Node | None = next((each for each in statements if each.has_error), None)
        if node is None:
            return None
        start = node.start_byte
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return start, Location(self.source, node.start_byte, node.end_byte).first_line()


def _is_docstring(string: Node) -> bool:
    holder = string.parent
    if not holder or holder.type != "expression_statement":
        return False
    # An arm of Java's `switch` is a statement too, and has a value.
    return bool(holder.parent and holder.parent.type in ("module", "block"))


def parsed(source: Source, language: Language) -> SourceFile:
    """Parses a file, unless its text is the same as when it was last parsed."""
    # Functions are read when first needed, so two threads can't share a file.
    latest = _latest(source.path, language, threading.get_ident())
    if not latest or latest[0].source.text != source.text:
        latest[:] = [SourceFile(source, language)]
    return latest[0]


@lru_cache(maxsize=_MOST_KEPT)
def _latest(path: Path, language: Language, thread: int) -> list[SourceFile]:
    """Makes the place for one version of a file, so that typing in it keeps no others."""
    return []


@cache
def _strings_query(language: Language, grammar: tree_sitter.Language) -> tree_sitter.Query:
    kinds = " ".join(f"({kind})" for kind, each in language.handlers.items() if each is string)
    return tree_sitter.Query(grammar, f"[{kinds}] @string")


def scopes_in(scope: Scope, is_wanted: Callable[[Location], bool]) -> Iterator[Scope]:
    """Yields a scope and those inside it, without reading the functions that aren't wanted."""
    yield scope
    for each in scope.inner:
        if isinstance(each, Class):
            yield from scopes_in(each.scope, is_wanted)
        elif is_wanted(each.at):
            yield from scopes_in(each.body(), is_wanted)
