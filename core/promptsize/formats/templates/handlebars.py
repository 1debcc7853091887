"""Renders Handlebars, Mustache and Dotprompt's dialect. No helper of the user's is run."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location, Source
from promptsize.base.text.spans import text_of
from promptsize.formats.templates.handlebars_syntax import Call, InvalidTemplate, Tag, parse
from promptsize.formats.templates.placeholders import member
from promptsize.formats.templates.run import Run, Work, stopping_recursion
from promptsize.formats.templates.unknown import Unknown
from promptsize.formats.templates.variables import Variables

if TYPE_CHECKING:
    from promptsize.formats.templates.includes import Includes

_STEP = re.compile(r"\[([^\]]*)\]?|([^./\[]+)")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES = {
    "handlebars": str.maketrans(_ENTITIES | {"'": "&#x27;", "`": "&#x60;", "=": "&#x3D;"}),
    "mustache": str.maketrans(_ENTITIES),
}
_ESCAPED_BY_SOME = set("'/=`")
_PARTIAL_NAMES = {
    "handlebars": ("{}.hbs", "{}.handlebars", "partials/{}.hbs", "{}.md", "{}"),
    "mustache": ("{}.mustache", "partials/{}.mustache", "{}.md", "{}"),
}
_ROOT = object()


class _Scope(NamedTuple):
    passage: Passage
    contexts: tuple[Any, ...] = (_ROOT,)
    names: Mapping[str, Any] = {}
    """Block parameters, a partial's options, and `@index` with its kin."""
    partials: Mapping[str, tuple[Passage, list[Tag]]] = {}

    def entering(self, context: Any, names: Mapping[str, Any]) -> "_Scope":
        contexts = self.contexts if context is self.contexts[-1] else (*self.contexts, context)
        return self._replace(contexts=contexts, names={**self.names, **names})


def render(text: str, values: Mapping[str, object]) -> str:
    """Renders without escaping. A missing value is empty, and a missing helper stays as written."""

    class Closed(Run):
        def unknown(self, name: str) -> None:
            return None

    passage = Passage(Source(Path(), text).whole)
    run = Closed(passage, Variables({}, values), Work())
    try:
        with stopping_recursion(run):
            Handlebars(passage, passage.text, "unescaped", None)(run)
    except Unreadable as error:
        raise Unreadable(str(error)) from None
    return text_of(run.spans)


