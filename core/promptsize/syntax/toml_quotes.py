"""Finds a missing quote in broken TOML, which parsers report as whatever they trip on next."""

import re

from promptsize.base.errors import Unreadable
from promptsize.base.text.source import Location, Source

_TOKEN = re.compile(
    r"""
    (?P<skipped> \#.* | ^[ \t]*\[\[?[\w.-]+\]\]?[ \t]*$ )
    | (?P<string> \"\"\"(?s:\\.|[^\\])*?"{3,5} | '''(?s:.)*?'{3,5}
        | "(?!"")(?:\\.|[^"\\\n])*+" | '(?!'')[^'\n]*+' )
    | (?P<unclosed> ["'].* )
    | (?P<bare> [^\s"'\#=,\[\]{}] [^\n\#=,\[\]{}]*+ ) (?P<is_key>=)?
    | [=,\[\]{}]
    """,
    re.VERBOSE | re.MULTILINE,
)
_MEANT_AS_NO_STRING = re.compile(r"(?i:true|false|[+-]?(?:inf|nan)|[+-]?\.?\d.*)")
_QUOTES = "\"'“”‘’`"
_LONGEST_EXAMPLE = 60


def missing_quote(source: Source, stop: int) -> Unreadable | None:
    """Returns the first string before the offset `stop` that lacks one quote or both."""
    brackets: list[str] = []
    last, expects_value = None, False
    for token in _TOKEN.finditer(source.text):
        if token.start() >= stop:
            break
        if token["skipped"]:
            continue
        if token["unclosed"]:
            return _unclosed(source, token)
        if bare := token["bare"]:
            # In ["a, "b"] the first string runs on to the quote that opens the second.
            if last and last["string"] and last.end() == token.start() and bare[-1] in "\"'":
                return _unclosed(source, last)
            is_value = expects_value and not token["is_key"]
            if is_value and not _MEANT_AS_NO_STRING.fullmatch(bare.rstrip()):
                return _unquoted(
                    Location(source, token.start(), token.start() + len(bare.rstrip()))
                )
        elif token[0] in ("[", "{") and expects_value:
            brackets.append(token[0])
        elif token[0] in ("]", "}") and brackets:
            brackets.pop()
        starts_item = token[0] in ("[", ",") and brackets[-1:] == ["["]
        last, expects_value = token, starts_item or token[0].endswith("=")
    return None


def _unclosed(source: Source, token: re.Match[str]) -> Unreadable:
    message = "Invalid TOML: this string has no closing quote."
    return Unreadable(message, Location(source, *token.span()))


def _unquoted(place: Location) -> Unreadable:
    example = place.text.strip(_QUOTES)[:_LONGEST_EXAMPLE]
    return Unreadable(f'Invalid TOML: a string needs quotes, as in "{example}".', place)
