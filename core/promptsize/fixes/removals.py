"""Tells the edits that took text away from those that only moved or respelt it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from promptsize.base.text.edits import Edit, OffsetMap, apply_edits, shared_ends
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import normalise
from promptsize.fixes.edited_file import EditedFile
from promptsize.syntax.markdown.links import targets, without_targets
from promptsize.syntax.quoting import decoded
from promptsize.syntax.toml_strings import ESCAPE

# Spacing, bold markers and a table's dashes are layout.
CONTENT = re.compile(r"[^\s*-]")
WORD = re.compile(r"\w")


def removals_from(file: EditedFile, files: Mapping[Path, EditedFile]) -> Iterator[Edit]:
    """Finds the edits that took text out of a file, and didn't put it anywhere else."""
    new_files = [_wording(each.text) for each in files.values() if each.is_new]
    text = file.original.text
    earlier: list[OffsetMap] = []
    for edits in file.steps:
        for start, end, replacement in _taken(text, edits, new_files):
            for offsets in reversed(earlier):
                start, end = offsets.back(start), offsets.back_end(end)
            yield Edit(start, max(start, end), replacement)
        text = apply_edits(text, edits)
        earlier.append(OffsetMap(edits))


def _taken(text: str, edits: Sequence[Edit], new_files: Sequence[str]) -> Iterator[Edit]:
    """Does so for one step. A link that is respelt to follow a move is still there."""
    inserted = [_wording(edit.text) for edit in edits if edit.start == edit.end]
    respelt = set(targets(text, Ranges())) if new_files else ()
    for edit in edits:
        start, end, replacement = edit
        old = text[start:end]
        head, tail = shared_ends(old, replacement) if replacement else (0, 0)
        if head + tail < len(old) and (start, end) not in respelt:
            # What goes to a new file leaves a pointer.
            elsewhere = new_files if replacement else inserted
            spellings = {_wording(old), _wording(_unescaped(old))}
            if not any(words in each for words in spellings for each in elsewhere):
                yield edit if WORD.search(replacement) else Edit(start + head, end - tail)


def _unescaped(text: str) -> str:
    """Returns a piece of a TOML string as a Markdown file would have it."""
    return "".join(span.text for span in decoded(text, 0, len(text), ESCAPE))


def _wording(text: str) -> str:
    """Returns a text without its layout, and without where its links lead."""
    return "".join(CONTENT.findall(without_targets(normalise(text))))
