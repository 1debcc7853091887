"""A TOML file's values, and the way from a value back to its place."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from promptsize.config.shapes import KeyPath
from promptsize.errors import Unreadable
from promptsize.source import Location, Source, line_end

if TYPE_CHECKING:
    from promptsize.config.toml_ranges import TomlEntry


class TomlDocument:
    def __init__(self, source: Source) -> None:
        self.source = source

    def values(self) -> dict[str, Any]:
        """Raises `Unreadable`, located at the culprit."""
        try:
            return tomlkit.parse(self.source.text).unwrap()
        except TOMLKitError as error:
            reason = re.sub(r"\.? at line \d+ col \d+$|\.$", "", str(error))
            if at_end := reason.endswith(("'\\x00'", "end of file")):
                reason = "the file ends before a bracket or quote is closed"
            culprit = self._repeated_key() if "already exists" in reason else None
            location = culprit or self._stopping_place(error, at_end)
            raise Unreadable(f"Invalid TOML: {reason}.", location) from None

    @cached_property
    def entries(self) -> "list[TomlEntry]":
        from promptsize.config.toml_ranges import toml_entries

        return toml_entries(self.source)

    def locate(self, path: KeyPath, *, key: bool = False) -> Location:
        """The value or key at `path`, or the nearest place above it that can be found."""
        for depth in range(len(path), 0, -1):
            if entry := self._first_entries.get(path[:depth]):
                is_value = not key and entry.path == path and entry.value.start >= entry.key.start
                return entry.value if is_value else entry.key
        return self.source.whole.first_line()

    @cached_property
    def _first_entries(self) -> "dict[KeyPath, TomlEntry]":
        entries = self.entries[::-1]
        implied = {each.path[:depth]: each for each in entries for depth in range(len(each.path))}
        return implied | {each.path: each for each in entries}

    def _repeated_key(self) -> Location | None:
        """tomlkit only notices one further on."""
        repeats = (each for each in self.entries if each is not self._first_entries[each.path])
        return next((each.key for each in repeats), None)

    def _stopping_place(self, error: TOMLKitError, at_end: bool) -> Location:
        text = self.source.text
        offset = len(text.rstrip())
        if isinstance(error, ParseError) and not at_end:
            # tomlkit numbers lines as splitlines does, form feeds and all.
            offset = sum(map(len, text.splitlines(keepends=True)[: error.line - 1])) + error.col
        word = len(re.split(r"[\s=,\[{]", text[:offset])[-1])
        return Location(self.source, offset - word, line_end(text, offset))
