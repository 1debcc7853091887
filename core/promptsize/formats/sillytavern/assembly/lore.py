"""A lore entry that was called for."""

from typing import NamedTuple

from promptsize.formats.sillytavern.stored.lore import Entry


class Lore(NamedTuple):
    entry: Entry
    content: str
    """The entry's text, with its macros expanded."""
    dropped: str = ""
    """Why it is not sent."""
