"""Adds an empty greeting or lore entry to the view."""

from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.formats.sillytavern.readable.blocks import GREETING, LORE, Block, written
from promptsize.formats.sillytavern.readable.view import ReadableView
from promptsize.formats.sillytavern.stored.new_members import takes_new_entries


class Addition(NamedTuple):
    title: str
    edit: Edit
    cursor: int
    """Where to type next, in the edited text."""


def additions(view: ReadableView) -> dict[str, Addition]:
    """Lists what the file has a place for, by kind. Each goes below the last of its kind."""
    stored, found = view.stored, {}
    if stored.greetings_path:
        number = sum(section.block.kind == GREETING for section in view.sections) + 1
        edit = _below(view, (GREETING, "first_mes"), written([Block(GREETING)], number) + "\n")
        found[GREETING] = Addition("Add a greeting", edit, edit.start + len(edit.text) - 2)
    if stored.entries_path and takes_new_entries(stored.value_at(stored.entries_path)):
        text = written([Block(LORE, title="New entry")]).replace("Keys:", "Keys: ")
        edit = _below(view, (LORE,), f"{text}\n")
        found[LORE] = Addition("Add a lore entry", edit, edit.start + edit.text.index("\nAlways"))
    return found


def _below(view: ReadableView, kinds: tuple[str, ...], text: str) -> Edit:
    ends = (section.location.end for section in view.sections if section.block.kind in kinds)
    at = max(ends, default=len(view.source.text))
    ends_its_line = not at or view.source.text[at - 1] == "\n"
    return Edit(at, at, text if ends_its_line else f"\n\n{text}")
