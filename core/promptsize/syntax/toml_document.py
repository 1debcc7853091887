"""A TOML file's values, and the way from a value back to its place."""

import re
import tomllib
from typing import TYPE_CHECKING, Any

from promptsize.base.errors import Unreadable
from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location, Source, line_end
from promptsize.syntax.key_path import KeyPath

if TYPE_CHECKING:
    from tomlkit.exceptions import TOMLKitError

    from promptsize.syntax.toml_ranges import TomlEntry


class TomlDocument:
    def __init__(self, source: Source) -> None:
        self.source = source

    def values(self) -> dict[str, Any]:
        """Parses the file, or raises `Unreadable`, located at the culprit."""
        try:
            return tomllib.loads(self.source.text)
        except (ValueError, RecursionError):
            return self._values_by_tomlkit()

    def _values_by_tomlkit(self) -> dict[str, Any]:
        """Parses with tomlkit, which is slow, but knows newer TOML and explains errors better."""
        import tomlkit
        from tomlkit.exceptions import TOMLKitError

        from promptsize.syntax.toml_quotes import missing_quote

        try:
            return tomlkit.parse(self.source.text).unwrap()
        except TOMLKitError as error:
            reason = re.sub(r"\.? at line \d+ col \d+$|\.$", "", str(error))
            if at_end := reason.endswith(("'\\x00'", "end of file")):
                reason = "the file ends before a bracket or quote is closed"
            culprit = self._repeated_key() if "already exists" in reason else None
            location = culprit or self._stopping_place(error, at_end)
            cause = missing_quote(self.source, line_end(self.source.text, location.end))
            raise cause or Unreadable(f"Invalid TOML: {reason}.", location) from None

    @cached_property
    def entries(self) -> "list[TomlEntry]":
        from promptsize.syntax.toml_ranges import toml_entries

        return toml_entries(self.source)

    def locate(self, path: KeyPath, *, key: bool = False) -> Location:
        """Finds the value or key at `path`, or the nearest place above it that can be found."""
        if not key and path in self._first_entries:
            entry = self._first_entries[path]
            # A table's value starts with its header, and is too long to point at.
            return entry.value if entry.value.start >= entry.key.start else entry.key
        above = (self._keys.get(path[:depth]) for depth in range(len(path), 0, -1))
        return next(filter(None, above), self.source.whole.first_line())

    @cached_property
    def _first_entries(self) -> "dict[KeyPath, TomlEntry]":
        return {each.path: each for each in reversed(self.entries)}

    @cached_property
    def _keys(self) -> dict[KeyPath, Location]:
        implied = dict(place for each in reversed(self.entries) for place in each.implied)
        return implied | {path: each.key for path, each in self._first_entries.items()}

    def _repeated_key(self) -> Location | None:
        """Finds the first key that is repeated, which tomlkit only notices further on."""
        repeats = (each for each in self.entries if each is not self._first_entries[each.path])
        return next((each.key for each in repeats), None)

    def _stopping_place(self, error: "TOMLKitError", at_end: bool) -> Location:
        from tomlkit.exceptions import ParseError

        text = self.source.text
        offset = len(text.rstrip())
        if isinstance(error, ParseError) and not at_end:
            # tomlkit numbers lines as splitlines does, form feeds and all.
            offset = sum(map(len, text.splitlines(keepends=True)[: error.line - 1])) + error.col
        word = len(re.split(r"[\s=,\[{]", text[:offset])[-1])
        return Location(self.source, offset - word, line_end(text, offset))
