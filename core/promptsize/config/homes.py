"""Which files are budget files, and which part of each is ours."""

import re
from pathlib import Path
from typing import Any

from promptsize.config.shapes import KeyPath
from promptsize.errors import Unreadable
from promptsize.files import Files
from promptsize.spelling import near_miss

OWN = "promptsize.toml"
AGENT = "agent.toml"
PYPROJECT = "pyproject.toml"
NAMES = (OWN, AGENT, PYPROJECT)
"""Within one folder, the first that is a budget file counts."""

_TOOL = re.compile(rb"^[ \t\[]*(?:tool[ \t]*\.[ \t]*|(?=promptsize\b))[\"']?([\w-]+)", re.MULTILINE)


def is_budget_file(files: Files, path: Path) -> bool:
    if path.name not in NAMES or not (files.is_file(path) or files.is_link(path)):
        return False
    if path.name == OWN:
        return True
    try:
        data = files.read(path)
        if path.name == PYPROJECT and not _mentions_us(data):
            return False
        from promptsize.config.toml_document import TomlDocument
        from promptsize.source import Source

        values = TomlDocument(Source.decode(path, data)).values()
    except Unreadable:
        # A file that may hold a budget must not pass just because it is broken.
        return path.name == PYPROJECT or files.is_file(path.with_name("SOUL.md"))
    return our_key(path, values) is not None


def our_key(path: Path, values: dict[str, Any]) -> KeyPath | None:
    """In a file that is shared with other programs, our table as it was spelt."""
    prefix, wanted = (("tool",), "promptsize") if path.name == PYPROJECT else ((), "budget")
    table = values.get("tool") if prefix else values
    keys = [key for key in table if near_miss(key, [wanted])] if isinstance(table, dict) else []
    return (*prefix, wanted if wanted in keys else keys[0]) if keys else None


def _mentions_us(data: bytes) -> bool:
    """Most pyproject.toml files are large and not ours, and tomlkit is slow."""
    tools = {name.decode() for name in _TOOL.findall(data.removeprefix(b"\xef\xbb\xbf"))}
    return any(tool[0] in "pP" and near_miss(tool, ["promptsize"]) for tool in tools)
