"""Works out the text of an expression, without running anything."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Range
from promptsize.base.text.source import Location, Source
from promptsize.base.text.spans import Span, strip_end, strip_start, text_of
from promptsize.formats.code.hidden_text import HiddenText
from promptsize.formats.code.language import Language, field, operands
from promptsize.formats.templates.holes import Hole, HoledString
from promptsize.syntax.quoting import Quoted, QuotedText, Quoting, decoded, dedented

_STRIPS = {
    **dict.fromkeys(("strip", "trim"), (strip_start, strip_end)),
    **dict.fromkeys(("lstrip", "trimStart"), (strip_start,)),
    **dict.fromkeys(("rstrip", "trimEnd"), (strip_end,)),
}
_DEDENTS = ("dedent", "cleandoc", "outdent", "stripIndent")
_TEMPLATE_MAKERS = ("from_template", "fromTemplate", "PromptTemplate")
_TEXT_WRAPPERS = ("str", "Template", "SystemMessage", "HumanMessage", "AIMessage")


class Value(NamedTuple):
    spans: Sequence[Span]
    """The pieces of its text. A span with a variable is an interpolation."""
    strings: Sequence[Quoted] = ()
    """The string literals that its text stands in. With none, it can't be edited."""
    language: str | None = None
    fields: Sequence[tuple[str, Node]] = ()
    """The fields that `format` fills, each with its argument."""


