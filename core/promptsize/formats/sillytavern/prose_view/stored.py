"""A stored card or lorebook, with the place of all that the prose view shows."""

from typing import Any, NamedTuple

from promptsize.base.errors import Unrecognised
from promptsize.base.lazy import cached_property
from promptsize.formats.sillytavern.prose_view.blocks import FIELD_TITLES, GREETING, Block, written
from promptsize.formats.sillytavern.prose_view.entries import shown_entries
from promptsize.formats.sillytavern.prose_view.reading import SectionReader
from promptsize.formats.sillytavern.prose_view.strings import shown
from promptsize.formats.sillytavern.stored.card import Card, Layout, read_card
from promptsize.formats.sillytavern.stored.lore import read_book
from promptsize.formats.sillytavern.stored.new_members import NewEntries
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.key_path import KeyPath, value_at


class Field(NamedTuple):
    text: str
    paths: list[KeyPath]
    """Where it stands, or would once it had text, and then its copies."""


class StoredCard:
    def __init__(self, root: Node) -> None:
        """Raises `Unreadable` for JSON that is neither a card nor a lorebook."""
        self.root = root
        self.fields: dict[str, Field] = {}
        self.greetings: list[Node] = []
        self.greetings_path: KeyPath | None = None
        self.entries_path: KeyPath | None = None
        """Like `greetings_path`, it is None if the file has no place for them."""
        try:
            self._take_card(read_card(root, FieldReader(), vouched=root.source.contained))
        except Unrecognised:
            self._take_book()

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = []
        for name, field in self.fields.items():
            blocks.append(Block(name, shown(field.text)))
            if name == "first_mes":
                blocks += self.greeting_blocks
        if "first_mes" not in self.fields:
            blocks += self.greeting_blocks
        return [*blocks, *(each.block for each in self.entries)]

    @cached_property
    def greeting_blocks(self) -> list[Block]:
        return [Block(GREETING, shown(node.value)) for node in self.greetings]

    @cached_property
    def text(self) -> str:
        return written(self.blocks)

    @cached_property
    def reader(self) -> SectionReader:
        return SectionReader(self.text)

    def value_at(self, path: KeyPath) -> Any:
        return value_at(self.root.value, path)

    def new_entries(self, adding: int = 1) -> NewEntries | None:
        if not self.entries_path:
            return None
        return NewEntries(self.value_at(self.entries_path), adding, embedded=bool(self.fields))

    def _take_card(self, card: Card) -> None:
        layout = card.layout
        assert layout
        for name in FIELD_TITLES:
            if nodes := card.fields.get(name):
                self.fields[name] = Field(nodes[0].value, [node.path for node in nodes])
            elif (path := _usual_path(layout, name)) and self._has_room(path, str):
                text = self.value_at(path) or ""
                # This V1 copy has a name of its own.
                is_copied = name == "creator_notes" and self.value_at(("creatorcomment",)) == text
                self.fields[name] = Field(
                    text, [path, ("creatorcomment",)] if is_copied else [path]
                )
        self.greetings = list(card.greetings)
        self.entries = shown_entries(card.entries)
        if layout.is_v2:
            greetings = (*layout.holder.path, "alternate_greetings")
            entries = (*layout.holder.path, "character_book", "entries")
            self.greetings_path = greetings if self._has_room(greetings, list, str) else None
            self.entries_path = entries if self._has_room(entries, list, dict) else None

    def _take_book(self) -> None:
        try:
            book = read_book(self.root, FieldReader())
        except Unrecognised:
            raise Unrecognised("This is neither a character card nor a lorebook.") from None
        self.entries = shown_entries(book.entries)
        self.entries_path = book.path

    def _has_room(self, path: KeyPath, *kinds: type) -> bool:
        """Tells whether a value can be put at a path without replacing one that we don't show."""
        above = (self.value_at(path[:depth]) for depth in range(len(path)))
        value = self.value_at(path)
        is_reachable = all(not each or isinstance(each, dict) for each in above)
        return is_reachable and (not value or isinstance(value, kinds))


def _usual_path(layout: Layout, name: str) -> KeyPath | None:
    holder = layout.holder.path
    if name in layout.spellings:
        return (*holder, layout.spellings[name][0])
    if layout.is_v2 and name == "depth_prompt":
        return (*holder, "extensions", name, "prompt")
    return (*holder, name) if layout.is_v2 else None
