"""The baseline file: sizes that are accepted for now, as ceilings."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import Files, require_inside
from promptsize.base.text.source import Location, Source
from promptsize.model.findings import Problem
from promptsize.model.settings.shapes import TEXT, WHOLE, Key, ListOf, Mistake, Table
from promptsize.project.budgets.lookup import Lookup

BASELINE = "promptsize-baseline.toml"
VERSION = 1
_HEADER = "# Written by `promptsize baseline`. A size listed here passes until it grows.\n"
_REMEDY = "Correct it, or write it afresh with promptsize baseline --raise."


class CeilingKey(NamedTuple):
    """What a ceiling is a ceiling on."""

    path: Path
    """The prompt's file, or the budget file that declares the bundle."""
    name: str
    rule: str
    limit: str
    unit: str


class Ceiling(NamedTuple):
    size: int
    tokenizer: str
    """Empty unless the size is in tokens."""


Ceilings = Mapping[CeilingKey, Ceiling]


class Baseline(NamedTuple):
    path: Path
    ceilings: Ceilings
    problems: tuple[Problem, ...] = ()


class Baselines:
    """Finds the nearest baseline above a folder. Make one for each run: it never looks twice."""

    def __init__(self, files: Files, lookup: Lookup) -> None:
        self.found: dict[Path, Baseline | None] = {}
        self._files = files
        self._lookup = lookup

    def governing(self, folder: Path) -> Baseline | None:
        if folder not in self.found:
            path, top = folder / BASELINE, self._lookup.top_level(folder)
            if self._files.is_file(path) or self._files.is_link(path):
                self.found[folder] = self._read(path, top or folder)
            else:
                is_last = folder in (top, folder.parent)
                self.found[folder] = None if is_last else self.governing(folder.parent)
        return self.found[folder]

    def ceiling(self, gauge: CeilingKey) -> Ceiling | None:
        baseline = self.governing(gauge.path.parent)
        return baseline.ceilings.get(gauge) if baseline else None

    def problems(self) -> Iterable[Problem]:
        distinct = {each.path: each for each in self.found.values() if each}
        return [problem for each in distinct.values() for problem in each.problems]

    def _read(self, path: Path, root: Path) -> Baseline:
        try:
            require_inside(self._files, path, root)
            return _parse(path, self._files.read(path))
        except Unreadable as error:
            location = error.location or Location.of_file(path)
            return Baseline(path, {}, (Problem("invalid-config", location, f"{error} {_REMEDY}"),))


def dump(baseline: Baseline) -> str:
    """One sorted line for each ceiling, so that diffs are short and merges easy."""
    import tomlkit

    rows = []
    for gauge, ceiling in baseline.ceilings.items():
        path = gauge.path.relative_to(baseline.path.parent).as_posix()
        if any("\ud800" <= character <= "\udfff" for character in path):
            raise PromptsizeError(f"A baseline can't name {path}, which isn't UTF-8. Rename it.")
        rows.append(gauge._asdict() | {"path": path} | ceiling._asdict())
    lines = []
    for row in sorted(rows, key=lambda row: tuple(row.values())):
        cells = [f"{key} = {tomlkit.item(row[key]).as_string()}" for key in row if row[key] != ""]
        lines.append(f"  {{ {', '.join(cells)} }},\n")
    return f"{_HEADER}version = {VERSION}\nceilings = [\n{''.join(lines)}]\n"


@lru_cache(maxsize=8)
def _parse(path: Path, data: bytes) -> Baseline:
    """Remembered, since an editor asks at every keystroke."""
    from promptsize.syntax.toml_document import TomlDocument

    document = TomlDocument(Source.decode(path, data))
    values = _quickly(document.source.text) or document.values()
    if values.get("version") != VERSION:
        message = f"This promptsize reads only baselines with version = {VERSION}."
        raise Unreadable(message, document.locate(("version",)))
    required = ("path", "rule", "unit", "size")
    keys = {name: Key(TEXT) for name in (*CeilingKey._fields, "tokenizer")} | {"size": Key(WHOLE)}
    shape = Table({"version": Key(WHOLE), "ceilings": Key(ListOf(Table(keys, required=required)))})
    mistakes: list[Mistake] = []
    ceilings: dict[CeilingKey, Ceiling] = {}
    for row in shape.read(values, (), mistakes).get("ceilings", ()):
        if row.keys() >= set(required):
            gauge = CeilingKey(
                path.parent / row["path"], *(row.get(k, "") for k in CeilingKey._fields[1:])
            )
            ceiling = Ceiling(row["size"], row.get("tokenizer", ""))
            # A merge can leave two lines for one thing.
            ceilings[gauge] = min(ceiling, ceilings.get(gauge, ceiling))
    problems = (
        Problem("invalid-config", document.locate(at, key=in_key), f"{message} {_REMEDY}")
        for at, message, in_key, _ in mistakes
    )
    return Baseline(path, ceilings, tuple(problems))


def _quickly(text: str) -> dict[str, Any] | None:
    """tomlkit is better at saying what is wrong, but too slow for thousands of sound lines."""
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None