class Expressions:
    def __init__(self, source: Source, language: Language, root: Node) -> None:
        self.language = language
        self._source = source
        self._text = source.text
        self.constants: dict[str, HoledString | None] = {}
        """The text of each name that is assigned, or None where it isn't known."""
        self.scope = ""
        """The dotted names of the classes and functions around, ending in a dot."""
        self.arguments: set[int] = set()
        """Where the holes start that stand for values which go anywhere in their string."""
        self._options: dict[int, Sequence[HoledString]] = {}
        self._hidden_text = HiddenText(root, source.text, language)
        self._hiding_text: set[Range] = set()

    def text(self, node: Node | None) -> str:
        return self._text[node.start_byte : node.end_byte] if node else ""

    def callee(self, call: Node) -> tuple[Node | None, str]:
        """Returns the owner of the function called, if it is a method, and the function's name."""
        function = field(call, "function", "constructor")
        if function and (member := field(function, *self.language.member_names)):
            return field(function, "object"), self.text(member)
        return None, self.text(function)[:100]

    def passage(self, value: Value) -> Passage:
        return QuotedText(self._source, value.spans, value.strings)

    def joined(self, first: HoledString, second: HoledString) -> HoledString:
        """Returns what a name holds after `second` is appended to it."""
        holes = [Hole(0, 0, "", [each]) for each in (first, second)]
        return HoledString(Passage(self._source.at(second.passage.location.start)), holes)

    def with_holes(self, value: Value) -> HoledString:
        holes, offset = [], 0
        for text, start, end, _, expression, *_ in value.spans:
            if expression:
                options = self._options.get(start, ())
                hides_text = (start, end) in self._hiding_text
                holes.append(Hole(offset, offset + len(text), expression, options, hides_text))
            offset += len(text)
        return HoledString(self.passage(value), holes)

    def embedded(self, value: Value) -> HoledString:
        """Returns a value as it goes into another string, where its fields aren't filled."""
        return self.with_holes(self._with_arguments(value, value.fields))

    def hidden_fields(self, value: Value) -> list[tuple[str, Location]]:
        """Returns the fields that are filled with the program's own text, and their places."""
        return [
            (name, Location(self._source, *argument.byte_range))
            for name, argument in value.fields
            if self._hidden_text.is_in(argument)
        ]

    def computed(self, node: Node, *, is_assigned: bool) -> Value:
        """Returns one hole for a named value of which no text is known."""
        # Outside a function there are no parameters, so the program itself supplies the value.
        is_fixed = is_assigned and not self._hidden_text.is_in_function(node)
        if is_fixed or self._hidden_text.is_given_by(node):
            self._hiding_text.add(node.byte_range)
        return self.unknown(node)

    def unknown(self, node: Node) -> Value:
        """Returns a value that is one hole, for an expression whose text isn't known."""
        return Value([self._hole(node, self.text(node))])

    def value(self, node: Node | None) -> Value | None:
        """Returns the expression's value, or None unless some of it is known to be text."""
        if node is None:
            return None
        language = self.language
        if node.type in language.strings:
            return self._string(node)
        if node.type in language.wrappers:
            return self.value(next(iter(operands(node)), None))
        if node.type in language.adjacent_strings:
            return self._concatenated(operands(node))
        if node.type in language.sums and self.text(field(node, "operator")) == "+":
            return self._concatenated(self._terms(node))
        if node.type in language.sums and self.text(field(node, "operator")) == "%":
            return self._altered(field(node, "left"), "% ", field(node, "right"))
        if node.type in language.calls:
            return self._call(node)
        if node.type in language.conditionals and len(parts := operands(node)) == 3:
            return self._choice(node, parts.pop(language.condition_index), parts)
        if (
            self.text(field(node, "operator")) in language.fallback_operators
            and len(parts := operands(node)) == 2
        ):
            return self._choice(node, parts[0], parts)
        constant = self._constant(self.text(node)) if node.type in language.names else None
        return constant and Value([self._hole(node, self.text(node), [constant])])

    def _constant(self, name: str) -> HoledString | None:
        steps = self.scope.split(".")
        names = (".".join([*steps[:depth], name]) for depth in reversed(range(len(steps))))
        return next((self.constants[each] for each in names if each in self.constants), None)

    def _string(self, node: Node, *, raw: bool = False) -> Value | None:
        first, last = node.children[0], node.children[-1]
        quote = self.text(first).lstrip("bBfFrRtTuU")
        prefix = self.text(first).removesuffix(quote).lower()
        if "b" in prefix or not quote:
            return None
        raw = raw or "r" in prefix
        interpolates = "f" in prefix or "t" in prefix or quote == "`"
        escapes = self.language.escapes(raw, interpolates)
        spans: list[Span] = []
        done = first.end_byte
        for child in node.named_children:
            if child.type in self.language.interpolations:
                spans += decoded(self._text, done, child.start_byte, escapes)
                spans.append(self._interpolation(child))
                done = child.end_byte
        spans += decoded(self._text, done, last.start_byte, escapes)
        places = first.start_byte, first.end_byte, last.start_byte, last.end_byte
        return Value(spans, [Quoted(Quoting(quote, raw, interpolates), *places)])

    def _interpolation(self, node: Node) -> Span:
        inner = next(iter(operands(node)), None)
        value = self.value(inner)
        return self._hole(node, self.text(inner), [self.embedded(value)] if value else [])

    def _hole(self, node: Node, expression: str, options: Sequence[HoledString] = ()) -> Span:
        expression = " ".join(expression[:200].split()) or "?"
        expression = expression if len(expression) <= 60 else f"{expression[:59]}…"
        self._options[node.start_byte] = options
        if not options and self._hidden_text.is_in(node):
            self._hiding_text.add((node.start_byte, node.end_byte))
        return Span(f"{{{expression}}}", node.start_byte, node.end_byte, variable=expression)

    def _terms(self, node: Node) -> list[Node]:
        """Flattens a sum without recursion, since a long one is a deep tree."""
        terms = []
        while node.type in self.language.sums and self.text(field(node, "operator")) == "+":
            node, *_, right = operands(node)
            terms.append(right)
        return [node, *reversed(terms)]

    def _concatenated(self, nodes: Sequence[Node], separator: str = "") -> Value | None:
        values = list(map(self.value, nodes))
        spans: list[Span] = []
        for node, value in zip(nodes, values, strict=True):
            own = value.spans if value else [self._hole(node, self.text(node))]
            if separator and spans and own:
                spans.append(Span(separator, spans[-1].end, own[0].start))
            spans += own
        known = [value for value in values if value]
        strings = [string for value in known for string in value.strings]
        language = next((value.language for value in known if value.language), None)
        fields = [each for value in known for each in value.fields]
        return Value(spans, strings, language, fields) if known else None

    def _choice(self, node: Node, condition: Node, parts: Sequence[Node]) -> Value | None:
        values = list(map(self.value, parts))
        if not any(values):
            return None
        options = [
            self.embedded(value or self.unknown(part))
            for part, value in zip(parts, values, strict=True)
        ]
        return Value([self._hole(node, self.text(condition), options)])

    def _call(self, node: Node) -> Value | None:
        owner, name = self.callee(node)
        listed = field(node, "arguments")
        if listed and listed.type in self.language.strings:
            value = self._string(listed, raw=name == "raw")
            return self._dedented(value, name) if name in _DEDENTS else value
        first, second, *_ = *self._arguments(listed), None, None
        if name in ("get", "getenv") and listed and (default := self.value(second)):
            key = self.text(first).strip("\"'")
            unset = HoledString(Passage(self._source.at(node.start_byte)), [Hole(0, 0, key)])
            options = [unset, self.with_holes(default)]
            return Value([self._hole(node, key, options)])
        if name in _DEDENTS:
            return self._dedented(self.value(first), name)
        if name == "join":
            if self.language.separator_joins:
                return self._join_call(items=first, separator=owner)
            return self._join_call(items=owner, separator=first)
        if name in _TEXT_WRAPPERS:
            return self.value(first)
        if name == "format":
            return self._formatted(self.value(owner), operands(listed) if listed else [])
        if name in _TEMPLATE_MAKERS:
            value = self.value(first)
            return value and value._replace(language="format")
        if name in ("replace", "replaceAll"):
            return self._altered(owner, name, listed)
        if name in _STRIPS and (value := self.value(owner)):
            argument = self.value(first)
            for strip in _STRIPS[name]:
                characters = text_of(argument.spans) if argument else None
                value = value._replace(spans=strip(value.spans, characters))
            return value
        return None

    def _altered(self, text: Node | None, operation: str, values: Node | None) -> Value | None:
        """Returns the text as it stands, and an unknown for what the operation puts into it."""
        if not values or not (value := self.value(text)):
            return None
        return self._with_arguments(value, [(operation + self.text(values), values)])

    def _arguments(self, listed: Node | None) -> Iterator[Node | None]:
        for each in operands(listed) if listed else ():
            if each.type not in self.language.keyword_arguments:
                yield each
            elif self.text(field(each, "name")) in ("template", "content", "text"):
                yield field(each, "value")

    def _formatted(self, value: Value | None, arguments: Sequence[Node]) -> Value | None:
        if not value:
            return None
        fields, spread = [], []
        for position, each in enumerate(arguments):
            if each.type in self.language.keyword_arguments:
                fields.append((self.text(field(each, "name")), each))
            elif each.type not in self.language.spreads:
                fields.append((str(position), each))
            elif self._hidden_text.is_in(each):
                spread.append((self.text(each), each))
        if not value.strings:
            # The fields are in a constant, whose text is copied as it stands.
            fields, spread = [], fields + spread
        return self._with_arguments(value, spread)._replace(language="str.format", fields=fields)

    def _with_arguments(self, value: Value, arguments: Sequence[tuple[str, Node]]) -> Value:
        """Adds a hole for each argument that goes somewhere in the text."""
        if not arguments:
            return value
        self.arguments.update(node.start_byte for _, node in arguments)
        holes = [self._hole(node, name) for name, node in arguments]
        return value._replace(spans=sorted([*value.spans, *holes], key=lambda span: span.start))

    def _dedented(self, value: Value | None, name: str) -> Value | None:
        if not value or not value.strings:
            return value
        is_textwrap = name in self.language.margin_only_dedents
        spans, indent = dedented(value.spans, skip_first=not is_textwrap)
        if not is_textwrap:
            spans = strip_end(strip_start(spans, "\n"), "\n")
        strings = [s._replace(quoting=s.quoting._replace(indent=indent)) for s in value.strings]
        return value._replace(spans=spans, strings=strings)

    def _join_call(self, items: Node | None, separator: Node | None) -> Value | None:
        between = self.value(separator)
        if not items or items.type not in self.language.lists or not between or not between.strings:
            return None
        return self._concatenated(operands(items), text_of(between.spans))
