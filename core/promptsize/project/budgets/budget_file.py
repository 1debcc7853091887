"""One budget file, read as far as it is sound. A mistake costs only the value that has it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import Files, require_inside
from promptsize.base.guards import CONTAINER_BYTES
from promptsize.base.text.source import Location, Source
from promptsize.checks import rules
from promptsize.model.findings import Severity
from promptsize.model.settings.prompt import SETTINGS
from promptsize.model.settings.shapes import KeyPath, Mistake
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import (
    TOKENIZER_KEYS,
    Layer,
    choose_tokenizer,
    window_conflict,
)
from promptsize.project.budgets.patterns import Patterns
from promptsize.project.budgets.schema import budget_file_shape
from promptsize.syntax.toml_document import TomlDocument


class BudgetFile:
    """Key paths here leave out the `tool.promptsize` of a pyproject.toml."""

    def __init__(self, path: Path, files: Files, root: Path, *, named: bool = False) -> None:
        self.path = path
        self.folder = path.parent
        self._folder_prefix = f"{self.folder.as_posix().rstrip('/')}/"
        self.consulted = {path}
        self.document = TomlDocument(Source(path, ""))
        self.prefix: KeyPath = ()
        self.failure: Unreadable | None = None
        self.mistakes: list[Mistake] = []
        self._lifted: dict[KeyPath, KeyPath] = {}
        """Where a setting really stands, if that is inside the `sillytavern` table."""
        self._files = files
        self._root = root

        self.tables = self._read(named)
        self.exclude = Patterns(self.tables.get("exclude", ()))
        self.budget = self._layer(self.tables.get("budget", {}), ("budget",))
        self.entries = self._entries("prompt")
        self.bundles = self._entries("bundle")
        self.severities = self._severities()

    def locate(self, path: KeyPath, *, key: bool = False) -> Location:
        return self.document.locate((*self.prefix, *self._lifted.get(path, path)), key=key)

    def table(self, layer: Layer) -> Mapping[str, Any]:
        """All that is sound in an entry or a bundle, settings or not."""
        kind, index = layer.path
        table: Mapping[str, Any] = self.tables[str(kind)][index]
        return table

    def bundle_name(self, layer: Layer) -> str:
        return self.table(layer).get("name") or ", ".join(layer.files.lines)

    def relative(self, path: Path) -> str | None:
        """A path as patterns see it."""
        # Path.relative_to would be most of the time that a cached prompt takes.
        name, folder = path.as_posix(), self._folder_prefix
        return name[len(folder) :] if name.startswith(folder) else None

    def entries_for(self, path: Path) -> list[Layer]:
        name = self.relative(path) if self.entries else None
        return [entry for entry in self.entries if name and name in entry.files]

    def _read(self, named: bool) -> dict[str, Any]:
        try:
            if not named:
                require_inside(self._files, self.path, self._root)
            self.document = TomlDocument(Source.decode(self.path, self._files.read(self.path)))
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
            ours = {*(file_names.our_key(self.path, values) or ()), "rules", "fit", "compaction"}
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

    def _entries(self, kind: str) -> list[Layer]:
        tables = enumerate(self.tables.get(kind, ()))
        return [self._layer(table, (kind, index)) for index, table in tables]

    def _layer(self, table: Mapping[str, Any], path: KeyPath) -> Layer:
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
            tokenizer = choose_tokenizer(values, self._read_tokenizer)
        except PromptsizeError as error:
            self.mistakes.append(Mistake((*path, named[0]), str(error)))
            del values[named[0]]
            tokenizer = None
        return Layer(values, path, tokenizer, Patterns(table.get("files", ())))

    def _read_tokenizer(self, name: str) -> bytes:
        path = self.folder / name
        self.consulted.add(self._files.resolve(path))
        require_inside(self._files, path, self._root)
        return self._files.read(path, CONTAINER_BYTES)

    def _severities(self) -> dict[str, Severity | Literal["off"]]:
        severities = dict(self.tables.get("rules", {}))
        for rule in rules.ALL:
            if rule.always_error and severities.pop(rule.name, "error") != "error":
                message = f"{rule.name} is always an error, or a budget could pass unchecked."
                self.mistakes.append(Mistake(("rules", rule.name), message))
        return severities
