"""Finds the tools that a source file declares, and what it says about each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptsize.base.text.source import Location
from promptsize.formats.code.following import editing
from promptsize.formats.code.following.inspecting import (
    has_words,
    hides_text,
    plain_text,
    reachable,
)
from promptsize.formats.code.following.values import Closure, Series, Text, Value
from promptsize.formats.code.parsing.files import scopes_in
from promptsize.formats.code.parsing.scopes import Scope
from promptsize.formats.code.parsing.terms import (
    Call,
    Class,
    Collection,
    Function,
    Label,
    Literal,
    Member,
    Name,
    Sum,
    Term,
    operands_of,
)
from promptsize.formats.code.program import Program
from promptsize.formats.code.searching import AnyOf
from promptsize.formats.code.signs import words_in
from promptsize.formats.code.tool_parameters import (
    DESCRIBING,
    SCHEMA,
    described_parameters,
    labels_in,
    without_results,
)

_DECORATOR = re.compile(
    r"(?i)(?:^|_|server|mcp)tool(?:_plain)?$|^action$|^(?:kernel|ai)_?function$"
)
_MAKER = re.compile(r"(?i)tool(?:info|def\w*|spec\w*|param)?$|^function_?(?:decl|def)\w+$")
_CONVERTER = re.compile(r"Tool\.from_(?:function|defaults)$")
_MEMBER = re.compile(r"(?i)_?(?:get_?)?(?:tool_?)?(name|description|parameters|\w*schema)")
_DESCRIBED = AnyOf(r"""description["']? ?[:=(]""", r"\.describe\(", any_case=True)
_NEAR_A_TOOL = AnyOf("tool", "schema", "parameters", any_case=True)
_CALLED = AnyOf(
    r"""tool(?:\(\s*(?:["'`]|[\w.]*name,|(?:\w+=)?\w+[,)])|\.from_|s *= *(?:\[|\w+[,)]))""",
    any_case=True,
)
_MARK = r"[\w.]*(?:tool(?:_plain)?|action|(?:kernel|ai)_?function)\b"
_DECORATED = AnyOf(
    f"@{_MARK}",
    rf"\[(?<=[\s#].)(?=[A-Za-z]\w*[(,\]])(?:\w+(?:\(.*\))?, ?)?{_MARK}",
    any_case=True,
)
_DECORATORS_REACH = 2000
_FEWEST_WORDS = 3


class Tool(NamedTuple):
    name: str
    at: Location
    texts: Sequence[tuple[str, Value]]
    """Its description and its parameters', each under its name."""


def may_hold_tools(code: Location) -> bool:
    """Searches the text of a file or a function, which spares reading most."""
    if _DESCRIBED.is_in(code) and _NEAR_A_TOOL.is_in(code):
        return True
    with_decorators = code._replace(start=max(0, code.start - _DECORATORS_REACH))
    return _CALLED.is_in(code) or _DECORATED.is_in(with_decorators)


def _says_something(tool: Tool) -> bool:
    """Tells a tool from code that only converts or displays tools."""
    texts = (
        each for each in reachable(v for _, v in tool.texts if v.is_text) if isinstance(each, Text)
    )
    return words_in(" ".join(each.written for each in texts)) >= _FEWEST_WORDS


def _marks(function: Scope) -> list[Call]:
    return [each for each in function.signature.decorators if _DECORATOR.search(each.name)]


def _is_a_tool(lineage: Sequence[Class]) -> bool:
    """Goes by the nearest class that says what it is, since a `ToolCallAgent` is an agent."""
    names = (name for each in lineage for name in (each.name, *(b.at.text for b in each.bases)))
    telling = (each for each in names if "tool" in each.lower() or each.endswith("Agent"))
    return not next(telling, "Agent").endswith("Agent")


def _unchained(term: Term) -> Term:
    """Reads `Tool.builder().name(a).build()` as `Tool(name=a)`."""
    if not isinstance(term, Call) or term.name != "build":
        return term
    labels: list[Term] = []
    step: Term = term
    while isinstance(step, Call) and isinstance(step.callee, Member):
        labels[:0] = (Label(each.at, step.name, each) for each in step.arguments[:1])
        step = step.callee.owner
    return Call(term.at, step, labels)


