"""The open documents, laid over the disk as one project for the core."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types

from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Overlay
from promptsize.project.project import Project
from promptsize_server import uris
from promptsize_server.client import Client
from promptsize_server.documents import Document, split_lines
from promptsize_server.stamped_disk import StampedDisk
from promptsize_server.view import View


class Workspace:
    def __init__(self, client: Client, folders: Sequence[Path]) -> None:
        self.client = client
        self.folders = folders
        self.documents: dict[str, Document] = {}
        self._unsaved: dict[Path, Document] = {}
        self._forced: set[str] = set()
        self._views: dict[str, View] = {}
        self._retired: dict[str, View] = {}
        """Freeing a large analysis is a tenth of a keystroke, so it waits for `catch_up`."""
        self.reload()

    def reload(self) -> None:
        """For when files may have come or gone."""
        # The innermost folder that holds a file is its root.
        places = sorted(self.folders, key=lambda folder: -len(folder.parts))
        self._disk = StampedDisk()
        self.project = Project(Overlay(self._disk, _Contents(self._unsaved)), fallback_roots=places)
        self._views.clear()

    def catch_up(self) -> None:
        """With changes on disk that the editor didn't tell of."""
        self._retired = {}
        if self._disk.has_changed():
            self.reload()

    def forget(self, path: Path) -> None:
        self.project.forget(path)
        self._retired, self._views = self._views or self._retired, {}

    def open(self, item: types.TextDocumentItem) -> None:
        # A document with no file gets the budget of the first folder, under a name of its own.
        home = self.folders[0] if self.folders else Path.cwd()
        path = uris.edited_path(item.uri) or home / quote(item.uri, safe="")
        lines = split_lines(item.text)
        self.documents[item.uri] = Document(
            item.uri, path, item.version, lines, self.client.encoding
        )
        self._came_or_went(path)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        document = self.document(uri).changed(version, params.content_changes)
        self.documents[uri] = document
        if document.path in self._unsaved:
            self._unsaved[document.path] = document
        self.forget(document.path)

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._came_or_went(document.path)

    def treat_as_prompt(self, uri: str) -> None:
        path = self.document(uri).path
        self._forced.add(uri)
        self._came_or_went(path)

    def document(self, uri: str) -> Document:
        if uri not in self.documents:
            raise PromptsizeError(f"{uri} is not open.")
        return self.documents[uri]

    def view(self, uri: str) -> View:
        if uri not in self._views:
            forced = uri in self._forced or uris.is_card(uri)
            self._views[uri] = View(
                self.document(uri), self.project, self._unsaved, self.client, forced=forced
            )
        return self._views[uri]

    def _came_or_went(self, path: Path) -> None:
        self._unsaved.pop(path, None)
        for uri, document in self.documents.items():
            if document.path == path and (uri in self._forced or uris.edited_path(uri)):
                self._unsaved[path] = document
        if self.client.watches and any(map(path.is_relative_to, self.folders)):
            self.forget(path)
            self.catch_up()
        else:
            # Nothing tells us what happens on that part of the disk, so this is a time to look.
            self.reload()


class _Contents(Mapping[Path, bytes]):
    """Encodes a document only when the core reads it, since most open files aren't prompts."""

    def __init__(self, documents: Mapping[Path, Document]) -> None:
        self._documents = documents

    def __getitem__(self, path: Path) -> bytes:
        return self._documents[path].data

    def __iter__(self) -> Iterator[Path]:
        return iter(self._documents)

    def __len__(self) -> int:
        return len(self._documents)
