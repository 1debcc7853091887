"""Works out what names, members and imports stand for."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

from promptsize.base.text.source import Location
from promptsize.formats.code.following.additions import extended
from promptsize.formats.code.following.building import any_of, derived, generated, through_choices
from promptsize.formats.code.following.lookup import Files, wildcards_around
from promptsize.formats.code.following.methods import Methods
from promptsize.formats.code.following.values import (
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
)
from promptsize.formats.code.parsing.expressions import SELVES
from promptsize.formats.code.parsing.scopes import Scope
from promptsize.formats.code.parsing.terms import (
    AddedByMethods,
    Class,
    Import,
    Member,
    Name,
    Opaque,
    Parameter,
    Term,
)

_LINE_BREAKS = ("linesep", "NewLine", "EOL")
_PARENTS = ("super", "base")


class Names(ABC):
    def __init__(self, files: Files) -> None:
        self.files = files
        self.language = files.language
        self.top = Frame()
        """The frame of all that stands outside a followed call."""
        self._as_assigned = Frame()
        """The frame in which an attribute has only what it was assigned."""
        self._methods = Methods(has_implicit_self=self.language.has_implicit_self)
        self._instances: dict[Class, Instance] = {}

    @abstractmethod
    def value(self, term: Term, frame: Frame) -> Value: ...

    @abstractmethod
    def result(self, closure: Closure) -> Value:
        """Returns what a function gives for any arguments."""

    def later(self, terms: Sequence[Term], frame: Frame) -> Later:
        return Later(lambda: [self.value(each, frame) for each in terms])

    def named(self, term: Name, frame: Frame) -> Value:
        name, scope = term.name, term.scope
        if term.local:
            return self._bound(term.local, scope, frame)
        if name in SELVES and not scope.owner:
            return Instance(term.at, None)
        if name in (*SELVES, *_PARENTS) and scope.owner:
            receiver = frame.receiver or self.instance(scope.owner)
            bases = self.ancestors(scope.owner)[1:]
            if name in SELVES:
                return receiver
            return self.instance(bases[0]) if bases else Unknown(term.at, stands_for_text=True)
        for outer in scope.enclosing():
            if outer.kind == "class" and outer.owner and self.language.has_implicit_self:
                own = frame.receiver if outer.owner is scope.owner else None
                if found := self.attribute(own or self.instance(outer.owner), name, term.at, scope):
                    return found
            elif outer is not scope and outer.kind != "class" and name in outer.names:
                return self._bound(outer.names[name], outer, frame)
        # A function or a type may be used above its declaration.
        if scope.kind == "file" and name in scope.names:
            return self._bound(scope.names[name], scope, frame)
        return self._from_elsewhere(term)

    def _bound(self, term: Term, scope: Scope, frame: Frame) -> Value:
        if scope.kind == "function" or isinstance(term, Parameter):
            return self.value(term, frame)
        # What fills a file's variable that is declared with no value, we can't see.
        is_unfilled = scope.kind == "file" and isinstance(term, Opaque) and not term.operands
        return Unknown(term.at, stands_for_text=True) if is_unfilled else self.value(term, self.top)

    def _from_elsewhere(self, term: Name) -> Value:
        name, path = term.name, term.at.source.path
        if name in self.language.library or name.endswith("!"):
            return Module(term.at, name, path, is_library=True)
        for each in wildcards_around(term.scope):
            if found := self.files.in_module(each.module, path, name):
                return self.value(found, self.top)
        if found := self.files.in_neighbours(name, path):
            return self.value(found, self.top)
        if name in ("crate", "super"):
            return Module(term.at, name, path)
        return Unknown(term.at, stands_for_text=_may_be_text(name, term.scope.owner))

    def definition_of(self, term: Term) -> Term | None:
        """Returns the term that a name is bound to, in whichever file, without working it out."""
        if isinstance(term, Import):
            return self.files.in_module(term.module, term.at.source.path, term.member)
        if isinstance(term, Member) and isinstance(term.owner, Name):
            owner = term.owner.local or term.owner.scope.find(term.owner.name)
            if isinstance(owner, Import) and not owner.member:
                return self.definition_of(replace(owner, member=term.name))
        if not isinstance(term, Name):
            return None
        scopes = (each for each in term.scope.enclosing() if term.name in each.names)
        found = term.local or next((each.names[term.name] for each in scopes), None)
        if isinstance(found, Import):
            return self.definition_of(found)
        is_outside = not found and term.name not in self.language.library
        return self.files.in_neighbours(term.name, term.at.source.path) if is_outside else found

    def imported(self, term: Import) -> Value:
        path = term.at.source.path
        package = re.split(r"[./:]", term.module.removeprefix("node:"))[0]
        is_library = package in self.language.library or term.member in self.language.library
        is_library = is_library and not self.files.of_module(term.module, path)
        module = Module(term.at, term.module, path, is_library)
        return self.member(module, term.member, term.at) if term.member else module

    def member(self, owner: Value, name: str, at: Location, reader: Scope | None = None) -> Value:
        match owner:
            case Module() if name in _LINE_BREAKS:
                return generated(at, "\n")
            case Module(is_library=True):
                return owner
            case Module():
                if found := self.files.in_module(owner.name, owner.importer, name):
                    return self.value(found, self.top)
                separator = self.language.module_separator
                inner = owner.name + ("" if owner.name.endswith(".") else separator) + name
                return replace(owner, at=at, name=inner)
            case Table() if name in owner.fields:
                return owner.fields[name]
            case Instance():
                value = self.attribute(owner, name, at, reader)
                return value or Unknown(at, _may_be_text(name, owner.of))
            case Choice() if not owner.is_text:
                return through_choices(owner, lambda arm: self.member(arm, name, at))
            case Unknown():
                return derived(at, [owner])
        return Unknown(at) if name in ("length", "Length", "Count") else derived(at, [owner])

    def instance(self, of: Class) -> Instance:
        if of not in self._instances:
            self._instances[of] = Instance(of.at, of)
        return self._instances[of]

    def ancestors(self, of: Class) -> list[Class]:
        """Lists a class and then those of its bases that are the project's."""
        found = [of]
        for each in found:
            bases = (self.value(base, self.top) for base in each.bases)
            known = (base.of for base in bases if isinstance(base, Instance) and base.of)
            found += [base for base in known if base not in found]
        return found

    def attribute(
        self, owner: Instance, name: str, at: Location, reader: Scope | None = None
    ) -> Value | None:
        """Gives it with what methods add to it, but for `reader`, which keeps its own account."""
        if name in owner.arguments:
            return owner.arguments[name]()
        for each in self.ancestors(owner.of) if owner.of else ():
            if values := list(self._assigned(each, owner, name)):
                value = any_of(at, name, values)
                return extended(value.at, [value, *self._added(owner.of, name, reader)])
        return None

    def added_by_methods(self, term: AddedByMethods, frame: Frame) -> Value:
        owner = None if frame is self._as_assigned else term.setter.owner
        added = self._added(owner, term.name, term.setter)
        return Series(term.at, added, is_list=bool(added))

    def _added(self, to: Class | None, name: str, but: Scope | None) -> list[Value]:
        return [
            self.value(term, self.top)
            for each in (self.ancestors(to) if to else ())
            for term in self._methods.added(each, name, but)
        ]

    def _assigned(self, of: Class, owner: Instance, name: str) -> Iterator[Value]:
        if term := of.scope.names.get(name):
            value = self.value(term, self.top)
            if isinstance(value, Closure):
                method = replace(value, receiver=owner)
                decorators = value.function.body().signature.decorators
                is_property = any(each.name.endswith("property") for each in decorators)
                is_getter = value.at.source.text.startswith("get ", value.at.start)
                yield self.result(method) if is_property or is_getter else method
                return
            if not isinstance(term, Opaque) or term.operands:
                yield value
        # Seen from another method, a method's parameters aren't known.
        for term in self._methods.assigned(of, name):
            yield self.value(term, self._as_assigned)


def _may_be_text(name: str, owner: Class | None) -> bool:
    """Tells whether a name that isn't found is likely to be a constant of the program's."""
    return (name.isupper() and len(name) > 1) or bool(owner and owner.is_partial)
