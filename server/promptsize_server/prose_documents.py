"""The prose view of a card, which the core reads as the JSON that a save would write."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.api import Unreadable, cached_property
from promptsize.api.editor import WatchedDisk
from promptsize_server import uris
from promptsize_server.documents import Document, split_lines
from promptsize_server.positions import Encoding

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView, StoredCard


class ProseDocument(Document):
    def __init__(self, typed: Document, stored: Callable[[Path], "StoredCard"]) -> None:
        super().__init__(typed.uri, typed.path, True, typed.version, typed.lines, typed.encoding)
        self._stored = stored

    @cached_property
    def data(self) -> bytes:
        """Raises `Unreadable` if the file has lost its card, which the core then reports."""
        return self._view.json.text.encode()

    @property
    def prose(self) -> "ProseView | None":
        with suppress(Unreadable):
            return self._view
        return None

    @cached_property
    def _view(self) -> "ProseView":
        from promptsize.api.cards import ProseView

        return ProseView(self._stored(self.path), self.positions.source)


class ProseDocuments:
    """Lays each prose view over the card on disk, which has all that the view doesn't show."""

    def __init__(self, disk: WatchedDisk) -> None:
        self._stored = cache(partial(_read_card, disk))
        self._latest: dict[str, ProseDocument] = {}

    def over_cards(self, document: Document) -> Document:
        """Returns any other kind of document as it is."""
        if not uris.is_prose_view(document.uri):
            return document
        latest = self._latest.get(document.uri)
        if not latest or latest.lines is not document.lines:
            latest = self._latest[document.uri] = ProseDocument(document, self._stored)
        return latest

    def unopened(self, uri: str, encoding: Encoding) -> Document:
        """Makes the document that opening a prose view would give."""
        path = uris.card_path(uri)
        lines = split_lines(self._stored(path).text)
        return ProseDocument(Document(uri, path, True, 0, lines, encoding), self._stored)

    def forget(self) -> None:
        self._stored.cache_clear()
        self._latest.clear()


def _read_card(disk: WatchedDisk, path: Path) -> "StoredCard":
    from promptsize.api.cards import StoredCard, stored_json

    return StoredCard(stored_json(disk, path))
