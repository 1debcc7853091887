"""Which source files may take text from some others, told without parsing any.

It errs on the side of too many, since the parser has the last word.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

_SCRIPT_ENDING = re.compile(r"\.[cm]?[jt]sx?$")
# Each of these starts with fixed text, which makes the search many times quicker.
_SCRIPT_IMPORTS = [
    re.compile(rb"""%b[\s(]*["']((?:\.|[@~]/)[^"'\n]*)""" % word)
    for word in (b"from", b"import", b"require")
]
_TYPES_IMPORT = re.compile(
    rb"port (?:type (?:\{[\w\s,$]*\}|[\w$]+)|\{(?:\s*type [\w$]+(?: as [\w$]+)?,?)++\s*\}) from\b"
)
_PYTHON_FROM = re.compile(rb"from +(\.*)([\w.]*) +import")
_PYTHON_IMPORT = re.compile(rb"import *(?:\([^)]*|(?:.*\\\r?\n)*.*)")
_TYPE = re.compile(rb"\b(?:class|enum|interface|record|struct) +([A-Z]\w*)")
_NAMED_FOR_THEIR_FOLDER = ("__init__", "index", "lib", "main", "mod")
_MOST_SEARCHES = 100
"""Past this many passes over all the bytes, parsing would be the quicker way to know."""

_Sources = Mapping[Path, bytes]


def importers(changed: Collection[Path], sources: _Sources) -> set[Path]:
    """Finds the sources that may import one of the changed files, by however many steps."""
    found: set[Path] = set()
    for family in set(map(_family, changed)):
        start = {path for path in changed if _family(path) == family}
        kin = {path: data for path, data in sources.items() if _family(path) == family}
        imported = {".js": _script_modules, ".py": _python_modules}.get(family)
        found |= _by_imports(start, kin, imported) if imported else _by_mentions(start, kin)
    return found


def _family(path: Path) -> str:
    ending = path.suffix.lower()
    return ".js" if _SCRIPT_ENDING.match(ending) else ending.replace(".pyw", ".py")


def _by_imports(
    changed: set[Path], sources: _Sources, imported: Callable[[str, bytes], Iterator[str]]
) -> set[Path]:
    """Follows import statements back. A module goes by its whole path, or else by its last name."""
    users: defaultdict[str, list[Path]] = defaultdict(list)
    for path, data in sources.items():
        for module in set(imported(posixpath.dirname(path.as_posix()), data)):
            users[module].append(path)
    reached, waiting = set(changed), list(changed)
    while waiting:
        path = waiting.pop()
        for spelling in {path.with_suffix(""), _package(path)}:
            new = {*users.pop(spelling.as_posix(), ()), *users.pop(spelling.name, ())} - reached
            reached |= new
            waiting += new
    return reached


def _script_modules(folder: str, data: bytes) -> Iterator[str]:
    # A type carries no text, and without these far fewer files lead to each other.
    data = _TYPES_IMPORT.sub(b"", data)
    for written in (each for pattern in _SCRIPT_IMPORTS for each in pattern.findall(data)):
        name = _SCRIPT_ENDING.sub("", written.decode(errors="replace"))
        is_relative, path = name.startswith("."), posixpath.join(folder, name)
        yield posixpath.normpath(path) if is_relative else posixpath.basename(name)


def _python_modules(folder: str, data: bytes) -> Iterator[str]:
    written = _PYTHON_IMPORT.findall(data)
    for dots, module in _PYTHON_FROM.findall(data):
        written.append(module.rpartition(b".")[2])
        if dots and not module:
            yield posixpath.normpath(folder + "/.." * (len(dots) - 1))
    yield from re.findall(r"\w+", b" ".join(written).decode(errors="replace"))


def _by_mentions(changed: set[Path], sources: _Sources) -> set[Path]:
    """Takes any mention of a module for a use of it, in languages that need no import."""
    unreached = {path: data for path, data in sources.items() if path not in changed}
    searched: set[bytes] = set()
    latest = list(changed)
    while latest and unreached:
        names = {name for path in latest for name in _names(path, sources.get(path, b""))}
        names -= searched
        searched |= names
        if len(searched) > _MOST_SEARCHES:
            return set(sources)
        folders = tuple(f"{_package(path).as_posix()}/" for path in latest)
        latest = [
            path
            for path, data in unreached.items()
            if path.as_posix().startswith(folders) or any(_has_word(data, n) for n in names)
        ]
        for path in latest:
            del unreached[path]
    return sources.keys() - unreached.keys()


def _names(path: Path, data: bytes) -> Iterator[bytes]:
    """Yields the words by which another file may refer to this one."""
    yield _package(path).name.encode(errors="replace")
    if path.suffix in (".cs", ".java"):
        yield from _TYPE.findall(data)


def _package(path: Path) -> Path:
    """Returns a module's path with no ending, or its folder if it is known by that."""
    is_shared = path.stem in _NAMED_FOR_THEIR_FOLDER or path.suffix in (".go", ".cs")
    return path.parent if is_shared else path.with_suffix("")


def _has_word(data: bytes, word: bytes) -> bool:
    # With the word first, the search can skip ahead to it.
    return word in data and bool(re.search(rb"%b\b(?<!\w%b)" % ((re.escape(word),) * 2), data))
