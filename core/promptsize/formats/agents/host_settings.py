"""A host's own settings in a project. A value of the wrong type is taken for no value."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.files import Files, require_inside
from promptsize.base.text.source import Source
from promptsize.model.hosts.record import SettingsFiles
from promptsize.syntax.key_path import value_at

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = rf"{_STRING}|//.*|(?s:/\*.*?(?:\*/|\Z))"
_LAST_COMMA = rf"{_STRING}|,(?=\s*+[\]}}])"


class _Layer(NamedTuple):
    folder: Path
    values: Any


class HostSettings:
    def __init__(
        self, wanted: SettingsFiles, files: Files, folders: Sequence[Path], root: Path
    ) -> None:
        """Reads the settings in some folders, of which the last is the strongest."""
        self.unreadable: list[Path] = []
        self._merges_lists = wanted.merges_lists
        self._layers: list[_Layer] = []
        for folder in reversed(folders):
            for name in wanted.names:
                if files.is_file(path := folder / name):
                    try:
                        self._layers.append(_Layer(folder, read_values(files, path, root)))
                    except Unreadable:
                        self.unreadable.append(path)

    def values(self, key: str) -> Iterator[Any]:
        """Yields what each file sets a key to, strongest first."""
        return (value for _, value in self._set(key))

    def number(self, key: str) -> float | None:
        for value in self.values(key):
            is_number = type(value) in (int, float, str) and re.fullmatch(
                r"\d{1,12}(\.\d+)?", str(value)
            )
            if is_number:
                return float(value)
        return None

    def strings(self, key: str) -> list[tuple[Path, str]]:
        """Lists a key's one string or its several, each with the folder whose settings have it."""
        found: list[tuple[Path, str]] = []
        for folder, value in self._set(key):
            items = value if isinstance(value, list) else [value]
            found += ((folder, each.strip()) for each in items if isinstance(each, str))
            if not (self._merges_lists and isinstance(value, list)):
                break
        return [each for each in found if each[1]]

    def _set(self, key: str) -> Iterator[tuple[Path, Any]]:
        found = (
            (folder, value_at(values, key.split("."))) for folder, values in self._layers if key
        )
        return (each for each in found if each[1] is not None)


def read_values(files: Files, path: Path, root: Path) -> Any:
    """Parses JSON with comments, TOML or YAML. Raises `Unreadable`."""
    require_inside(files, path, root)
    return _parsed(path, files.read(path))


@lru_cache(maxsize=64)
def _parsed(path: Path, data: bytes) -> Any:
    source = Source.decode(path, data)
    if not source.text.strip():
        return None
    if path.suffix == ".toml":
        from promptsize.syntax.toml_document import TomlDocument

        return TomlDocument(source).values()
    if path.suffix == ".yaml":
        from promptsize.syntax.yaml_nodes import parse_yaml

        return parse_yaml(source).value
    from promptsize.syntax.json_nodes import parse_json

    text = re.sub(_LAST_COMMA, r"\1", re.sub(_COMMENT, r"\1", source.text))
    return parse_json(Source(path, text)).value
