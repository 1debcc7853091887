"""Today's answer to each question that a stored value once put to the files."""

import os
import stat
import time
from collections.abc import Hashable
from pathlib import Path

from promptsize.base import git
from promptsize.base.cache.folder import digest
from promptsize.base.dependencies import Dependency, RecordingFiles
from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.guards import CONTAINER_BYTES

Stamp = tuple[int, int, int, int, int]
"""What the system says of a file without opening it. It differs after any write."""
Content = bytes | str
"""A digest, or why the file can't be read."""

SETTLING_SECONDS = 2.5
"""Two writes can get the same time if they are closer than this, on the coarsest disks."""


class Answers:
    def __init__(self, files: RecordingFiles) -> None:
        self.known_contents: dict[Stamp, Content] = {}
        """From earlier runs. They spare reading a file that hasn't been touched."""
        self.settled_contents: dict[Stamp, Content] = {}
        """From this run, for later ones."""
        self.are_steady = True
        """No file has been seen with two different contents."""
        self._files = files.base
        self._read_bytes = files.read_unrecorded
        self._settled_before = time.time() - SETTLING_SECONDS
        self._given: dict[tuple[str, str], Hashable] = {}
        self._contents: dict[str, Content] = {}
        # On Windows a program can put back all of a file's times.
        self._disk = files.base if isinstance(files.base, Disk) and os.name != "nt" else None

    def to(self, dependency: Dependency) -> Hashable:
        # Any change to a listing counts, since matching its patterns takes longer than that saves.
        question = dependency[:2]
        if question not in self._given:
            try:
                self._given[question] = self._answer(dependency)
            except PromptsizeError as error:
                self._given[question] = str(error)
        return self._given[question]

    def witness(self, path: Path, limit: int, data: bytes | None) -> None:
        """Takes note of what a read gave, so that the answer is for the bytes that were used."""
        name = str(path)
        if data is None:
            # A file that was only too large has a digest too. Any other must fail again.
            content = self._read(name)
            self.are_steady &= isinstance(self._read(name, limit), str)
        else:
            content = digest(data)
        self.are_steady &= self._keep(name, self._stamp(name), content) == content

    def _answer(self, dependency: Dependency) -> Hashable:
        kind, path, _ = dependency
        match kind:
            case "content" if os.name == "nt":
                # A value would be found under a name in another case, which patterns tell apart.
                return self._content(path), self._route(Path(path))
            case "content":
                return self._content(path)
            case "presence":
                return self._presence(path)
            case "role":
                return self._presence(path), self._files.is_file(path) and self._content(path)
            case "route":
                return self._route(Path(path))
            case "ignoring":
                return git.ignores(Path(path))
            case "listing" | "full listing":
                names = self._files.below(Path(path), ignored=kind == "full listing")
                return digest(os.fsencode("\0".join(names)))

    def _content(self, path: str) -> Content:
        if content := self._contents.get(path):
            return content
        stamp = self._stamp(path)
        known = self.known_contents.get(stamp) if stamp else None
        return self._keep(path, stamp, known or self._read(path))

    def _keep(self, path: str, stamp: Stamp | None, content: Content) -> Content:
        if stamp and isinstance(content, bytes):
            self.settled_contents[stamp] = content
        return self._contents.setdefault(path, content)

    def _read(self, path: str, limit: int = CONTAINER_BYTES) -> Content:
        try:
            return digest(self._read_bytes(Path(path), limit))
        except Unreadable as error:
            return str(error)

    def _stamp(self, path: str) -> Stamp | None:
        status = self._disk.status(path) if self._disk else None
        if not (status and stat.S_ISREG(status.st_mode)):
            return None
        if max(status.st_mtime, status.st_ctime) > self._settled_before:
            return None
        return stamp_of(status)

    def _presence(self, path: str) -> str:
        files = self._files
        if files.is_file(path):
            kind = "file"
        elif not files.is_folder(path):
            kind = "nothing"
        elif not git.is_top_level(path):
            kind = "folder"
        else:
            kind = "submodule" if git.is_submodule(Path(path)) else "repository"
        return f"link to {kind}" if files.is_link(path) else kind

    def _route(self, path: Path) -> tuple[str, str]:
        files = self._files
        return str(files.resolve(path)), files.link_target(path) if files.is_link(path) else ""


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
