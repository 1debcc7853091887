"""Finds what a class's methods do to its attributes."""

import re
from collections.abc import Iterator, Mapping, Sequence

from promptsize.formats.code.parsing.scopes import Scope
from promptsize.formats.code.parsing.terms import Class, Function, Term

_CHANGED = r"(?=(\w++) *(?::[^=\n]+)?(?:\+?=(?!=)|\.\w+\(|\[))"
_OWN_TARGET = re.compile(rf"\.(?:(?<=\bself\.)|(?<=\bthis\.)|(?<=\bcls\.)){_CHANGED}")
_ANY_TARGET = re.compile(rf"\b{_CHANGED}")


class Methods:
    """Reads only the methods whose text shows that they may change the attribute in question."""

    def __init__(self, *, has_implicit_self: bool) -> None:
        self._has_implicit_self = has_implicit_self
        self._by_target: dict[Class, Mapping[str, Sequence[Function]]] = {}

    def assigned(self, owner: Class, name: str) -> Iterator[Term]:
        for body, spelt in self._changing(owner, name):
            if spelt not in body.added:
                yield body.names[spelt]

    def added(self, owner: Class, name: str, but: Scope | None) -> Iterator[Term]:
        for body, spelt in self._changing(owner, name):
            if body is not but and spelt in body.added:
                yield body.added[spelt]

    def _changing(self, owner: Class, name: str) -> Iterator[tuple[Scope, str]]:
        """Yields the methods that change an attribute, each with how it spells the name."""
        if owner not in self._by_target:
            self._by_target[owner] = self._indexed(owner)
        for method in self._by_target[owner].get(name, ()):
            body = method.body()
            if f"self.{name}" in body.names:
                yield body, f"self.{name}"
            elif self._has_implicit_self and (name in body.added or name in body.reassigned):
                yield body, name

    def _indexed(self, owner: Class) -> Mapping[str, Sequence[Function]]:
        target = _ANY_TARGET if self._has_implicit_self else _OWN_TARGET
        found: dict[str, list[Function]] = {}
        for method in (each for each in owner.scope.inner if isinstance(each, Function)):
            for name in set(target.findall(method.at.text)):
                found.setdefault(name, []).append(method)
        return found
