"""A stored string as an editor can show it, and the way back."""

import re

from promptsize.base.text.differences import edits_between
from promptsize.base.text.edits import Edit, OffsetMap, apply_edits

# An editor would break a line at the first, take the second for a binary file, or lose the rest.
_UNSHOWABLE = re.compile(r"[\r\x00\ud800-\udfff]")
_STAND_INS = {"\r": "␍", "\0": "␀"}


def shown(stored: str) -> str:
    text = stored.replace("\r\n", "\n")
    return _UNSHOWABLE.sub(lambda match: _STAND_INS.get(match[0], "\ufffd"), text)


def shown_offsets(stored: str) -> OffsetMap:
    """Maps a stored string onto what is shown."""
    return OffsetMap([Edit(*match.span(), "\n") for match in re.finditer("\r\n", stored)])


def retyped(stored: str, typed: str) -> str:
    """Returns the string that is shown as `typed`, and is as `stored` wherever that is unedited."""
    if (before := shown(stored)) == typed:
        return stored
    place = shown_offsets(stored).back
    ending = "\r\n" if stored.partition("\n")[0].endswith("\r") and "\n" in stored else "\n"

    def as_stored(text: str) -> str:
        # Before a bare LF, a CR would be taken for part of the line's ending.
        text = text.replace("\n", ending).replace("␍\n", "␍\r\n")
        return text.replace("␍", "\r").replace("␀", "\0")

    edits = edits_between(before, typed)
    text = apply_edits(stored, (Edit(place(a), place(b), as_stored(new)) for a, b, new in edits))
    return text if shown(text) == typed else as_stored(typed)
