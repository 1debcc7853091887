"""A lore entry's keys as one line, with commas between them."""

import json
import re
from collections.abc import Sequence

from promptsize.syntax.json_nodes import dump_json

# As in SillyTavern, a comma inside a /regular expression/ is part of it.
_KEY = re.compile(
    r"""\s*+(?:(?P<quoted>"(?:\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}|[^"\\])*+")\s*+(?:,|$)
    |(?P<pattern>/(?:\\.|[^/\\])++/[a-z]*+)\s*+(?:,|$)
    |(?P<plain>[^,]*+),?)""",
    re.VERBOSE,
)


def read_keys(line: str) -> tuple[str, ...]:
    keys = []
    for match in _KEY.finditer(line):
        if match["quoted"]:
            keys.append(json.loads(match["quoted"], strict=False))
        elif key := match["pattern"] or match["plain"].strip():
            keys.append(key)
    return tuple(keys)


def keys_line(keys: Sequence[str]) -> str:
    """Puts quotation marks around each key that wouldn't read back without them."""
    line = ", ".join(key if _stands_alone(key) else dump_json(key) for key in keys)
    return line if read_keys(line) == tuple(keys) else ", ".join(map(dump_json, keys))


def _stands_alone(key: str) -> bool:
    return key.isprintable() and "===" not in key and read_keys(key) == (key,)
