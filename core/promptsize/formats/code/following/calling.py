"""Works out what a call gives: of the project's own function, a string function, or neither."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from promptsize.base.text.source import Location
from promptsize.formats.code.following.additions import Unfollowed
from promptsize.formats.code.following.building import any_of, derived, generated, through_choices
from promptsize.formats.code.following.inspecting import has_prose, hides_text, is_empty, plain_text
from promptsize.formats.code.following.lookup import Files
from promptsize.formats.code.following.names import Names
from promptsize.formats.code.following.operations import OPERATIONS, Operand, Operation, key_of
from promptsize.formats.code.following.values import (
    Argument,
    Choice,
    Closure,
    Frame,
    Instance,
    Later,
    Module,
    Series,
    Table,
    Unknown,
    Value,
    is_list,
)
from promptsize.formats.code.parsing import terms
from promptsize.formats.code.parsing.expressions import SELVES
from promptsize.formats.code.parsing.terms import Call, Label, Member, Name, Parameter, Term

_DEEPEST_CALL = 12
_MOST_ROUNDS = 1000
_FILE_READS = (
    *("readtext", "readfilesync", "readfile", "readalltext", "readalltextasync", "readstring"),
    *("readtostring", "includestr", "open", "getresourceasstream"),
)
_QUESTIONS = re.compile(r"starts|ends|includes|contains|equals|r?find|(?:last)?index|r?split|count")
"""The methods of a text whose result isn't made of it and their arguments."""
_DEDENTS = ("dedent", "outdent", "stripindent")


