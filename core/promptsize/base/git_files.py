"""The files of a git commit, as if they lay in the work tree. Nothing is checked out."""

import os
import subprocess
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from promptsize.base import git, git_index
from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import StrPath, follow_links
from promptsize.base.guards import LFS_POINTER, MIB, TEXT_BYTES, require_size
from promptsize.base.lazy import cached_property


class GitFiles:
    def __init__(self, top: Path, commit: str, batch: "subprocess.Popen[bytes]") -> None:
        self.submodules: dict[Path, str] = {}
        """The commit that is recorded for each submodule."""
        self.links: set[str] = set()
        """The symlinks, named as git does."""
        self._top = top
        self._batch = batch
        self._blobs: dict[str, str] = {}
        self._folders = {""}
        for entry in git.fields(git.run(top, "ls-tree", "-r", "-z", commit)):
            details, _, name = entry.partition("\t")
            mode, kind, blob = details.split()
            if kind == "commit":
                self.submodules[top / name] = blob
            else:
                self._blobs[name] = blob
                if mode == git_index.LINK:
                    self.links.add(name)
                while (name := name.rpartition("/")[0]) not in self._folders:
                    self._folders.add(name)

    def holds(self, path: Path) -> bool:
        """Tells whether the commit has a file or folder of that very name, following no link."""
        name = self._name(path)
        return name in self._blobs or name in self._folders

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        if not self.is_file(path):
            raise Unreadable("The commit has no such file.")
        data = self._content(self._name(self.resolve(path)), limit)
        if pointer := LFS_POINTER.match(data):
            digest = pointer[1].decode()
            stored = self._lfs_objects / digest[:2] / digest[2:4] / digest
            if not stored.is_file():
                raise Unreadable("The file is in Git LFS. Fetch it with git lfs fetch origin REF.")
            return Disk().read(stored, limit)
        return data

    def is_file(self, path: StrPath) -> bool:
        name = self._name(self.resolve(Path(path)))
        return name in self._blobs and name not in self.links

    def is_folder(self, path: StrPath) -> bool:
        return self._name(self.resolve(Path(path))) in self._folders

    def is_link(self, path: StrPath) -> bool:
        if not self.links:
            return False
        folder, name = os.path.split(path)
        return self._name(self.resolve(Path(folder)) / name) in self.links

    def resolve(self, path: Path) -> Path:
        on_the_way = accumulate(path.parts[len(self._top.parts) :], "{}/{}".format)
        is_real = ".." not in path.parts and self.links.isdisjoint(on_the_way)
        return path if is_real else follow_links(path, self._target)

    def _target(self, path: Path) -> str | None:
        return self.link_target(path) if self._name(path) in self.links else None

    def link_target(self, path: Path) -> str:
        return os.fsdecode(self._content(self._name(path), TEXT_BYTES))

    def forget_listings(self) -> None:
        """Does nothing, since a commit never changes."""

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        prefix = "" if folder == self._top else f"{self._name(folder)}/"
        return sorted(name.removeprefix(prefix) for name in self._blobs if name.startswith(prefix))

    @cached_property
    def _lfs_objects(self) -> Path:
        folder = git.run(self._top, "rev-parse", "--git-common-dir").rstrip(b"\n")
        return self._top / os.fsdecode(folder) / "lfs" / "objects"

    def _name(self, path: Path) -> str:
        """Spells a path as git does. One outside the repository gets a name that git never has."""
        depth = len(self._top.parts)
        return "/".join(path.parts[depth:]) if path.parts[:depth] == self._top.parts else ".."

    def _content(self, name: str, limit: int) -> bytes:
        requests, replies = self._batch.stdin, self._batch.stdout
        assert requests and replies
        with suppress(BrokenPipeError):
            requests.write(f"{self._blobs[name]}\n".encode())
            requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise PromptsizeError(
                f"git doesn't have that commit's {name}. In a partial clone, fetch it first: "
                "git fetch --refetch --no-filter"
            )
        size = int(header[2])
        if size > limit:
            for skipped in range(0, size + 1, MIB):
                replies.read(min(MIB, size + 1 - skipped))
        require_size(size, limit)
        return replies.read(size + 1)[:-1]