class Handlebars:
    def __init__(
        self, passage: Passage, text: str, dialect: str, includes: "Includes | None"
    ) -> None:
        self._passage = passage
        self._dialect = dialect
        self._includes = includes
        self._inline: dict[Location, Passage] = {}
        self._parsed = {passage: self._parse(passage, text)}

    def __call__(self, run: Run) -> None:
        self._run = run
        self._render(self._parsed[self._passage], _Scope(self._passage))

    def _parse(self, passage: Passage, text: str) -> list[Tag]:
        try:
            return parse(text)
        except InvalidTemplate as mistake:
            language = "Mustache" if self._dialect == "mustache" else "Handlebars"
            location = passage.locate(*mistake.span).first_line()
            raise Unreadable(f"Invalid {language}: {mistake}.", location) from None

    def _render(self, tags: Sequence[Tag], scope: _Scope) -> None:
        self._run.spend(1)
        for tag in tags:
            self._run.visit(scope.passage, tag.start, tag.end)
            if tag.sigil == "text":
                self._run.copy(scope.passage, tag.start, tag.end)
            elif tag.sigil == "#*":
                scope = _with_partial(scope, _printed(next(iter(tag.call.arguments), "")), tag)
            elif tag.sigil in (">", "#>"):
                self._partial(tag, scope)
            elif tag.sigil in ("#", "^", "else"):
                self._block(tag, scope)
            else:
                self._write(tag, scope)

    def _write(self, tag: Tag, scope: _Scope) -> None:
        run, call = self._run, tag.call
        if self._dialect == "dotprompt" and call.name in ("role", "history", "media", "section"):
            if call.name == "role" and call.arguments:
                role = _printed(self._value(call.arguments[0], scope))
                run.add(run.span("")._replace(role=role or "user"))
            elif call.name != "section":
                run.stand_in(call.name)
                if call.name == "media":
                    run.omit("media", "this picture or file")
            return
        value = self._value(call, scope)
        if value is None and call.arguments and run.unknown(call.name) is None:
            run.copy(scope.passage, tag.start, tag.end)
            return
        text = _printed(value)
        if not tag.sigil:
            if self._dialect == "mustache" and not _ESCAPED_BY_SOME.isdisjoint(text):
                run.estimates["escaping that differs between Mustache engines"] = None
            text = text.translate(_ESCAPES.get(self._dialect, {}))
        run.add(run.span(text, call.name if call.name in run.variables.samples else ""))

    def _block(self, tag: Tag, scope: _Scope) -> None:
        call, body, inverse = tag.call, tag.body, tag.inverse
        if inverse and inverse[0].sigil == "else":
            # handlebars.js keeps or drops the line breaks of a chain by rules of its own.
            self._run.estimates["the white space around else if"] = None
        if tag.sigil == "^":
            body, inverse = inverse, body
        first, second, *_ = *(self._value(each, scope) for each in call.arguments), None, None
        name = call.name if call.arguments else ""
        if name in ("if", "unless", "ifEquals", "unlessEquals"):
            is_zero = call.options.get("includeZero") and type(first) is int
            holds = first == second if name.endswith("Equals") else is_zero or _is_true(first)
            if name.startswith("unless"):
                holds = not holds
            self._render(body if holds else inverse, scope)
            return
        value = first if name in ("each", "with") else self._value(call, scope)
        is_unknown = isinstance(value, Unknown)
        if name not in ("each", "with") and (value is True or (is_unknown and name)):
            self._render(body if value else inverse, scope)
        elif not self._enters(name, value) or (
            is_unknown and not name and _is_within(scope, value)
        ):
            self._render(inverse, scope)
        elif name == "each" or (not name and isinstance(value, list)):
            self._each(value, tag, body, inverse, scope)
        else:
            self._render(body, scope.entering(value, dict.fromkeys(call.parameters[:1], value)))

    def _enters(self, helper: str, value: Any) -> bool:
        """Tells whether a block's body is rendered for this value.

        Unlike `if` and Mustache, Handlebars enters 0, and in a bare section "" too.
        """
        if self._dialect != "mustache" and type(value) in (int, float, str):
            return not helper or (helper == "with" and value != "") or _is_true(value)
        return _is_true(value)

    def _each(
        self, value: Any, tag: Tag, body: list[Tag], inverse: list[Tag], scope: _Scope
    ) -> None:
        listed = enumerate(value if isinstance(value, list | Unknown) else ())
        items = list(value.items() if isinstance(value, dict) else listed)
        for index, (key, item) in enumerate(items):
            names = {"@index": index, "@key": key, "@first": index == 0}
            names["@last"] = index == len(items) - 1
            names.update(zip(tag.call.parameters, (item, key), strict=False))
            self._render(body, scope.entering(item, names))
        if not items:
            self._render(inverse, scope)

    def _partial(self, tag: Tag, scope: _Scope) -> None:
        run, call = self._run, tag.call
        name, arguments = call.name, call.arguments
        if name == "()" and arguments:
            name, arguments = _printed(self._value(arguments[0], scope)), arguments[1:]
            if run.has_just_stood_in:
                run.omit_included_file()
        context = self._value(arguments[0], scope) if arguments else scope.contexts[-1]
        options = {key: self._value(each, scope) for key, each in call.options.items()}
        inner = scope.entering(context, options)
        found = scope.partials.get(name) or (name and self._load(name))
        if tag.sigil == "#>":
            found = found or (scope.passage, tag.body)
            inner = _with_partial(inner, "@partial-block", tag)
        if found:
            self._record(scope.passage.locate(tag.start, tag.end), *found)
            first = len(run.spans)
            self._render(found[1], inner._replace(passage=found[0]))
            if tag.sigil == ">" and tag.indent:
                run.indent_from(first, tag.indent)
        elif self._includes and name and name != "@partial-block":
            self._includes.miss(self._file_names(name)[0], run)

    def _record(self, at: Location, passage: Passage, tags: Sequence[Tag]) -> None:
        """Notes an inline partial or a partial's block. A file is noted as it is found."""
        if self._includes and tags and tags is not self._parsed.get(passage):
            place = passage.locate(tags[0].start, _end_of(tags[-1]))
            if place not in self._inline:
                self._inline[place] = Passage(place)
            self._includes.record(at, self._inline[place])

    def _load(self, name: str) -> tuple[Passage, list[Tag]] | None:
        passage = self._includes.find(self._file_names(name), self._run) if self._includes else None
        if passage and passage not in self._parsed:
            self._parsed[passage] = self._parse(passage, passage.text)
        return (passage, self._parsed[passage]) if passage else None

    def _file_names(self, partial: str) -> list[str]:
        folder, slash, last = partial.rpartition("/")
        names = [each.format(partial) for each in _PARTIAL_NAMES.get(self._dialect, ())]
        return names or [f"{folder}{slash}_{last}.prompt"]

    def _value(self, call: Any, scope: _Scope) -> Any:
        if not isinstance(call, Call):
            return call
        self._run.spend(1)
        if not call.arguments and not call.options:
            return self._look_up(call.name, scope)
        arguments = [self._value(each, scope) for each in call.arguments]
        if call.name == "lookup" and len(arguments) == 2:
            return self._member(arguments[0], _printed(arguments[1]))
        if call.name == "json" and arguments:
            indent = call.options.get("indent")
            return self._json(arguments[0], min(indent, 10) if type(indent) is int else 0)
        unknown = self._run.unknown(f"{call.name}()")
        if call.name == "log":
            return ""
        return None if unknown is None else unknown.derived(f"({call!r})")

    def _json(self, value: Any, indent: int) -> Any:
        if value is _ROOT or isinstance(value, Unknown):
            return self._run.unknown("this") if value is _ROOT else value
        separators = (",", ": ") if indent else (",", ":")
        return json.dumps(
            value, indent=indent or None, separators=separators, ensure_ascii=False, default=str
        )

    def _look_up(self, path: str, scope: _Scope) -> Any:
        keys = [bracketed or bare for bracketed, bare in _STEP.findall(path)]
        contexts = scope.contexts[: max(0, len(scope.contexts) - path.count("../"))]
        value = contexts[-1] if contexts else None
        if keys and keys[0] in scope.names and not path.startswith("."):
            value = scope.names[keys.pop(0)]
        elif keys and keys[0] in ("this", "@root"):
            value = value if keys.pop(0) == "this" else _ROOT
        elif keys and self._dialect == "mustache":
            value = next((c for c in reversed(contexts) if self._has(c, keys[0])), _ROOT)
        for key in keys:
            value = self._member(value, key)
        return value

    def _member(self, value: Any, key: str) -> Any:
        return self._run.value(key) if value is _ROOT else member(value, key)

    def _has(self, context: Any, key: str) -> bool:
        variables = self._run.variables
        if isinstance(context, Unknown):
            return context.name in variables.allowances and not variables.describes(key)
        return isinstance(context, dict) and key in context


def _end_of(tag: Tag) -> int:
    return max([tag.end, *(_end_of(tags[-1]) for tags in (tag.body, tag.inverse) if tags)])


def _printed(value: Any) -> str:
    """Converts a value to text as JavaScript does."""
    if isinstance(value, list):
        return ",".join(map(_printed, value))
    if isinstance(value, dict) or value is _ROOT:
        return "[object Object]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


def _is_true(value: Any) -> bool:
    return isinstance(value, dict) or bool(value)


def _is_within(scope: _Scope, value: Unknown) -> bool:
    """Tells whether a block around this one has already entered the value.

    A recursive partial would otherwise find the same unknown list at every level.
    """
    return any(isinstance(c, Unknown) and c.expression == value.expression for c in scope.contexts)


def _with_partial(scope: _Scope, name: str, tag: Tag) -> _Scope:
    return scope._replace(partials={**scope.partials, name: (scope.passage, tag.body)})