class Calls(Names):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._results: dict[tuple[terms.Function, Instance | None], Value] = {}

    def called(self, call: Call, frame: Frame) -> Value:
        key = key_of(call.name)
        owner = self.value(call.callee.owner, frame) if isinstance(call.callee, Member) else None
        callee = self.value(call.callee, frame)
        is_function = isinstance(callee, Closure) or (isinstance(callee, Choice) and not owner)
        if is_function and key not in _DEDENTS:
            return through_choices(callee, lambda each: self._followed(each, call, frame))
        if isinstance(callee, Instance) and key in ("super", "base"):
            return callee
        if key in _FILE_READS:
            return Unknown(call.at, stands_for_text=True)
        if value := self._built_in(call, owner, frame):
            return value
        if isinstance(callee, Instance):
            return self._constructed(callee.of, call, frame)
        if _constructs(call):
            return self._constructed(None, call, frame)
        arguments = self.later(call.arguments, frame)
        if owner is None or isinstance(owner, Instance | Module):
            is_library = isinstance(callee, Module) and callee.is_library
            is_own = not isinstance(owner, Instance) or bool(owner.of) or _is_on_self(call)
            is_parameter = isinstance(call.callee, Name) and isinstance(
                call.callee.local, Parameter
            )
            return derived(call.at, arguments, hides=is_own and not is_library and not is_parameter)
        if owner.is_text and not _QUESTIONS.match(key) and has_prose(arguments):
            return Series(call.at, [owner, derived(call.at, arguments)])
        return derived(call.at, Later(lambda: [callee, *arguments]))

    def _constructed(self, of: terms.Class | None, call: Call, frame: Frame) -> Instance:
        arguments = {
            each.name if isinstance(each, Label) else str(place): partial(self.value, each, frame)
            for place, each in enumerate(call.arguments)
        }
        return Instance(call.at, of, arguments)

    def _built_in(self, call: Call, owner: Value | None, frame: Frame) -> Value | None:
        key, at = key_of(call.name), call.at
        if key == "lineseparator":
            return generated(at, "\n")
        if key == "new" and isinstance(owner, Module) and owner.is_library:
            return Series(at, is_list=owner.name != "String")
        if key in ("arraylist", "linkedlist", "make") or (call.name == "List" and not owner):
            items = [] if key == "make" else [self.value(each, frame) for each in call.arguments]
            return Series(at, items, is_list=True)
        first = call.arguments[0] if call.arguments else None
        if key == "require" and first and (module := plain_text(self.value(first, frame))):
            return self.imported(terms.Import(at, module))
        if key in ("map", "select") and owner and first:
            return self._mapped(owner, self.value(first, frame), at, frame)
        if key == "get" and isinstance(owner, Table) and first:
            found = owner.fields.get(plain_text(self.value(first, frame)) or "")
            defaults = (self.value(each, frame) for each in call.arguments[1:])
            return found or any_of(at, terms.spelling(first.at), [*owner.inside, *defaults])
        if key not in OPERATIONS:
            return None
        return OPERATIONS[key](self._operation(call, owner, frame))

    def _operation(self, call: Call, owner: Value | None, frame: Frame) -> Operation:
        def operands(listed: Sequence[Term]) -> list[Operand]:
            return [Operand(each, self.value(each, frame)) for each in listed]

        def items_of(term: Term) -> list[Operand]:
            return operands(term.items) if isinstance(term, terms.Collection) else []

        positional = [each for each in call.arguments if not isinstance(each, Label)]
        if isinstance(call.callee, Member) and not _is_namespace(call.callee.owner, owner):
            positional.insert(0, call.callee.owner)
        labels = [each for each in call.arguments if isinstance(each, Label)]
        # A macro's captured variables come last, and yield to its own keywords.
        keywords = {each.name: operands([each])[0] for each in reversed(labels)}
        name, percent = self.language.name, self.language.formats_with_percent
        percent = percent and not call.at.text.startswith("MessageFormat")
        return Operation(call.at, operands(positional), keywords, items_of, name, percent)

    def _mapped(self, items: Value, function: Value, at: Location, frame: Frame) -> Value | None:
        if not isinstance(function, Closure):
            return None
        first = function.function.body().signature.parameters[:1]
        rounds = (dict.fromkeys(first, each) for each in self.rounds(items))
        results = [self._returned(function, each, frame.callers) for each in rounds]
        return Series(at, results, is_list=True)

    def rounds(self, items: Value) -> Sequence[Value]:
        """Lists the values that a loop goes through. Over unknown items it runs once."""
        found = list(islice(_items_in(items), _MOST_ROUNDS + 1)) if is_list(items) else []
        is_known = is_list(items) and len(found) <= _MOST_ROUNDS
        return found if is_known else [derived(items.at, [items])]

    def within(self, frame: Frame, more: Mapping[Parameter, Argument]) -> Frame:
        return Frame({**frame.arguments, **more}, frame.receiver, frame.callers)

    def result(self, closure: Closure) -> Value:
        key = closure.function, closure.receiver
        if key not in self._results:
            self._results[key] = Unknown(closure.at, stands_for_text=True)
            result = closure.function.body().result()
            if result and closure.receiver is None:
                self._results[key] = self.value(result, closure.frame)
            else:
                self._results[key] = self._returned(closure, {}, ())
        return self._results[key]

    def _followed(self, callee: Value, call: Call, frame: Frame) -> Value:
        if not isinstance(callee, Closure):
            return Unknown(call.at, hides_text(callee))
        return self._returned(callee, self._arguments(callee, call, frame), frame.callers)

    def _returned(
        self,
        closure: Closure,
        arguments: Mapping[Parameter, Argument],
        callers: tuple[terms.Function, ...],
        wanted: Term | None = None,
    ) -> Value:
        function = closure.function
        term = wanted or function.body().result()
        if not term or function in callers or len(callers) > _DEEPEST_CALL:
            return Unknown(closure.at, stands_for_text=True)
        given = {**closure.frame.arguments, **arguments}
        return self.value(term, Frame(given, closure.receiver, (*callers, function)))

    def _arguments(self, callee: Closure, call: Call, frame: Frame) -> dict[Parameter, Argument]:
        parameters = callee.function.body().signature.parameters
        positional = [each for each in call.arguments if not isinstance(each, Label)]
        if any(isinstance(each, terms.Spread) for each in positional):
            return {}
        given: dict[Term | Parameter, Term] = dict(zip(parameters, positional, strict=False))
        labels = {each.name: each for each in call.arguments if isinstance(each, Label)}
        found: dict[Parameter, Argument] = {}
        for each in parameters:
            if term := given.get(each) or labels.get(each.name):
                found[each] = term, frame
            elif each.default:
                found[each] = each.default, callee.frame
        if parameters and (extra := positional[len(parameters) :]):
            rest = [given[parameters[-1]], *extra]
            found[parameters[-1]] = terms.Collection(call.at, rest), frame
        return found

    def added_by(self, term: terms.AddedBy, frame: Frame) -> Value:
        callee, nothing = self.value(term.call.callee, frame), Series(term.at)
        if not isinstance(callee, Closure):
            # Such as `io.WriteString(b, RULES)`, whose first argument takes in the others.
            others = [] if term.position else term.call.arguments[1:]
            given = [self.value(each, frame) for each in others if not isinstance(each, Label)]
            return Unfollowed(term.at, ingredients=given) if has_prose(given) else nothing
        body = callee.function.body()
        parameters = body.signature.parameters[term.position : term.position + 1]
        if not parameters or parameters[0].name not in body.mutated:
            return nothing
        arguments = self._arguments(callee, term.call, frame)
        arguments[parameters[0]] = Series(term.at, is_list=True)
        return self._returned(callee, arguments, frame.callers, body.names[parameters[0].name])

    def added_inside(self, term: terms.AddedInside, frame: Frame) -> Value:
        callee = self.value(term.call.callee, frame)
        if not isinstance(callee, Closure):
            return Unknown(term.at, stands_for_text=True)
        arguments = self._arguments(callee, term.call, frame)
        return self._returned(callee, arguments, frame.callers, term.added)

    def namesakes(self, term: Member) -> Iterator[Value]:
        """Yields the members of that name in the file's own classes."""
        own = self.files.own
        for each in own.scope.inner if term.at.source is own.source else ():
            if isinstance(each, terms.Class) and term.name in each.scope.names:
                value = self.attribute(self.instance(each), term.name, term.at)
                if value:
                    yield self.result(value) if isinstance(value, Closure) else value


def _items_in(items: Value) -> Iterator[Value]:
    if isinstance(items, Series) and items.is_list:
        for each in items.members:
            yield from _items_in(each)
    elif not is_empty(items):
        yield derived(items.at, [items]) if is_list(items) else items


def _is_namespace(term: Term, value: Value | None) -> bool:
    """Tells the `textwrap` of `textwrap.dedent(x)` from the `x` of `x.strip()`."""
    if isinstance(value, Module):
        return value.is_library or not terms.spelling(term.at).rpartition(".")[2].isupper()
    is_free = isinstance(term, Name) and not term.local and isinstance(value, Unknown)
    return is_free and bool(re.fullmatch(r"[A-Z]\w*[a-z]|textwrap|inspect", term.at.text))


def _is_on_self(call: Call) -> bool:
    return isinstance(call.callee, Member) and terms.spelling(call.callee.owner.at) in SELVES


def _constructs(call: Call) -> bool:
    """Tells whether a call makes an object, going by how the languages spell that."""
    before_arguments = call.at.source.text[call.callee.at.end : call.callee.at.end + 2]
    if call.at.text.startswith("new ") or "{" in before_arguments:
        return True
    return call.at.source.path.suffix.startswith(".py") and call.name[:1].isupper()
