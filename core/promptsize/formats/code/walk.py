"""Finds the named strings of a Python, TypeScript or JavaScript file."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Language, Node, Parser

from promptsize.base.errors import Unreadable
from promptsize.base.guards import NESTING, require_nesting
from promptsize.base.text.source import Location, Source
from promptsize.base.text.spans import Span
from promptsize.formats.code.expressions import (
    CALLS,
    LISTS,
    WRAPPERS,
    Expressions,
    Value,
    field,
    operands,
)
from promptsize.formats.code.strings import Found, String, matcher, selected_prompts
from promptsize.formats.templates.holes import Hole, Text
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.quoting import Literal

_APPENDS = ("augmented_assignment", "augmented_assignment_expression")
_ASSIGNMENTS = (
    *("assignment", "assignment_expression", "variable_declarator", "public_field_definition"),
    *_APPENDS,
)
_LABELS = ("keyword_argument", "default_parameter", "typed_default_parameter", "enum_assignment")
_SCOPES = (
    *("function_definition", "function_declaration", "method_definition"),
    *("class_definition", "class_declaration"),
)
_LAMBDAS = ("arrow_function", "function_expression", "lambda")
_MESSAGE_LISTS = ("from_messages", "fromMessages")
_Path = tuple[str, ...]
_Visit = tuple[Node, str, _Path, Node]
"""An expression, its scope, the name that it is given, and what gives it that name."""


def code_prompts(format: str, grammar: object, reading: Reading) -> list[Prompt]:
    source = reading.source
    # With one byte for each character, the tree's offsets are ours.
    narrow = re.sub(r"[^\x01-\x7f]", "_", source.text).encode()
    root = Parser(Language(grammar)).parse(narrow).root_node
    if reading.settings.select:
        _require_sound(root, reading)
    walk = _Walk(source, Expressions(source.text, is_python=format == "python"))
    try:
        return selected_prompts(format, reading, walk.strings(root))
    except RecursionError:
        require_nesting(NESTING + 1)
        raise


def _require_sound(root: Node, reading: Reading) -> None:
    """Syntax that is newer than the grammar matters only where it may hide a prompt."""
    matches = matcher(*(each.rpartition(".")[2] for each in reading.settings.select))
    statements = [root] if root.is_error else root.children
    broken = next((each for each in statements if each.has_error), None)
    if broken and any(map(matches, re.findall(r"\w+", reading.source.text[broken.start_byte :]))):
        while inner := next((child for child in broken.children if child.has_error), None):
            broken = inner
        location = Location(reading.source, broken.start_byte, broken.end_byte).first_line()
        raise Unreadable("The code has a syntax error here, which may hide a prompt.", location)


def _unpacked(assignment: Node) -> list[tuple[Node, Node]]:
    """Each name with its value, in `A, B = "a", "b"`."""
    names, values = field(assignment, "left"), field(assignment, "right")
    if names and values and names.type == "pattern_list" and values.type == "expression_list":
        return list(zip(operands(names), operands(values), strict=False))
    return []


class _Walk:
    def __init__(self, source: Source, expressions: Expressions) -> None:
        self._source = source
        self._expressions = expressions

    def strings(self, root: Node) -> Iterator[Found]:
        waiting: list[_Visit] = [(root, "", (), root)]
        while waiting:
            node, scope, path, holder = waiting.pop()
            require_nesting(len(path) + scope.count("."))
            self._expressions.scope = scope
            value = self._expressions.value(node) if path else None
            if holder.type in _ASSIGNMENTS and len(path) == 1:
                self._remember(path[0], value, appends=holder.type in _APPENDS)
            if value:
                yield Found(path, partial(self._read, value, node, holder), holder.type in _APPENDS)
            else:
                waiting += reversed(list(self._inside(node, scope, path, holder)))

    def _inside(self, node: Node, scope: str, path: _Path, holder: Node) -> Iterator[_Visit]:
        kind, text = node.type, self._expressions.text
        if kind == "assignment" and (pairs := _unpacked(node)):
            yield from ((value, scope, (scope + text(name),), node) for name, value in pairs)
        elif kind in (*_ASSIGNMENTS, *_LABELS, "pair"):
            name = text(field(node, "left", "name", "key"))[:200].strip("\"'")
            name = re.sub(r"^(?:self|this)\.|[\"'\]]", "", name).replace("[", ".")
            if value := field(node, "right", "value"):
                yield value, scope, (*path, name) if path else (scope + name,), node
        elif kind == "return_statement" and scope:
            yield from ((each, scope, (scope[:-1],), node) for each in operands(node))
        elif kind == "export_statement" and (value := field(node, "value")):
            yield value, scope, ("default",), node
        elif kind in CALLS and path and self._expressions.callee(node)[1] in _MESSAGE_LISTS:
            listed = field(node, "arguments") or node
            yield from ((each, scope, path, holder) for each in operands(listed)[:1])
        elif kind in LISTS and path:
            for index, each in enumerate(operands(node)):
                yield each, scope, (*path, str(index)), each
        elif kind in ("dictionary", "object", *WRAPPERS):
            yield from ((each, scope, path, holder) for each in operands(node))
        else:
            if kind in _SCOPES:
                scope += f"{text(field(node, 'name'))}."
            elif kind in (*_LAMBDAS, *CALLS) and path:
                scope = f"{'.'.join(path)}."
            for each in operands(node):
                is_result = kind in _LAMBDAS and each == field(node, "body")
                yield each, scope, path if is_result else (), holder if is_result else each

    def _remember(self, name: str, value: Value | None, *, appends: bool) -> None:
        constants = self._expressions.constants
        earlier = constants.pop(name, None)
        if value:
            constants[name] = self._expressions.with_holes(value)
        if value and appends and earlier:
            halves = [Hole(0, 0, "", [each]) for each in (earlier, constants[name])]
            constants[name] = Text("", halves)

    def _read(self, value: Value, node: Node, holder: Node) -> String:
        spans = value.spans or [Span("", node.end_byte, node.end_byte)]
        passage = Literal(self._source, spans, value.strings)
        location = Location(self._source, holder.start_byte, holder.end_byte)
        return String(location, passage, self._expressions.with_holes(value).holes, value.language)
