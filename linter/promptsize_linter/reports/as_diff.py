"""A unified diff, built from the edits so that no search for what changed is needed."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from itertools import islice
from typing import NamedTuple

from promptsize.api import Project
from promptsize.api.fixing import EditedFile, FieldChange, as_saved, field_changes
from promptsize_linter.terminal import paint, printable, shown_path

_CONTEXT = 3
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_LINE = re.compile(r".*\n|.+")
_LONE_CR = re.compile(r"\r(?!\n)")


class _Change(NamedTuple):
    """Lines of the old text, and the lines of the new one that stand in their place."""

    old: range
    new: range


def diff_lines(project: Project, file: EditedFile, *, is_patch: bool) -> Iterator[str]:
    """Yields a file's diff, and a card's field by field.

    git refuses a whole patch for one bad file, so in a patch all that it can't apply is quoted.
    """
    # git follows no links.
    name = shown_path(file.original.path.resolve())
    fields = list(_by_field([*field_changes(project, file)], printable(name)))
    lines = _unified(file, printable(name))
    if fields and not is_patch:
        yield from fields
    elif file.original.contained:
        yield from _quoted(fields or lines, "the card is packed inside the file")
    elif name.startswith("../") or os.path.isabs(name):
        yield from _quoted(fields or lines, "the file is outside this folder")
    else:
        yield from (f"# {line}" for line in fields)
        yield from lines


def shown(line: str) -> str:
    """Colours a line of a diff, and on a terminal spells out its control characters."""
    text = line.removesuffix("\r")
    safe = "\t".join(map(printable, text.split("\t"))) if sys.stdout.isatty() else text
    return paint(safe, _COLOURS.get(line[0])) + line[len(text) :]


def _quoted(lines: Iterable[str], reason: str) -> Iterator[str]:
    yield f"# git apply skips this change, since {reason}."
    yield from (f"# {line}" for line in lines)


def _by_field(changes: Sequence[FieldChange], name: str) -> Iterator[str]:
    """Yields hunks whose line numbers count within the field that each one names."""
    yield from (f"--- a/{name}", f"+++ b/{name}") if changes else ()
    for field, old, new in changes:
        # A card's line is often a whole paragraph, so one is context enough.
        lines = unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=1)
        for line in islice(lines, 2, None):
            yield f"{line} {printable(field)}" if line.startswith("@@") else line


def _unified(file: EditedFile, name: str) -> Iterator[str]:
    texts = as_saved(file)
    old, new = map(_LINE.findall, texts)
    # Without the tab, `patch` ends a name at its first space.
    name += "\t" if " " in name else ""
    yield "--- /dev/null" if file.is_new else f"--- a/{name}"
    yield f"+++ b/{name}"
    # A lone CR ends a line for the edits but not for git, so their line numbers are no guide.
    whole = _Change(range(len(old)), range(len(new)))
    touched = [whole] if file.is_new or any(map(_LONE_CR.search, texts)) else _touched(file)
    changes = (_narrowed(each, old, new) for each in touched)
    for hunk in _hunks([each for each in changes if each.old or each.new]):
        yield from _hunk_lines(hunk, old, new)


def _touched(file: EditedFile) -> Iterator[_Change]:
    """Yields the lines that the edits touch. Edits that share a line make one change."""
    text = file.original.text
    done = line = growth = 0
    change = None
    for start, end, replacement in file.edits:
        first = line + text.count("\n", done, start)
        done, line = end, first + text.count("\n", start, end)
        if change and first >= change.old.stop:
            yield change
            change = None
        old, new = (change.old.start, change.new.start) if change else (first, first + growth)
        growth += replacement.count("\n") - (line - first)
        change = _Change(range(old, line + 1), range(new, line + 1 + growth))
    if change:
        yield change


def _narrowed(change: _Change, old: Sequence[str], new: Sequence[str]) -> _Change:
    # After a text's last line break there is no line.
    before, after = (
        range(len(t))[r.start : r.stop] for t, r in zip((old, new), change, strict=True)
    )
    while before and after and old[before[-1]] == new[after[-1]]:
        before, after = before[:-1], after[:-1]
    while before and after and old[before[0]] == new[after[0]]:
        before, after = before[1:], after[1:]
    return _Change(before, after)


def _hunks(changes: Sequence[_Change]) -> list[list[_Change]]:
    hunks: list[list[_Change]] = []
    for change in changes:
        if hunks and change.old.start - hunks[-1][-1].old.stop <= 2 * _CONTEXT:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    return hunks


def _hunk_lines(hunk: Sequence[_Change], old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    first, last = hunk[0], hunk[-1]
    above, below = min(_CONTEXT, first.old.start), min(_CONTEXT, len(old) - last.old.stop)
    old_span = _span(first.old.start - above, last.old.stop + below)
    new_span = _span(first.new.start - above, last.new.stop + below)
    yield f"@@ -{old_span} +{new_span} @@"
    done = first.old.start - above
    for before, after in hunk:
        yield from _marked(" ", old[done : before.start])
        yield from _marked("-", old[before.start : before.stop])
        yield from _marked("+", new[after.start : after.stop])
        done = before.stop
    yield from _marked(" ", old[done : done + below])


def _span(start: int, stop: int) -> str:
    if stop - start == 1:
        return str(stop)
    return f"{start + 1 if start < stop else start},{stop - start}"


def _marked(mark: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
