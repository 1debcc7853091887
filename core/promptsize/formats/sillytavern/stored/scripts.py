"""Regex scripts, of which only those that change the prompt alone matter here.

Any other changed its message as that was stored, or changes only what is displayed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from promptsize.formats.sillytavern.stored.typed_fields import FieldReader, as_number
from promptsize.syntax.json_nodes import Node


class Script(NamedTuple):
    pattern: str
    name: str = ""
    replacement: str = ""
    trims: Sequence[str] = ()
    placements: Sequence[object] = ()
    macros_in_pattern: int = 0
    """1 expands the pattern's macros, and 2 also escapes their values."""
    min_depth: float | None = None
    max_depth: float | None = None


_NAMES = {
    "findRegex": ("pattern", str),
    "scriptName": ("name", str),
    "replaceString": ("replacement", str),
    "placement": ("placements", list),
    "substituteRegex": ("macros_in_pattern", int),
}


def read_scripts(listed: Node | None, reader: FieldReader) -> list[Script]:
    scripts = []
    for node in reader.items(listed, dict):
        value = node.value
        if value.get("promptOnly") and not value.get("disabled"):
            options = reader.renamed(node, _NAMES)
            if options.get("pattern"):
                least, most = as_number(value.get("minDepth")), as_number(value.get("maxDepth"))
                trims = reader.texts(node, "trimStrings")
                scripts.append(Script(trims=trims, min_depth=least, max_depth=most, **options))
    return scripts


def carried_scripts(holder: Node | None, reader: FieldReader) -> list[Script]:
    """Reads the scripts that a card or a preset carries."""
    return read_scripts(reader.listed(reader.table(holder, "extensions"), "regex_scripts"), reader)
