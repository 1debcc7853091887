"""The units that a budget is set in, and the limits that settings amount to."""

from collections.abc import Callable
from typing import NamedTuple

from promptsize.model.measuring.text import MeasuredText
from promptsize.model.settings.prompt import Settings


class Unit(NamedTuple):
    name: str
    size: Callable[[MeasuredText], int]
    start_of: Callable[[MeasuredText, int], int]
    """Where the unit with this index starts in the text as sent."""
    is_tokens: bool = False
    of_string: Callable[[str], int] | None = None
    """Sizes any text, if that takes no tokenizer."""


class Limit(NamedTuple):
    unit: Unit
    most: int


def _utf8(text: str) -> bytes:
    # A lone surrogate, which JSON can hold, is sent as U+FFFD: three bytes either way.
    return text.encode(errors="surrogatepass")


def _byte_start(text: MeasuredText, index: int) -> int:
    started = _utf8(text.sent)[: index + 1].translate(None, bytes(range(0x80, 0xC0)))
    return len(started) - 1


def _line_count(text: str) -> int:
    ended = text.count("\n")
    return ended + 1 if text and not text.endswith("\n") else ended


def _line_start(text: MeasuredText, index: int) -> int:
    return len(text.sent) - len(text.sent.split("\n", index)[-1])


def _plain(
    name: str, size: Callable[[str], int], start_of: Callable[[MeasuredText, int], int]
) -> Unit:
    return Unit(name, lambda text: size(text.sent), start_of, of_string=size)


TOKENS = Unit(
    "token",
    lambda text: text.tally.total,
    lambda text, n: text.tally.start_of(n),
    True,
)
PERMANENT_TOKENS = TOKENS._replace(name="permanent token")
BYTES = _plain("byte", lambda text: len(_utf8(text)), _byte_start)
CHARACTERS = _plain("character", len, lambda _, index: index)
LINES = _plain("line", _line_count, _line_start)


SETTING_OF = {
    TOKENS: "max_input_tokens",
    PERMANENT_TOKENS: "max_permanent_tokens",
    BYTES: "max_bytes",
    CHARACTERS: "max_chars",
    LINES: "max_lines",
}


def limits_of(settings: Settings) -> list[Limit]:
    limits = []
    for unit, key in SETTING_OF.items():
        if most := settings.budget if unit is TOKENS else getattr(settings, key):
            limits.append(Limit(unit, most))
    return limits
