"""Notes what is done to a string, a list, a builder or a table, other than plain appending.

What we can't follow becomes a `Change`, so that no count which misses text passes for exact.
"""

import re
from collections.abc import Iterator

from promptsize.formats.code.parsing.expressions import SELVES
from promptsize.formats.code.parsing.scopes import Scope
from promptsize.formats.code.parsing.terms import (
    AddedBy,
    AddedInside,
    Appended,
    Branch,
    Call,
    Change,
    Collection,
    Function,
    Item,
    Literal,
    Member,
    Name,
    Repeated,
    Stored,
    Sum,
    Term,
    operands_of,
)

_LOOPS = ("forEach", "ForEach", "for_each", "map")
_HARMLESS = (*_LOOPS, "Grow", "reserve", "ensureCapacity", "flush", "close", "seek", "sort")
_MAKES_A_BUILDER = re.compile(
    r"String|List|Vec|Buffer|Builder|Map|Dictionary"
    r"|\b(?:dict|list|make|copy|clone|slice|to_string|to_owned|format!)$"
)


def builds(term: Term | None) -> bool:
    """Tells whether a term is the name of what may be a builder, a list or a table."""
    return isinstance(term, Name) and _is_builder(term)


def _is_builder(term: Term | None) -> bool:
    match _origin(term):
        case Call(_, Name(_, name, scope)) if isinstance(scope.find(name), Function):
            return True
        case Call(_, callee):
            return bool(_MAKES_A_BUILDER.search(callee.at.text))
        case origin:
            return isinstance(origin, Appended | Collection)


def _origin(term: Term | None) -> Term | None:
    """Goes back through names, branches and additions to what a variable started as."""
    seen = set()
    while term not in seen:
        seen.add(term)
        match term:
            case Name(_, name, scope, local):
                term = local or scope.find(name)
            case Branch(_, _, first) | Appended(_, [first, *_]):
                term = first
    return term


def note_call(call: Call, scope: Scope) -> None:
    """Notes what a call may do through the inner functions that it runs."""
    for function in _functions_in(call, scope):
        scope.called.add(function)
        for name in _changed_by(function, scope):
            scope.change(Name(call.at, name, scope, None), _added_by(function, name, call))


def note_statement(call: Call, scope: Scope) -> None:
    """Notes what a call whose result is dropped may do to its owner and to its arguments."""
    owner = _root(call.callee.owner) if isinstance(call.callee, Member) else None
    if owner and _may_change(owner) and call.name not in _HARMLESS:
        scope.change(owner, Change(call.at, call.arguments))
    parameters = [each.name for each in scope.signature.parameters]
    for position, each in enumerate(call.arguments):
        if isinstance(each, Name) and each.local and (builds(each) or each.name in parameters):
            scope.change(each, AddedBy(call.at, call, position))


def note_store(target: Term, value: Term, scope: Scope) -> None:
    """Notes an assignment to an item or a member of a variable."""
    owner = _root(target)
    if not owner or owner.at == target.at or not _may_change(owner):
        return
    unfollowed = Change(target.at, [value])
    match target:
        case Member(_, Name(), key):
            stored: Term = Stored(target.at, key, value)
        case Item(_, Name(), Literal(_, spans, _, interpolations)) if not interpolations:
            stored = Stored(target.at, "".join(each.text for each in spans), value)
        case _:
            stored = unfollowed
    # The assignment is a definition too, and the table's own mustn't count the text again.
    scope.change(owner, stored, to_definition=unfollowed)


def note_functions(file: Scope) -> None:
    """Notes what a file's functions do to its variables, since any other file may call them."""
    for function in file.inner:
        if isinstance(function, Function) and function not in file.called:
            for name in _changed_by(function, file):
                change = Change(function.at, [_left_by(function, name)])
                file.change(Name(function.at, name, file, None), change)


def _may_change(name: Name) -> bool:
    # What an attribute holds isn't known until the whole class is read.
    return name.name.startswith("self.") or _is_builder(name)


def _root(term: Term) -> Name | None:
    """Returns the variable or the attribute that a term is a part of."""
    while isinstance(term, Member | Item):
        if isinstance(term, Member) and isinstance(term.owner, Name) and term.owner.name in SELVES:
            return Name(term.at, f"self.{term.name}", term.owner.scope, term)
        term = term.owner
    return term if isinstance(term, Name) else None


def _functions_in(call: Call, scope: Scope) -> Iterator[Function]:
    """Yields the functions that a call may run: its callee, and those that it is handed."""
    for each in filter(None, (_root(call.callee), *call.arguments)):
        waiting = [_resolved(each, scope)]
        while waiting:
            term = waiting.pop()
            # One that ends later may be the very function that is being read.
            if isinstance(term, Function) and term.at.end <= call.at.end:
                yield term
            elif term and not isinstance(term, Call | Appended | Branch):
                waiting += operands_of(term)


def _resolved(term: Term, scope: Scope) -> Term | None:
    return scope.find(term.name) if isinstance(term, Name) else term


def _changed_by(function: Function, scope: Scope) -> list[str]:
    """Lists the variables around a function that it changes. Few bodies need reading for that."""
    targets = filter(None, map(scope.find, function.targets))
    is_likely = any(isinstance(_origin(e), Literal | Sum) or _is_builder(e) for e in targets)
    # A local function may well do its work through another.
    is_local = any(each.kind == "function" and function in each.inner for each in scope.enclosing())
    if not is_likely and not (is_local and function.name):
        return []
    body = function.body()
    changed = (*body.added, *sorted(body.reassigned - body.added.keys()))
    return [name for name in changed if scope.find(name)]


def _left_by(function: Function, name: str) -> Term:
    body = function.body()
    return body.added.get(name) or body.names.get(name) or function


def _added_by(function: Function, name: str, call: Call) -> Term:
    body, added = function.body(), _left_by(function, name)
    parameters = body.signature.parameters
    if name in body.added and name not in body.reassigned:
        if isinstance(call.callee, Name) and call.callee.scope.find(call.name) is function:
            return AddedInside(call.at, call, added)
        if isinstance(call.callee, Member) and call.name in _LOOPS and len(parameters) == 1:
            return Repeated(call.at, parameters[0], call.callee.owner, added)
    owner = [call.callee.owner] if isinstance(call.callee, Member) else []
    return Change(call.at, [added, *owner, *call.arguments])
