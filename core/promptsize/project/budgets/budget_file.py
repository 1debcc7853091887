"""One budget file, read as far as it is sound. A mistake costs only the value that has it."""

import posixpath
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import Files, require_inside
from promptsize.base.guards import CONTAINER_BYTES
from promptsize.base.lazy import cached_property
from promptsize.base.patterns import PatternIndex, Patterns
from promptsize.base.text.source import Location, Source
from promptsize.model.findings import ALWAYS_ERRORS, RuleName, Severity
from promptsize.model.hosts.catalogue import HOSTS, HostName
from promptsize.model.settings.costs import LedgerSettings
from promptsize.model.settings.runtime import CompactionSettings, FitSettings
from promptsize.model.settings.shapes import Mistake
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import (
    TOKENIZER_KEYS,
    Layer,
    choose_tokenizer,
    window_conflict,
)
from promptsize.project.budgets.schema import SETTINGS, budget_file_shape
from promptsize.syntax.key_path import KeyPath
from promptsize.syntax.toml_document import TomlDocument
from promptsize.tokenizers import UnknownTokenizer

_OURS_IN_AN_AGENTS = ("rules", "fit", "compaction", "scan_code")


class BudgetFile:
    """A parsed budget file. Key paths here leave out the `tool.promptsize` of a pyproject.toml."""

    def __init__(self, path: Path, files: Files, root: Path, *, named: bool = False) -> None:
        self.path = path
        self.folder = path.parent
        self._folder_prefix = f"{self.folder.as_posix().rstrip('/')}/"
        self.document = TomlDocument(Source(path, ""))
        self.prefix: KeyPath = ()
        self.failure: Unreadable | None = None
        self.mistakes: list[Mistake] = []
        self._lifted: dict[KeyPath, KeyPath] = {}
        """Where a setting really stands, if that is inside the `sillytavern` table."""

        read_tokenizer = partial(self._read_tokenizer, files, root)
        self._tables = self._read(files, None if named else root)
        self.exclude = Patterns(self._tables.get("exclude", ()))
        self.scan_code: bool = self._tables.get("scan_code", True)
        self.budget = self._layer(self._tables.get("budget", {}), ("budget",), read_tokenizer)
        self.entries = self._entries("prompt", read_tokenizer)
        self.bundles = self._entries("bundle", read_tokenizer)
        self.host_bundles = list(filter(self.host_of, self.bundles))
        self._entry_index = PatternIndex([each.files for each in self.entries])
        self._bundle_index = PatternIndex([each.files for each in self.bundles])
        self.severities = self._severities()
        self.silenced = {rule for rule, severity in self.severities.items() if severity == "off"}
        self.fit = FitSettings(**self._tables.get("fit", {}))
        self.compaction = CompactionSettings(**self._tables.get("compaction", {}))
        self.ledger = LedgerSettings(**self._tables.get("ledger", {}))
        self.prices: Mapping[str, Mapping[str, float]] = self._tables.get("prices", {})

    def locate(self, path: KeyPath, *, key: bool = False) -> Location:
        return self.document.locate((*self.prefix, *self._lifted.get(path, path)), key=key)

    def table(self, layer: Layer) -> Mapping[str, Any]:
        """Returns all that is sound in an entry or a bundle, settings or not."""
        kind, index = layer.path
        table: Mapping[str, Any] = self._tables[str(kind)][index]
        return table

    def layer_at(self, path: KeyPath) -> Layer:
        """Returns the entry or the bundle with this path."""
        kind, index = path
        return (self.bundles if kind == "bundle" else self.entries)[int(index)]

    def bundle_name(self, layer: Layer) -> str:
        return self._bundle_names[int(layer.path[-1])]

    @cached_property
    def _bundle_names(self) -> list[str]:
        """Numbers a name that an earlier bundle has, since a baseline knows bundles by name."""
        uses: Counter[str] = Counter()
        names = []
        for name in map(self._plain_name, self.bundles):
            uses[name] += 1
            names.append(f"{name} #{uses[name]}" if uses[name] > 1 else name)
        return names

    def _plain_name(self, layer: Layer) -> str:
        table, host = self.table(layer), self.host_of(layer)
        contents = list(layer.files.lines)
        if host:
            folder = posixpath.normpath(self.folder_of(layer))
            place = "" if folder == "." else f" in {folder}"
            contents.insert(0, f"{HOSTS[host].title} at start-up{place}")
        only = " (descriptions)" if table.get("descriptions_only") else ""
        return table.get("name") or ", ".join(contents) + only

    def host_of(self, bundle: Layer) -> HostName | None:
        return self.table(bundle).get("host")

    def folder_of(self, bundle: Layer) -> str:
        """Returns the folder in which a bundle's host starts, as it is written."""
        return self.table(bundle).get("folder") or "."

    def relative(self, path: Path) -> str | None:
        """Spells a path as patterns see it."""
        # Path.relative_to is too slow to call for every file.
        name, folder = path.as_posix(), self._folder_prefix
        return name[len(folder) :] if name.startswith(folder) else None

    def entries_for(self, path: Path) -> list[Layer]:
        name = self.relative(path) if self.entries else None
        return [self.entries[at] for at in self._entry_index.matching(name)] if name else []

    def bundles_for(self, path: Path) -> list[Layer]:
        name = self.relative(path) if self.bundles else None
        return [self.bundles[at] for at in self._bundle_index.matching(name)] if name else []

    def selects(self, name: str) -> bool:
        """Tells whether an entry or a bundle makes a prompt of a name, as `relative` spells it.

        A bundle with `select` takes only some strings, and says nothing of the file as a whole.
        """
        if self._entry_index.matching(name):
            return True
        bundles = (self.bundles[at] for at in self._bundle_index.matching(name))
        return any("select" not in each.values for each in bundles)

    def _read(self, files: Files, root: Path | None) -> dict[str, Any]:
        try:
            if root:
                require_inside(files, self.path, root)
            self.document = TomlDocument(Source.decode(self.path, files.read(self.path)))
            values = self._our_part(self.document.values())
        except Unreadable as failure:
            self.failure = failure
            return {}
        shape = budget_file_shape(shared=self.path.name == file_names.AGENT)
        tables: dict[str, Any] = shape.read(values, (), self.mistakes)
        return tables

    def _our_part(self, values: dict[str, Any]) -> dict[str, Any]:
        if self.path.name == file_names.AGENT:
            # The agent has a [prompt] table and others of its own.
            ours = {*(file_names.our_key(self.path, values) or ()), *_OURS_IN_AN_AGENTS}
            return {
                key: value
                for key, value in values.items()
                if key in ours or (key in ("prompt", "bundle", "exclude") and type(value) is list)
            }
        if self.path.name != file_names.PYPROJECT:
            return values
        self.prefix = file_names.our_key(self.path, values) or ()
        table: Any = values if self.prefix else None
        for key in self.prefix:
            table = table[key]
        if not isinstance(table, dict):
            raise Unreadable("The file has no [tool.promptsize] table.", self.locate(()))
        if self.prefix != ("tool", "promptsize"):
            spelt = ".".join(map(str, self.prefix))
            message = f"Unknown table [{spelt}]. Did you mean [tool.promptsize]?"
            correction = "promptsize" if self.prefix[0] == "tool" else None
            self.mistakes.append(Mistake((), message, in_key=True, correction=correction))
        return table

    def _entries(self, kind: str, read_tokenizer: Callable[[str], bytes]) -> list[Layer]:
        tables = enumerate(self._tables.get(kind, ()))
        return [self._layer(table, (kind, index), read_tokenizer) for index, table in tables]

    def _layer(
        self, table: Mapping[str, Any], path: KeyPath, read_tokenizer: Callable[[str], bytes]
    ) -> Layer:
        values = {key: value for key, value in table.items() if key in SETTINGS}
        front_end = values.get("sillytavern", {})
        for key in sorted(front_end.keys() & SETTINGS.keys()):
            inner = front_end.pop(key)
            if key not in values:
                values[key], self._lifted[*path, key] = inner, (*path, "sillytavern", key)
            elif values[key] != inner:
                message = f"{key} is set differently beside this table. Keep one of them."
                self.mistakes.append(Mistake((*path, "sillytavern", key), message, in_key=True))
        if conflict := window_conflict(values):
            self.mistakes.append(Mistake((*path, "max_response_tokens"), conflict))
            del values["max_response_tokens"]
        named = [key for key in values if key in TOKENIZER_KEYS]
        if len(named) > 1:
            message = "model and tokenizer are one setting. Keep one of them."
            self.mistakes.append(Mistake((*path, named[1]), message, in_key=True))
            del values[named[1]]
        try:
            tokenizer = choose_tokenizer(values, read_tokenizer)
        except PromptsizeError as error:
            meant = error.correction if isinstance(error, UnknownTokenizer) else None
            self.mistakes.append(Mistake((*path, named[0]), str(error), correction=meant))
            del values[named[0]]
            tokenizer = None
        return Layer(values, path, tokenizer, Patterns(table.get("files", ())))

    def _read_tokenizer(self, files: Files, root: Path, name: str) -> bytes:
        path = self.folder / name
        require_inside(files, path, root)
        return files.read(path, CONTAINER_BYTES)

    def _severities(self) -> dict[RuleName, Severity | Literal["off"]]:
        severities = dict(self._tables.get("rules", {}))
        for rule in ALWAYS_ERRORS:
            if severities.pop(rule, "error") != "error":
                message = f"{rule} is always an error, or a budget could pass unchecked."
                self.mistakes.append(Mistake(("rules", rule), message))
        return severities
