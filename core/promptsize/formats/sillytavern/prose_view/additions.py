"""Adds an empty greeting or lore entry to the view, or takes one out."""

from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.formats.sillytavern.prose_view.blocks import GREETING, LORE, Block, written
from promptsize.formats.sillytavern.prose_view.reading import Section
from promptsize.formats.sillytavern.prose_view.view import ProseView


class Change(NamedTuple):
    title: str
    edit: Edit
    cursor: int
    """Where to type next, in the edited text."""


def additions(view: ProseView) -> dict[str, Change]:
    """Lists what the file has a place for, by kind. Each goes below the last of its kind."""
    stored, found = view.stored, {}
    if stored.greetings_path:
        number = sum(section.block.kind == GREETING for section in view.sections) + 1
        edit = _below(view, (GREETING, "first_mes"), written([Block(GREETING)], number) + "\n")
        found[GREETING] = Change("Add a greeting", edit, edit.start + len(edit.text) - 2)
    if (maker := stored.new_entries()) and maker.are_welcome:
        text = written([Block(LORE, title="New entry")]).replace("Keys:", "Keys: ")
        edit = _below(view, (LORE,), f"{text}\n")
        found[LORE] = Change("Add a lore entry", edit, edit.start + edit.text.index("\nAlways"))
    return found


def removal_of(section: Section) -> Change | None:
    _, start, end = section.location
    name = {GREETING: "greeting", LORE: "lore entry"}.get(section.block.kind)
    return Change(f"Remove this {name}", Edit(start, end), start) if name else None


def _below(view: ProseView, kinds: tuple[str, ...], text: str) -> Edit:
    ends = (section.location.end for section in view.sections if section.block.kind in kinds)
    at = max(ends, default=len(view.source.text))
    ends_its_line = not at or view.source.text[at - 1] == "\n"
    return Edit(at, at, text if ends_its_line else f"\n\n{text}")
