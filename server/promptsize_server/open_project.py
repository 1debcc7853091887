"""The open documents, laid over the disk as one project for the core."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from promptsize.api import Overlay, Project
from promptsize.api.editor import FileChange, WatchedDisk
from promptsize_server import uris
from promptsize_server.client import Client
from promptsize_server.documents import Document
from promptsize_server.view import View
from promptsize_server.workspace import Snapshot


class OpenProject:
    """The project with its open documents. Each lane has its own, so no two threads share one."""

    def __init__(self, client: Client, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._client = client
        self._unsaved = snapshot.unsaved()
        self._views: dict[str, View] = {}
        self._retired: dict[str, View] = {}
        """Freeing a large analysis is a tenth of a keystroke, so it waits for `catch_up`."""
        self._disk = WatchedDisk()
        # The innermost folder that holds a file is its root.
        roots = sorted(snapshot.folders, key=lambda folder: -len(folder.parts))
        self.project = Project.open(
            Overlay(self._disk, _Contents(self._unsaved)), fallback_roots=roots
        )

    def follow(self, snapshot: Snapshot, on_disk: Sequence[FileChange]) -> None:
        """Takes in what the editor has done and told of since the last snapshot."""
        if snapshot is self.snapshot and not on_disk:
            return
        old, new = dict(self._unsaved), snapshot.unsaved()
        self.snapshot = snapshot
        self._unsaved.clear()
        self._unsaved.update(new)
        edited = (FileChange(p, "content") for p in old.keys() & new if old[p] is not new[p])
        opened_or_closed = [
            FileChange(path, "content" if self._disk.is_file(path) else "entry")
            for path in old.keys() ^ new
        ]
        self._forget([*edited, *opened_or_closed, *on_disk])
        if opened_or_closed:
            self.catch_up()

    def catch_up(self) -> None:
        """Takes in the changes on disk that the editor didn't tell of."""
        self._retired = {}
        if changes := self._disk.changes():
            self._forget(changes)

    def view(self, uri: str) -> View:
        if uri not in self._views:
            forced = uri in self.snapshot.forced or uris.is_card(uri)
            document = self.snapshot.document(uri)
            self._views[uri] = View(
                document, self.project, self._unsaved, self._client, forced=forced
            )
        return self._views[uri]

    def _forget(self, changes: Sequence[FileChange]) -> None:
        self.project.forget(changes)
        self._retired, self._views = self._views or self._retired, {}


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
