"""What is being typed in a TOML file, from the text before the cursor. That never parses."""

import re
from typing import Literal, NamedTuple

_TOKEN = re.compile(
    r"""#.*|(?P<word>[\w-]+)|(?P<string>"(?:[^"\\\n]|\\.)*(?P<shut>")?|'[^'\n]*(?P<closed>')?)"""
    r"|[\n\[\]{},=]"
)

Expected = Literal["table", "key", "value"]


class Cursor(NamedTuple):
    expected: Expected
    path: tuple[str, ...]
    """The path of the table that a name is wanted in, or of the key that a value is wanted for."""
    typed: str
    """The unfinished word or string."""
    in_list: bool
    """Whether it is inside the brackets of a list, or the double ones of a header."""


def cursor_after(text: str) -> Cursor | None:
    """Works out what is being typed. Returns None in a comment, or right after something whole."""
    tokens = list(_TOKEN.finditer(text))
    typed = ""
    if tokens and (last := tokens[-1]).end() == len(text):
        if last[0][0] in "#]}" or last["shut"] or last["closed"]:
            return None
        typed = tokens.pop()[0] if last["word"] or last["string"] else ""

    expected: Expected = "key"
    table: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    opened: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = []
    header_brackets = 0
    for token in tokens:
        sign = token[0]
        if token["word"] or token["string"]:
            if expected != "value":
                names += (sign.strip("\"'"),)
        elif sign == "\n" and not opened:
            table = names if expected == "table" else table
            expected, names, header_brackets = "key", (), 0
        elif sign == "=":
            expected = "value"
        elif sign == "[" and expected != "value":
            expected, table, header_brackets = "table", (), header_brackets + 1
        elif sign in "[{":
            opened.append((sign, table, names))
            if sign == "{":
                expected, table, names = "key", table + names, ()
        elif sign in "]}" and opened:
            expected, (_, table, names) = "value", opened.pop()
        elif sign == "," and opened and opened[-1][0] == "{":
            expected, names = "key", ()
    in_list = opened[-1][0] == "[" if opened else header_brackets > 1
    return Cursor(expected, table + names, typed, in_list)
