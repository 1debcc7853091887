"""Finds what a name is bound to: in another file."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.base.files import StrPath
from promptsize.base.guards import SCANNED_BYTES
from promptsize.base.text.source import Source
from promptsize.formats.code.parsing.files import SourceFile, parsed
from promptsize.formats.code.parsing.scopes import Scope
from promptsize.formats.code.parsing.terms import Class, Import, Term
from promptsize.model.reading import Reading

_MOST_FILES = 100
_WILDCARD = re.compile(r"(?:import |export |::)\*")


class Files:
    """The source files that one file's prompts draw on. Each read is a recorded dependency."""

    def __init__(self, own: SourceFile, reading: Reading) -> None:
        self.own = own
        self.language = own.language
        self.times_given_up = 0
        """How often a file that may have supplied a name couldn't be looked into."""
        self._reading = reading
        self._parsed = {own.source.path: own}
        self._sources: dict[Path, Source | None] = {own.source.path: own.source}
        self._modules: dict[tuple[str, Path], list[Path]] = {}

    def of_module(self, module: str, importer: Path) -> list[Path]:
        key = module, importer
        if key not in self._modules:
            self._modules[key] = self._present(self.language.modules(*key, self._reading))
        return self._modules[key]

    def in_module(self, module: str, importer: Path, name: str) -> Term | None:
        return self._exported(self.of_module(module, importer), name, set())

    def in_neighbours(self, name: str, path: Path) -> Term | None:
        paths = self._present(self.language.neighbours(name, path, self._reading))
        return self._exported(paths, name, {path})

    def _present(self, paths: Iterable[StrPath]) -> list[Path]:
        root, files = os.path.join(self._reading.root, ""), self._reading.files
        normal = map(os.path.normpath, paths)
        return [Path(each) for each in normal if each.startswith(root) and files.is_file(each)]

    def _exported(self, paths: Iterable[Path], name: str, seen: set[Path]) -> Term | None:
        for path in paths:
            if path in seen or not (scope := self._scope(path, name)):
                continue
            seen.add(path)
            if term := scope.names.get(name):
                return term
            # A static import names the members of a file's class.
            own = scope.names.get(path.stem) if self.language.has_implicit_self else None
            if isinstance(own, Class) and (term := own.scope.names.get(name)):
                return term
            for each in scope.wildcards:
                if term := self._exported(self.of_module(each.module, path), name, seen):
                    return term
        return None

    def _scope(self, path: Path, name: str) -> Scope | None:
        """Parses a file, unless its text shows that it can't supply a name."""
        if path not in self._sources:
            try:
                self._sources[path] = self._reading.read(path)
            except Unreadable:
                self._sources[path] = None
        source = self._sources[path]
        if source and not (name in source.text or _WILDCARD.search(source.text)):
            return None
        scope = self._within_limits(source) if source else None
        if not scope:
            self.times_given_up += 1
        return scope

    def _within_limits(self, source: Source) -> Scope | None:
        if source.path not in self._parsed:
            if len(self._parsed) > _MOST_FILES or len(source.text) > SCANNED_BYTES:
                return None
            self._parsed[source.path] = parsed(source, self.language)
        try:
            return self._parsed[source.path].scope
        except Unreadable:
            return None


def wildcards_around(scope: Scope) -> Iterator[Import]:
    return (each for outer in scope.enclosing() for each in outer.wildcards)
