"""Text for a terminal: colour, width, and users' text made harmless."""

import os
import re
import sys
import unicodedata
from pathlib import Path

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out what would move the cursor or reorder the line, and bytes that are no text."""
    if text.isascii() and text.isprintable():
        return text
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def paint(text: str, style: str | None) -> str:
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style and text and _has_colour() else text


def shown_path(path: Path) -> str:
    """Spells a path relative to the working folder, with slashes."""
    here = os.getcwd().rstrip(os.sep) + os.sep
    name = str(path)
    if name.startswith(here):
        name = name.removeprefix(here)
    elif path.drive.lower() == Path(here).drive.lower():
        name = os.path.relpath(name)
    return name.replace(os.sep, "/")


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def fit(text: str, cells: int) -> str:
    """Pads or cuts text to exactly that width."""
    if width(text) > cells:
        text = text[:cells]
        while width(text) >= cells:
            text = text[:-1]
        text += "…"
    return text + " " * (cells - width(text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _has_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal or bool(os.environ.get("FORCE_COLOR"))
