"""One source file's definitions, and the value of each."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location, Source
from promptsize.formats.code.composition import Candidate, Composition
from promptsize.formats.code.following import editing
from promptsize.formats.code.following.branches import texts_to_weigh
from promptsize.formats.code.following.evaluator import Evaluator
from promptsize.formats.code.following.inspecting import hides_text, reachable
from promptsize.formats.code.following.lookup import Files
from promptsize.formats.code.following.values import (
    Closure,
    Instance,
    Later,
    Module,
    Series,
    Table,
    Text,
    Unknown,
    Value,
)
from promptsize.formats.code.parsing.files import SourceFile, parsed, scopes_in
from promptsize.formats.code.parsing.scopes import Definition, Scope
from promptsize.formats.code.parsing.terms import Class, Function
from promptsize.formats.code.parts import PromptMaker
from promptsize.formats.code.searching import AnyOf
from promptsize.formats.code.signatures import is_signature, signature_texts
from promptsize.formats.templates.placeholders import FIELDS
from promptsize.model.reading import Reading

_FORMATTED = AnyOf(
    r"\b(?P<name>\w++)\.format\w*\(",
    r"\b(?P<name>\w++) % ",
    *(
        rf"\b{function}\(\s*(?:\w+\.)*(?P<name>\w+)"
        for function in ("[Ff]ormat", "Sprintf", "from_?[Tt]emplate")
    ),
)


class Program:
    def __init__(self, file: SourceFile, format: str, reading: Reading) -> None:
        self.file = file
        self.reading = reading
        self.evaluator = Evaluator(Files(file, reading), len(reading.data))
        self.maker = PromptMaker(format, reading)
        self._format = format
        self.count = cache(self.maker.renderer.tokenizer.count)

    def beside(self, source: Source) -> "Program":
        """Returns another file of the same program."""
        return Program(parsed(source, self.file.language), self._format, self.reading)

    def definitions(self, is_wanted: Callable[[Location], bool]) -> list[tuple[Definition, Scope]]:
        """Lists the definitions in order, but for those inside functions that aren't wanted."""
        scopes = scopes_in(self.file.scope, is_wanted)
        found = [(each, scope) for scope in scopes for each in scope.definitions]
        return sorted(found, key=lambda pair: (pair[0].at.start, -pair[0].at.end))

    def value(self, definition: Definition, scope: Scope) -> Value:
        """Returns a definition's value, with what its functions give in place of them."""
        value = self.evaluator.value(definition.term, self.evaluator.top)
        if isinstance(definition.term, Class) and is_signature(definition.term):
            return signature_texts(self.evaluator, definition.term)
        if isinstance(definition.term, Class):
            return Table(value.at, dict(self._attributes(definition.term)))
        # Outside a function there are no parameters, so the program itself supplies the value.
        is_fixed = definition.kind == "variable" and scope.kind != "function"
        if is_fixed and isinstance(value, Unknown | Module):
            return Unknown(value.at, stands_for_text=True, ingredients=Later(lambda: value.inside))
        return self._with_fields(definition, self._called(value))

    def candidate(self, name: str, at: Location, value: Value) -> Candidate:
        self.maker.renderer.tokenizer.prepare(texts_to_weigh(value))
        return Candidate(name, at, Composition(value, self.maker.renderer.variables, self.count))

    def sketch(self, value: Value) -> Composition:
        """Composes a value by the length of its branches, so that a mere guess counts nothing."""
        return Composition(value, self.maker.renderer.variables, _rough_count)

    def _called(self, value: Value) -> Value:
        if isinstance(value, Closure):
            is_textless = not value.function.body().returns
            return Unknown(value.at) if is_textless else self.evaluator.result(value)
        if isinstance(value, Table) and any(isinstance(each, Closure) for each in value.inside):
            return replace(value, fields={k: self._called(v) for k, v in value.fields.items()})
        return value

    def _attributes(self, of: Class) -> Iterator[tuple[str, Value]]:
        """Yields a class's attributes that hold text, its own and those that it inherits."""
        evaluator, instance = self.evaluator, self.evaluator.instance(of)
        found: dict[str, Value] = {}
        for each in evaluator.ancestors(of):
            for name in (name for name in _attribute_names(each) if name not in found):
                value = evaluator.attribute(instance, name, of.at)
                found[name] = value or Unknown(of.at)
        inner = {v for value in found.values() for v in reachable(value.inside)}
        for name, value in found.items():
            is_data = value.is_text or isinstance(value, Series | Table)
            has_text = is_data and any(
                isinstance(v, Text) and v.written for v in reachable([value])
            )
            if value not in inner and (
                has_text or (isinstance(value, Unknown) and hides_text(value))
            ):
                yield name, value

    def _with_fields(self, definition: Definition, value: Value) -> Value:
        """Takes the fields out of a string that the file goes on to format."""
        percent = self._formatted.get(definition.name.rpartition(".")[2])
        if percent is None or self.reading.settings.template or isinstance(value, Instance):
            return value
        return editing.formatted(value, editing.PERCENT_FIELDS if percent else FIELDS, {})

    @cached_property
    def _formatted(self) -> dict[str, bool]:
        """Finds the names that are formatted, each with whether its fields start with `%`."""
        by_default = self.file.language.formats_with_percent
        matches = sorted(_FORMATTED.matches(self.file.source.text), key=lambda each: each.start())
        return {each["name"]: by_default or each[0].endswith("% ") for each in matches}


def _rough_count(text: str) -> int:
    return math.ceil(len(text) / 4)


def _attribute_names(of: Class) -> Iterator[str]:
    for name, term in of.scope.names.items():
        if not isinstance(term, Function | Class):
            yield name
        elif isinstance(term, Function) and name in ("__init__", "constructor", of.name):
            own = (each for each in term.body().names if each.startswith("self."))
            yield from (each.removeprefix("self.") for each in own)
