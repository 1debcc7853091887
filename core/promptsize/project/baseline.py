"""The baseline file: sizes that are accepted for now, as ceilings."""

from collections.abc import Mapping
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import folder_name, folder_path, require_inside
from promptsize.base.memo import remembered
from promptsize.base.text.source import Location, Source
from promptsize.model.findings import Problem
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.settings.shapes import TEXT, WHOLE, Key, ListOf, Mistake, Table
from promptsize.project.budgets.lookup import Budgets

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

    @property
    def is_whole(self) -> bool:
        """Whether it holds a size that may not grow, as opposed to excusing an overshoot."""
        return self.rule == "grew"


class Ceiling(NamedTuple):
    size: int
    tokenizer: str
    """Empty unless the size is in tokens."""


Ceilings = Mapping[CeilingKey, Ceiling]


class Baseline(NamedTuple):
    path: Path
    ceilings: Ceilings
    problems: tuple[Problem, ...] = ()


class Accepted(NamedTuple):
    """What the baselines say about one prompt or bundle."""

    baselines: Mapping[str, Baseline]
    """The baseline nearest to each folder that holds some of its text."""
    lost_file: Path | None = None
    """If it has no ceiling: a file that has one and is gone, as after a rename."""

    def ceiling(self, key: CeilingKey) -> Ceiling | None:
        baseline = self.baselines.get(folder_name(key.path))
        return baseline.ceilings.get(key) if baseline else None


class Baselines:
    def __init__(self, budgets: Budgets) -> None:
        self.memo = budgets.memo
        self._budgets = budgets

    @remembered
    def for_folder(self, folder: Path) -> Baseline | None:
        """Finds the nearest baseline in or above a folder."""
        path, top = folder / BASELINE, self._budgets.outer_top(folder)
        if self.memo.files.is_file(path) or self.memo.files.is_link(path):
            return self._read(path, top or folder)
        return None if folder in (top, folder.parent) else self.for_folder(folder.parent)

    def accepted(self, subject: Budgeted) -> Accepted | None:
        """Looks a subject up in its baselines.

        It counts nothing, so that the hook can ask it of every prompt.
        """
        nearest = {}
        for folder in map(folder_name, subject.paths):
            if baseline := self._for_folder_name(folder):
                nearest[folder] = baseline
        if not nearest:
            return None
        accepted, own = Accepted(nearest), nearest.get(folder_name(subject.path))
        if own and whole_key(subject) not in own.ceilings:
            return accepted._replace(lost_file=self._lost_file(own.path.parent))
        return accepted

    @remembered
    def _for_folder_name(self, folder: str) -> Baseline | None:
        return self.for_folder(folder_path(folder))

    @remembered
    def _lost_file(self, folder: Path) -> Path | None:
        baseline = self.for_folder(folder)
        recorded = (key.path for key in (baseline.ceilings if baseline else ()) if key.is_whole)
        return next(filterfalse(self.memo.files.is_file, recorded), None)

    def _read(self, path: Path, root: Path) -> Baseline:
        try:
            require_inside(self.memo.files, path, root)
            return _parse(path, self.memo.files.read(path))
        except Unreadable as error:
            location = error.location or Location.of_file(path)
            return Baseline(path, {}, (Problem("invalid-config", location, f"{error} {_REMEDY}"),))


def whole_key(subject: Budgeted) -> CeilingKey:
    """Names the ceiling that `baseline --all` sets on a prompt's or a bundle's tokens."""
    return CeilingKey(subject.path, subject.name or "", "grew", "", "token")


def dump(baseline: Baseline) -> str:
    """Writes one sorted line for each ceiling, so that diffs are short and merges easy."""
    import tomlkit

    rows = []
    for key, ceiling in baseline.ceilings.items():
        path = key.path.relative_to(baseline.path.parent).as_posix()
        if any("\ud800" <= character <= "\udfff" for character in path):
            raise PromptsizeError(f"A baseline can't name {path}, which isn't UTF-8. Rename it.")
        rows.append(key._asdict() | {"path": path} | ceiling._asdict())
    lines = []
    for row in sorted(rows, key=lambda row: tuple(row.values())):
        cells = [
            f"{k} = {tomlkit.item(value).as_string()}" for k, value in row.items() if value != ""
        ]
        lines.append(f"  {{ {', '.join(cells)} }},\n")
    return f"{_HEADER}version = {VERSION}\nceilings = [\n{''.join(lines)}]\n"


def _parse(path: Path, data: bytes) -> Baseline:
    from promptsize.syntax.toml_document import TomlDocument

    document = TomlDocument(Source.decode(path, data))
    values = document.values()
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
            key = CeilingKey(
                path.parent / row["path"], *(row.get(k, "") for k in CeilingKey._fields[1:])
            )
            ceiling = Ceiling(row["size"], row.get("tokenizer", ""))
            # A merge can leave two lines for one thing.
            ceilings[key] = min(ceiling, ceilings.get(key, ceiling))
    problems = (
        Problem("invalid-config", document.locate(at, key=in_key), f"{message} {_REMEDY}")
        for at, message, in_key, _ in mistakes
    )
    return Baseline(path, ceilings, tuple(problems))
