"""Puts edits back into a file's bytes, leaving everything else as it was saved."""

import re
from collections.abc import Sequence

from promptsize.base.text.edits import Edit, OffsetMap, apply_edits
from promptsize.base.text.source import BOM

_LINE_ENDING = re.compile(rb"\r\n?|\n")


def line_ending(data: bytes) -> str:
    """Returns the ending for new lines, which is that of the file's first."""
    first = _LINE_ENDING.search(data)
    return first[0].decode() if first else "\n"


def edit_as_saved(data: bytes, edits: Sequence[Edit]) -> bytes:
    """Applies edits made against the normalised text, keeping the BOM and each line's ending."""
    text = data.decode()
    dropped = [Edit(*match.span()) for match in re.finditer(f"^{BOM}", text)]
    dropped += (Edit(*match.span(), "\n") for match in re.finditer("\r\n", text))
    saved_offset = OffsetMap(dropped).back
    ending = line_ending(data)
    saved_edits = (
        Edit(saved_offset(start), saved_offset(end), replacement.replace("\n", ending))
        for start, end, replacement in edits
    )
    return apply_edits(text, saved_edits).encode()
