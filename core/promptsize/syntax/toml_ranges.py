"""Where each key and value of a TOML text stands, which tomlkit doesn't say."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from promptsize.base.guards import NESTING
from promptsize.base.text.source import Location, Source
from promptsize.syntax.key_path import KeyPath

_KEYS = ("bare_key", "quoted_key", "dotted_key")


class TomlEntry(NamedTuple):
    path: KeyPath
    key: Location
    """Where the key stands. An item of an array has none, so this is the item again."""
    value: Location
    """Where the value stands. A table runs from its header to its last line."""
    implied: tuple[tuple[KeyPath, Location], ...] = ()
    """The tables that a dotted key passes through."""


def toml_entries(source: Source) -> list[TomlEntry]:
    """Lists the entries in the text's order. Broken TOML gives those that can still be made out."""
    return list(_Walk(source).document())


class _Walk:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._characters: dict[int, int] = {}
        if not source.text.isascii():
            sizes = (len(character.encode()) for character in source.text)
            self._characters = {byte: at for at, byte in enumerate(accumulate(sizes, initial=0))}

    def document(self) -> Iterator[TomlEntry]:
        tree = Parser(Language(tree_sitter_toml.language())).parse(self._source.text.encode())
        arrays: Counter[KeyPath] = Counter()
        for node in tree.root_node.named_children:
            if node.type not in ("table", "table_array_element"):
                yield from self._pairs([node], ())
                continue
            header, *pairs = node.named_children
            path: KeyPath = ()
            implied = []
            for name, key in (steps := list(self._steps(header))):
                path += (name,)
                implied.append((path, key))
                if key == steps[-1][1] and node.type != "table":
                    arrays[path] += 1
                if arrays[path]:
                    path += (arrays[path] - 1,)
            if steps:
                yield TomlEntry(path, steps[-1][1], self._locate(node), tuple(implied))
                yield from self._pairs(pairs, path)

    def _pairs(self, nodes: list[Node], table: KeyPath) -> Iterator[TomlEntry]:
        for node in nodes:
            if node.type == "ERROR":
                yield from self._pairs(node.named_children, table)
            elif node.type == "pair" and len(node.named_children) > 1:
                key, value = node.named_children[:2]
                steps = list(self._steps(key))
                names = [name for name, _ in steps]
                places = [((*table, *names[: n + 1]), step[1]) for n, step in enumerate(steps)]
                if places:
                    entry, *inner = self._value(value, *places[-1])
                    yield from (entry._replace(implied=tuple(places[:-1])), *inner)

    def _value(self, node: Node, path: KeyPath, key: Location) -> Iterator[TomlEntry]:
        yield TomlEntry(path, key, self._locate(node))
        if len(path) > NESTING:
            return
        if node.type == "inline_table":
            yield from self._pairs(node.named_children, path)
        elif node.type == "array":
            items = (item for item in node.named_children if item.type != "comment")
            for index, item in enumerate(items):
                yield from self._value(item, (*path, index), self._locate(item))

    def _steps(self, key: Node) -> Iterator[tuple[str, Location]]:
        waiting = [key]
        while waiting:
            node = waiting.pop()
            if node.type == "dotted_key":
                waiting += reversed(node.named_children)
            elif node.type in _KEYS:
                location = self._locate(node)
                yield _unquote(location.text), location

    def _locate(self, node: Node) -> Location:
        start, end = (self._characters.get(byte, byte) for byte in node.byte_range)
        return Location(self._source, start, end)


def _unquote(key: str) -> str:
    try:
        return next(iter(tomllib.loads(f"{key} = 0")))
    except tomllib.TOMLDecodeError:
        return key
