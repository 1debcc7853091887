"""Which files are budget files, and which part of each is ours."""

import re
from pathlib import Path
from typing import Any

from promptsize.base.errors import Unreadable
from promptsize.base.files import Files
from promptsize.base.spelling import near_miss
from promptsize.base.text.source import Source
from promptsize.syntax.key_path import KeyPath

OWN = "promptsize.toml"
AGENT = "agent.toml"
PYPROJECT = "pyproject.toml"
NAMES = (OWN, AGENT, PYPROJECT)
"""Within one folder, the first that is a budget file counts."""

# Most pyproject.toml files are large and not ours, and tomlkit is slow.
_MENTION = re.compile(rb"(?i)\bp[mport_-]{3,7}s[aisez]{2,4}\b")


def is_budget_file(files: Files, path: Path) -> bool:
    if path.name not in NAMES or not (files.is_file(path) or files.is_link(path)):
        return False
    if path.name == OWN:
        return True
    try:
        data = files.read(path)
        # Without its NULs, a file saved as UTF-16 is found too, and so gets its error.
        if path.name == PYPROJECT and not _MENTION.search(data.replace(b"\0", b"")):
            return False
        from promptsize.syntax.toml_document import TomlDocument

        values = TomlDocument(Source.decode(path, data)).values()
    except Unreadable:
        # A file that may hold a budget must not pass just because it is broken.
        return path.name == PYPROJECT or files.is_file(path.with_name("SOUL.md"))
    return our_key(path, values) is not None


def our_key(path: Path, values: dict[str, Any]) -> KeyPath | None:
    """Finds our table, however spelt or misplaced, in a file that is shared with other programs."""
    if path.name != PYPROJECT:
        return _spelling_of("budget", values)
    for tool in ("tool", "tools"):
        if found := _spelling_of("promptsize", values.get(tool)):
            return tool, *found
    return _spelling_of("promptsize", values)


def _spelling_of(wanted: str, table: object) -> KeyPath | None:
    keys = [key for key in table if near_miss(key, [wanted])] if isinstance(table, dict) else []
    return (wanted if wanted in keys else keys[0],) if keys else None
