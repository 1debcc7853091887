"""What the prose view says, and how it is written."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from promptsize.formats.sillytavern.prose_view.keys import keys_line

FIELD_TITLES = {
    "name": "Name",
    "description": "Description",
    "personality": "Personality",
    "scenario": "Scenario",
    "first_mes": "First message",
    "mes_example": "Example messages",
    "depth_prompt": "Character's note",
    "system_prompt": "System prompt",
    "post_history_instructions": "Post-history instructions",
    "creator_notes": "Creator's notes",
}
GREETING, LORE = "greeting", "lore"
OPTION = r"(?i:keys|always on|enabled) *+:"
_HEADING_WORDS = "|".join(["lore", "greeting", *FIELD_TITLES.values()])
MARKED_LINE = re.compile(
    rf"^(?:\\*+(?:=== .*|==++ *+(?i:{_HEADING_WORDS})\b.*|{OPTION}.*)|.* ===[ \t]*+)$", re.MULTILINE
)
"""A line of ours, a damaged one, or text that looks like one and so has a backslash in front."""


class Block(NamedTuple):
    """A field, a greeting or a lore entry. All but the first two members are an entry's."""

    kind: str
    """A field's name, `GREETING` or `LORE`."""
    text: str = ""
    label: str = ""
    """Says which stored entry this is. A new one has none."""
    title: str = ""
    keys: tuple[str, ...] = ()
    always_on: bool = False
    enabled: bool = True


def written(blocks: Iterable[Block], first_greeting: int = 1) -> str:
    numbers = count(first_greeting)
    return "".join(f"{line}\n" for block in blocks for line in _lines(block, numbers))


def _lines(block: Block, numbers: Iterator[int]) -> Iterator[str]:
    if block.kind == LORE:
        label = f" #{block.label}" if block.label else ""
        title = f": {block.title}" if block.title else ""
        yield f"=== Lore{label}{title} ==="
        yield f"Keys: {keys_line(block.keys)}".rstrip(" ")
        yield f"Always on: {'yes' if block.always_on else 'no'}"
        if not block.enabled:
            yield "Enabled: no"
        yield ""
    elif block.kind == GREETING:
        yield f"=== Greeting {next(numbers)} ==="
    else:
        yield f"=== {FIELD_TITLES[block.kind]} ==="
    if block.text:
        yield MARKED_LINE.sub(r"\\\g<0>", block.text)
    yield ""
