"""The open documents, laid over the disk as one project for the core."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from promptsize.api import Overlay, Project, Unreadable
from promptsize.api.editor import FileChange, WatchedDisk
from promptsize_server import uris
from promptsize_server.client import Client
from promptsize_server.documents import Document
from promptsize_server.prose_documents import ProseDocuments
from promptsize_server.view import View
from promptsize_server.workspace import Snapshot

_SHARE_FOR_LISTING = 0.1
"""Of our time, where the editor watches no files and we must look for new ones."""


class OpenProject:
    """The project with its open documents. Each lane has its own, so no two threads share one."""

    def __init__(self, client: Client, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._client = client
        self._views: dict[str, View] = {}
        self._retired: dict[str, View] = {}
        """Freeing a large analysis takes a tenth of a keystroke's time, so it waits for a pause."""
        self._disk = WatchedDisk()
        self._prose = ProseDocuments(self._disk)
        # The innermost folder that holds a file is its root.
        roots = sorted(snapshot.folders, key=lambda folder: -len(folder.parts))
        self._contents = _Contents()
        self._unsaved = self._standing_in()
        self._contents.documents = self._by_every_name(self._unsaved)
        self._next_listing, self._saves_at_listing = 0.0, snapshot.saves
        self.project = Project.open(Overlay(self._disk, self._contents), fallback_roots=roots)

    def follow(self, snapshot: Snapshot, on_disk: Sequence[FileChange]) -> None:
        """Takes in what the editor has done and told of since the last snapshot."""
        if snapshot is self.snapshot and not on_disk:
            return
        self.snapshot = snapshot
        if on_disk:
            for change in on_disk:
                if change.reach == "content":
                    self._disk.note_rewritten(change.path)
            self._prose.forget()
            self._forget(on_disk)
        if self._lay_over():
            self.catch_up()

    def catch_up(self, *, thoroughly: bool = False) -> None:
        """Takes in the changes on disk that the editor didn't tell of."""
        changes: list[FileChange] = []
        try:
            for change in self.untold_changes(thoroughly=thoroughly):
                changes.append(change)
        finally:
            # Each is found only once, so none may be lost when the job is cancelled.
            if changes:
                self._prose.forget()
                self._forget(changes)
                self._lay_over()

    def untold_changes(self, *, thoroughly: bool = False) -> Iterator[FileChange]:
        """Yields each such change once. Unlike all else here, it may run beside a lane's job."""
        saves = self.snapshot.saves
        yield from self._disk.changes()
        start = time.monotonic()
        is_due = not self._client.watches and (thoroughly or start >= self._next_listing)
        if is_due or saves != self._saves_at_listing:
            yield from self._disk.arrivals()
            self._next_listing = start + (time.monotonic() - start) / _SHARE_FOR_LISTING
            self._saves_at_listing = saves

    def free_old_views(self) -> None:
        self._retired = {}

    def view(self, uri: str) -> View:
        if uri not in self._views:
            document = self._prose.over_cards(self.snapshot.document(uri))
            self._views[uri] = self._view_of(document)
        return self._views[uri]

    def fresh_view(self, uri: str) -> View:
        """Looks at the disk first, since a fix must not go by what a file used to hold."""
        self.catch_up(thoroughly=True)
        return self.view(uri)

    def unopened_view(self, uri: str) -> View:
        """Returns a card's prose view as it would be if it were opened."""
        self.catch_up()
        return self._view_of(self._prose.unopened(uri, self._client.encoding))

    def _view_of(self, document: Document) -> View:
        project, unsaved, path = self.project, self._unsaved, document.path
        # A card can be open both as JSON and as prose, and each shows its own count.
        if document.is_its_file and unsaved.get(path) is not document:
            unsaved = {**unsaved, path: document}
            with suppress(Unreadable):
                project = project.edited({path: document.data})
        forced = document.uri in self.snapshot.forced or uris.is_card(document.uri)
        return View(document, project, unsaved, self._client, forced=forced)

    def _standing_in(self) -> dict[Path, Document]:
        unsaved = self.snapshot.unsaved()
        return {path: self._prose.over_cards(document) for path, document in unsaved.items()}

    def _lay_over(self) -> bool:
        """Puts the documents in place of their files. Returns whether any opened or closed."""
        self._unsaved = self._standing_in()
        old, new = self._contents.documents, self._by_every_name(self._unsaved)
        self._contents.documents = new
        edited = (FileChange(p, "content") for p in old.keys() & new if old[p] is not new[p])
        opened_or_closed = [
            FileChange(path, "content" if self._disk.is_file(path) else "entry")
            for path in old.keys() ^ new
        ]
        self._forget([*edited, *opened_or_closed])
        return bool(opened_or_closed)

    def _by_every_name(self, documents: Mapping[Path, Document]) -> Mapping[Path, Document]:
        """A document that was opened through a link stands for the link's target too."""
        return {**{self._disk.resolve(path): each for path, each in documents.items()}, **documents}

    def _forget(self, changes: Sequence[FileChange]) -> None:
        self.project.forget(changes)
        if self._views:
            self._retired, self._views = self._views, {}


class _Contents(Mapping[Path, bytes]):
    """Encodes a document only when the core reads it, since most open files aren't prompts."""

    documents: Mapping[Path, Document] = {}

    def __getitem__(self, path: Path) -> bytes:
        return self.documents[path].data

    def __contains__(self, path: object) -> bool:
        return path in self.documents

    def __iter__(self) -> Iterator[Path]:
        return iter(self.documents)

    def __len__(self) -> int:
        return len(self.documents)
