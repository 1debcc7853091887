"""Finds the lorebooks that a chat uses. One that is named in several places loads once."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.files import Files, require_inside
from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.lore import Entry, read_book
from promptsize.formats.sillytavern.stored.setup import Setup
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.findings import Problem
from promptsize.model.settings.sillytavern import SillyTavernSettings
from promptsize.syntax.json_nodes import Node, parse_json

# SillyTavern takes these out of a book's name to make its file's.
_NOT_IN_FILE_NAMES = re.compile(r'[/\\?<>:*|"\x00-\x1f\ud800-\udfff]')


class Books(NamedTuple):
    """The entries in use, by where their book is named."""

    shared: Sequence[Entry] = ()
    chat: Sequence[Entry] = ()
    persona: Sequence[Entry] = ()
    own: Sequence[Entry] = ()
    missing: Sequence[str] = ()
    """The books that are named and can't be found."""
    problems: Sequence[Problem] = ()
    has_embedded: bool = False
    """The book inside the card is in use, or would be if it had one."""

    @property
    def entries(self) -> list[Entry]:
        return [*self.own, *self.shared, *self.chat, *self.persona]


def books_for(
    card: Card,
    settings: SillyTavernSettings,
    files: Files,
    *,
    given: Mapping[str, Sequence[Entry]] = {},
    of_chat: str = "",
) -> Books:
    """`given` are global books that the user named. Raises `Unreadable`."""
    setup = Setup(**settings.setup)
    shelf = _Shelf(files, setup, given)
    shared = [*(each for book in given.values() for each in book), *shelf.take(setup.global_books)]
    chat, persona = shelf.take([of_chat]), shelf.take([setup.persona_book])
    link = linked_book(card)
    linked = link.value if link else ""
    own = shelf.take([linked])
    # A card's own copy stands in for its link, and the table can say that it wasn't imported.
    is_settled = card.entries if settings.import_embedded_lorebook else not setup.is_installed
    if is_settled and linked in shelf.missing:
        shelf.missing.remove(linked)
    is_replaced = bool(shelf.found & {linked, _embedded_name(card)})
    if has_embedded := settings.import_embedded_lorebook and not is_replaced:
        own += card.entries
    for name in file_names(card, setup):
        own += shelf.take(setup.extra_books.get(name, ()))
    return Books(shared, chat, persona, own, shelf.missing, shelf.problems, has_embedded)


def linked_book(card: Card) -> Node | None:
    link = card.layout and card.layout.holder.at("extensions", "world")
    return link if link and link.value and isinstance(link.value, str) else None


def file_names(card: Card, setup: Setup) -> Collection[str]:
    """Lists what SillyTavern may call a card. It names a file after the card that it imports."""
    if not card.layout:
        return ()
    stem = card.layout.holder.source.path.stem
    return [stem] if setup.is_installed else list(dict.fromkeys([card.texts.get("name", ""), stem]))


class _Shelf:
    def __init__(self, files: Files, setup: Setup, taken: Iterable[str]) -> None:
        self.found = set(taken)
        self.missing: list[str] = []
        self.problems: list[Problem] = []
        self._files = files
        self._setup = setup

    def take(self, names: Iterable[str]) -> list[Entry]:
        """Returns the entries of those books that haven't been taken yet."""
        entries: list[Entry] = []
        folder, bounds = self._setup.books_folder, self._setup.bounds
        for name in names:
            if not name or name in self.found or name in self.missing:
                continue
            path = folder and folder / f"{_NOT_IN_FILE_NAMES.sub('', name)}.json"
            if not (path and bounds and self._files.is_file(path)):
                self.missing.append(name)
                continue
            try:
                require_inside(self._files, path, bounds)
                book, problems = _parsed(path, self._files.read(path))
            except Unreadable as error:
                raise Unreadable(f"The lorebook {path.name} can't be read. {error}") from None
            self.found.add(name)
            entries += book
            self.problems += problems
        return entries


# Every card of a data folder has the same global books.
@lru_cache(maxsize=16)
def _parsed(path: Path, data: bytes) -> tuple[Sequence[Entry], Sequence[Problem]]:
    reader = FieldReader()
    return read_book(parse_json(Source.decode(path, data)), reader).entries, reader.problems


def _embedded_name(card: Card) -> str:
    name = card.layout and card.layout.holder.at("character_book", "name")
    return str(name.value) if name and name.value else f"{card.texts.get('name')}'s Lorebook"
