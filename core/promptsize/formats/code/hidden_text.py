"""Tells an expression that stands for the program's own text from one for a run-time value."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from tree_sitter import Node

from promptsize.formats.code.bindings import contents_of, parameters_of
from promptsize.formats.code.language import Language, field, operands

# Whatever these give was in their arguments, or differs from one run to the next.
_BUILT_INS = {
    *("str", "repr", "int", "float", "bool", "len", "round", "sum", "min", "max", "abs", "chr"),
    *("list", "tuple", "set", "dict", "sorted", "reversed", "enumerate", "zip", "range", "map"),
    *("type", "getattr", "isinstance", "input", "next", "iter", "filter", "any", "all"),
    *("String", "Number", "Boolean", "Array", "Object", "Date", "Intl", "Math", "JSON"),
    *("Set", "Map", "fetch", "parseInt"),
}
_LIBRARY_NAMES = {
    *("json", "yaml", "re", "textwrap", "math", "random", "uuid", "datetime", "date", "time"),
    *("timezone", "os", "sys", "platform", "Path", "path", "process", "dedent", "cleandoc", "cast"),
    *("SystemMessage", "HumanMessage", "AIMessage", "MessagesPlaceholder", "z"),
}
_RUN_TIME = _BUILT_INS | _LIBRARY_NAMES
_SELVES = ("self", "cls", "this")
_FILE_READS = ("read_text", "readFileSync", "readFile")


class _Scope(NamedTuple):
    node: Node
    inner: list[Node]
    holds_text_from: dict[str, float]
    """For each name that it binds, the offset from which it may give the program's own text."""


class HiddenText:
    def __init__(self, root: Node, text: str, language: Language) -> None:
        self._root = root
        self._text = text
        self._language = language
        self._scopes: dict[int, _Scope] = {}

    def is_in(self, expression: Node) -> bool:
        """Tells whether an expression calls the program's code or names one of its constants.

        Either may come through any number of variables.
        """
        language, waiting = self._language, [expression]
        while waiting:
            node = waiting.pop()
            if node.type in language.names:
                if self._holds_text(node):
                    return True
            elif node.type in language.calls and self._calls_own_code(node):
                return True
            elif member := field(node, *language.member_names):
                owner = field(node, "object") or member
                if self._spelling(member).isupper() and self._spelling(owner) in _SELVES:
                    return True
                waiting.append(owner)
            else:
                waiting += self._sent_operands(node)
        return False

    def is_given_by(self, value: Node) -> bool:
        """Tells whether a value gives the program's own text, be it hidden or written out."""
        return self._is_text(value) or self.is_in(value)

    def is_in_function(self, node: Node) -> bool:
        return any(self._is_function(each.node) for each in self._scopes_around(node))

    def _sent_operands(self, node: Node) -> list[Node]:
        language, found = self._language, operands(node)
        if node.type in language.textless:
            return []
        if node.type in language.labels:
            return found[-1:]
        if node.type in language.conditionals:
            # The condition picks a text, and is not sent itself.
            return [each for at, each in enumerate(found) if at != language.condition_index]
        return found

    def _calls_own_code(self, call: Node) -> bool:
        function = field(call, "function", "constructor") or call
        if method := field(function, *self._language.member_names):
            owner = self._spelling(field(function, "object") or method)
            return owner in _SELVES or self._spelling(method) in _FILE_READS
        return function.type in self._language.names and self._spelling(function) not in _RUN_TIME

    def _holds_text(self, use: Node) -> bool:
        name = self._spelling(use)
        innermost, *outer = reversed(list(self._scopes_around(use)))
        if name in innermost.holds_text_from:
            return innermost.holds_text_from[name] <= use.start_byte
        for scope in outer:
            # A class's names aren't visible in its methods.
            is_visible = scope.node == self._root or self._is_function(scope.node)
            if is_visible and name in scope.holds_text_from:
                return scope.holds_text_from[name] < inf
        return name.isupper() and len(name) > 1 and name not in _RUN_TIME

    def _is_function(self, scope: Node) -> bool:
        return scope.type in self._language.lambdas or parameters_of(scope) is not None

    def _scopes_around(self, node: Node) -> Iterator[_Scope]:
        """Yields the scopes that hold a node, from the module inwards."""
        scope = self._scope(self._root)
        while True:
            yield scope
            index = bisect_right(scope.inner, node.start_byte, key=lambda each: each.start_byte) - 1
            if index < 0 or scope.inner[index].end_byte < node.end_byte:
                return
            scope = self._scope(scope.inner[index])

    def _scope(self, node: Node) -> _Scope:
        if node.id not in self._scopes:
            bindings, inner = contents_of(node, self._language)
            # It is stored first, since each value is judged by the bindings before it.
            starts: dict[str, float] = {}
            self._scopes[node.id] = _Scope(node, inner, starts)
            for target, value in bindings:
                name = self._spelling(target)
                if starts.get(name, inf) == inf:
                    starts[name] = self._start_of_text(name, value)
        return self._scopes[node.id]

    def _start_of_text(self, name: str, value: Node | None) -> float:
        if value is None:
            return inf
        if value.type in self._language.imports:
            return inf if name in _LIBRARY_NAMES else 0
        if value.type in self._language.scopes:
            return 0
        return value.end_byte if self.is_given_by(value) else inf

    def _is_text(self, value: Node) -> bool:
        """Tells whether a value is written as strings, alone or in a collection."""
        language, waiting = self._language, [value]
        while waiting:
            node = waiting.pop()
            if node.type in language.strings:
                # A separator is no text to speak of.
                if any(map(str.isalpha, re.sub(r"^\w+|\\.", "", self._spelling(node)))):
                    return True
            elif node.type in language.calls:
                waiting += [each for each in operands(node) if each != field(node, "arguments")]
            elif "subscript" not in node.type:
                waiting += self._sent_operands(node)
        return False

    def _spelling(self, node: Node) -> str:
        return self._text[node.start_byte : min(node.end_byte, node.start_byte + 200)]