class Finder:
    def __init__(self, program: Program) -> None:
        self._file = program.file
        self._evaluator = program.evaluator
        self._handed_over: set[Function] = set()

    def tools(self) -> Iterator[Tool]:
        for scope in scopes_in(self._file.scope, may_hold_tools):
            found = [
                self._decorated(scope),
                self._subclassed(scope),
                *map(self._declared, map(_unchained, scope.labelled)),
                *(tool for each in scope.labelled for tool in self._listed(each)),
            ]
            yield from (each for each in found if each and _says_something(each))

    def _value(self, term: Term) -> Value:
        return self._evaluator.value(term, self._evaluator.top)

    def _decorated(self, scope: Scope) -> Tool | None:
        """Reads a function that a decorator makes a tool."""
        return self._of_function(scope) if _marks(scope) and scope.path else None

    def _listed(self, term: Term) -> Iterator[Tool]:
        """Reads the plain functions in a `tools=[…]`."""
        listed = labels_in(term.arguments).get("tools") if isinstance(term, Call) else None
        listed = (self._evaluator.definition_of(listed) or listed) if listed else None
        for each in listed.items if isinstance(listed, Collection) else ():
            function = self._plain_function(each)
            if function and function not in self._handed_over:
                self._handed_over.add(function)
                tool = self._of_function(function.body())
                yield tool if tool.at.source is each.at.source else tool._replace(at=each.at)

    def _plain_function(self, term: Term) -> Function | None:
        """Returns the documented function that a name stands for, unless it is a tool by itself."""
        value = self._value(term) if isinstance(term, Name | Member) else None
        if not isinstance(value, Closure):
            return None
        body = value.function.body()
        return value.function if body.signature.documentation and not _marks(body) else None

    def _of_function(self, scope: Scope) -> Tool:
        _, decorators, annotations, _ = scope.signature
        marks = _marks(scope)
        given = [*marks, *(each for each in decorators if each.name.lower() in DESCRIBING)]
        description = next(filter(None, map(self._description, given)), self._docstring(scope))
        options = (option for each in marks for option in without_results(each.arguments))
        texts = self._texts(description, [*annotations, *options])
        start = min([scope.at.start, *(each.at.start for each in decorators)])
        return Tool(scope.path[-1].rpartition(".")[2], scope.at._replace(start=start), texts)

    def _docstring(self, function: Scope) -> Value | None:
        written = function.signature.documentation
        return editing.without_margin(self._value(written), trims=True) if written else None

    def _subclassed(self, scope: Scope) -> Tool | None:
        """Reads a class that is a tool, whose members give its description and its schema."""
        owner = scope.owner if scope.kind == "class" else None
        if not owner or not any(map(_MEMBER.fullmatch, scope.names)):
            return None
        lineage = self._evaluator.ancestors(owner)
        if not _is_a_tool(lineage):
            return None
        inherited = {k: v for each in reversed(lineage) for k, v in each.scope.names.items()}
        members: dict[str, Value] = {}
        schemas = []
        for name, term in inherited.items():
            if match := _MEMBER.fullmatch(name):
                value = self._value(term)
                value = self._evaluator.result(value) if isinstance(value, Closure) else value
                if value.is_text:
                    members[match[1].lower()] = value
                elif match[1].lower() != "name":
                    result = term.body().result() if isinstance(term, Function) else None
                    schemas.append(Label(term.at, name, result or term))
        given = members.pop("name", None)
        name = (plain_text(given) if given else None) or owner.name
        return Tool(
            name, owner.at, [*members.items(), *described_parameters(self._evaluator, schemas)]
        )

    def _declared(self, term: Term) -> Tool | None:
        """Reads a call or a table that declares a tool."""
        items = term.arguments if isinstance(term, Call) else operands_of(term)
        labels = labels_in(items)
        is_made = isinstance(term, Call) and (
            _MAKER.search(term.name) or _CONVERTER.search(term.callee.at.text)
        )
        if not is_made and not ("description" in labels and any(map(SCHEMA.match, labels))):
            return None
        if not items:
            return None
        description, unnamed = self._description(term), self._bound_to(term)
        given = labels.get("func") or labels.get("fn") or items[0]
        if is_made and (function := self._plain_function(given)):
            unnamed, description = function.name, description or self._docstring(function.body())
        first = items[0] if isinstance(items[0], Literal | Name) else None
        named = (plain_text(self._value(each)) for each in (labels.get("name"), first) if each)
        name = next((each for each in named if each and not has_words(each)), unnamed)
        return Tool(name, term.at, self._texts(description, without_results(items)))

    def _texts(self, description: Value | None, schemas: Sequence[Term]) -> list[tuple[str, Value]]:
        texts = described_parameters(self._evaluator, schemas)
        if not description:
            return texts
        return [("description", description), *(e for e in texts if e[1].at != description.at)]

    def _bound_to(self, term: Term) -> str:
        lead = term.at.source.text[max(0, term.at.start - 80) : term.at.start]
        match = re.search(r"(\w+)[\"']?(?:: *\w+ *=| *:?=|:) *$", lead)
        return match[1] if match else "tool"

    def _description(self, term: Term) -> Value | None:
        """Finds the description among a declaration's arguments."""
        items = term.arguments if isinstance(term, Call) else operands_of(term)
        if given := labels_in(items).get("description") or labels_in(items).get("value"):
            value = self._value(given)
            return value if value.is_text or hides_text(value) else None
        for each in items[:3]:
            if isinstance(each, Call) and each.name.lower() in DESCRIBING:
                return self._description(each)
            if isinstance(each, Literal | Sum | Name | Collection) and not labels_in([each]):
                value = self._value(each)
                # Java's annotations take a text as a list of its lines.
                if isinstance(value, Series) and value.members:
                    value = Series(value.at, value.members)
                if value.is_text and has_words(plain_text(value) or "some words"):
                    return value
        return None
