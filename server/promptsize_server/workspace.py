"""What the editor has open. It changes on the server's loop, and the lanes read snapshots of it."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types

from promptsize.api import PromptsizeError
from promptsize_server import uris
from promptsize_server.client import Client
from promptsize_server.documents import Document, split_lines


class Snapshot(NamedTuple):
    folders: Sequence[Path]
    documents: Mapping[str, Document] = {}
    forced: Set[str] = frozenset()
    """The documents that the user asked to have counted as prompts."""
    reloads: int = 0
    """How often all that was read from the disk has been put in doubt."""
    saves: int = 0
    """After each, folders are listed again, since no editor watches all that decides a listing."""

    def document(self, uri: str) -> Document:
        if uri not in self.documents:
            raise PromptsizeError(f"{uri} is not open.")
        return self.documents[uri]

    def unsaved(self) -> dict[Path, Document]:
        """Returns the documents that stand in for a file. Of two, that is the one edited last."""
        return {
            document.path: document
            for uri, document in self.documents.items()
            if document.is_its_file or uri in self.forced
        }


class Workspace:
    def __init__(self, client: Client, folders: Sequence[Path]) -> None:
        self.client = client
        self.now = Snapshot(folders)

    def reload(self, folders: Sequence[Path] | None = None) -> None:
        folders = self.now.folders if folders is None else folders
        self.now = self.now._replace(folders=folders, reloads=self.now.reloads + 1)

    def note_save(self) -> None:
        self.now = self.now._replace(saves=self.now.saves + 1)

    def open(self, item: types.TextDocumentItem) -> None:
        # A document with no file gets the budget of the first folder, under a name of its own.
        home = self.now.folders[0] if self.now.folders else Path.cwd()
        file = uris.edited_path(item.uri)
        path, lines = file or home / quote(item.uri, safe=""), split_lines(item.text)
        self._put(Document(item.uri, path, bool(file), item.version, lines, self.client.encoding))
        self._reload_if_unwatched(path)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        self._put(self.now.document(uri).changed(version, params.content_changes))

    def close(self, uri: str) -> None:
        documents = dict(self.now.documents)
        if document := documents.pop(uri, None):
            self.now = self.now._replace(documents=documents)
            self._reload_if_unwatched(document.path)

    def treat_as_prompt(self, uri: str) -> None:
        self.now = self.now._replace(forced=self.now.forced | {self.now.document(uri).uri})

    def _put(self, document: Document) -> None:
        others = {uri: each for uri, each in self.now.documents.items() if uri != document.uri}
        self.now = self.now._replace(documents=others | {document.uri: document})

    def _reload_if_unwatched(self, path: Path) -> None:
        # Nothing tells us what happens on that part of the disk, so this is a time to look.
        if not (self.client.watches and any(map(path.is_relative_to, self.now.folders))):
            self.reload()
