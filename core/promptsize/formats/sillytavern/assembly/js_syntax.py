"""Respells JavaScript's regular expressions for the `regex` package."""

import re
from functools import lru_cache

_ESCAPE = r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|c[A-Za-z]|0[0-7]{0,2}|.)"
_UNICODE_ESCAPE = r"\\(?:[pP]\{[\w=]+\}|u\{[0-9a-fA-F]{1,6}\})|" + _ESCAPE
_TOKEN = r"""
    \[ (?P<negation>\^?) (?P<members>(?:[^\]\\]|\\.)*) \]
  | \\k<(?P<name>\w+)> | \\(?P<number>[1-9])(?![0-9])
  | (?P<foreign> \(\?(?![:=!<]|[ims-]+:) | \(\* | (?:[*+?]|\{[0-9]+,?[0-9]*\})\+ )
  | \{[0-9]+,?[0-9]*\} | [{.^$] |
"""
_PAIR = re.compile(r"(?i)\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_IN_LINE = r"[^\n\r\u2028\u2029]"
# JavaScript's classes are ASCII, but its case folding is not.
_CLASSES = {
    r"\w": "A-Za-z0-9_",
    r"\W": r"\x00-/:-@\[-^`{-\x7f\P{ASCII}",
    r"\d": "0-9",
    r"\D": r"\x00-/:-\x7f\P{ASCII}",
    r"\s": r"\s",
    r"\S": r"\S",
}
_SHARED_ESCAPES = "bfnrtvsS"


class NotJavaScript(ValueError):
    """The pattern has syntax that only other dialects know."""


def respelled(source: str, flags: str) -> str:
    if "u" in flags:
        source = _PAIR.sub(lambda m: from_units(chr(int(m[1], 16)) + chr(int(m[2], 16))), source)
    escape = _UNICODE_ESCAPE if "u" in flags else _ESCAPE
    tokens = re.compile(_TOKEN + escape, re.VERBOSE | re.DOTALL)
    pattern = tokens.sub(lambda token: _token(token, flags, escape), as_units(source, flags))
    if "y" in flags:
        pattern = rf"\A(?:{pattern})"
    return f"(?i){pattern}" if "i" in flags else pattern


# Each key of a book asks for the same text.
@lru_cache(maxsize=4)
def as_units(text: str, flags: str) -> str:
    """Returns a text as a pattern sees it. Without the flag `u`, an emoji is two characters."""
    return text if "u" in flags else _ASTRAL.sub(_surrogates, text)


def from_units(units: str) -> str:
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _surrogates(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _token(token: re.Match[str], flags: str, escape: str) -> str:
    if token["foreign"]:
        raise NotJavaScript
    if token["members"] is not None:
        return _class(token["negation"], token["members"], escape)
    if group := token["name"] or token["number"]:
        # A reference to a group that took no part matches nothing, and doesn't fail.
        return rf"(?({group})\g<{group}>)"
    match text := token[0]:
        case ".":
            return "(?s:.)" if "s" in flags else _IN_LINE
        case "^":
            return f"(?<!{_IN_LINE})" if "m" in flags else r"\A"
        case "$":
            return f"(?!{_IN_LINE})" if "m" in flags else r"\Z"
        case "{":
            return r"\{"
        case r"\w" | r"\W" | r"\d" | r"\D" | r"\b" | r"\B":
            return f"(?a:{text})"
    return _escape(text) if text.startswith("\\") else text


def _class(negation: str, members: str, escape: str) -> str:
    if not members:
        return "(?s:.)" if negation else "(?!)"
    pieces = []
    for first, last in re.findall(f"({escape}|.)(?:-({escape}|.))?", members, re.DOTALL):
        pieces.append(_member(first))
        if last:
            # Beside a class such as \w, a hyphen makes no range.
            pieces += r"\-" if first in _CLASSES or last in _CLASSES else "-", _member(last)
    return f"[{negation}{''.join(pieces)}]"


def _member(text: str) -> str:
    if text in _CLASSES:
        return _CLASSES[text]
    return _escape(text) if text.startswith("\\") else re.escape(text)


def _escape(text: str) -> str:
    if text.startswith(r"\u{"):
        return rf"\U{text[3:-1]:0>8}"
    if text.startswith(r"\c") and len(text) == 3:
        return rf"\x{ord(text[2]) % 32:02x}"
    # Any other letter stands for itself.
    letter = text[1:]
    is_plain = len(letter) == 1 and letter.isalpha() and letter not in _SHARED_ESCAPES
    return letter if is_plain else text
