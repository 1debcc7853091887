"""A work tree as a whole checkout would have it.

A sparse checkout leaves files out. With `core.symlinks` off, as is usual on Windows, a link is a
text file that holds its target's name. git's index knows what both should be.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from promptsize.base import git, git_index
from promptsize.base.disk import Disk
from promptsize.base.errors import Unreadable
from promptsize.base.files import Files, StrPath, exists, follow_links
from promptsize.base.guards import TEXT_BYTES, require_size
from promptsize.base.lazy import cached_property

_NO_SYMLINKS = re.compile(rb"(?im)^\s*symlinks\s*=\s*(?:false|no|off|0)\b")


class _Missing(NamedTuple):
    """What the index has and the disk lacks."""

    blobs: dict[Path, str]
    folders: set[Path]
    links: dict[Path, str]


def as_if_whole(files: Files, folders: Iterable[Path]) -> Files:
    """Wraps the files for each repository around these folders that needs it."""
    for top in dict.fromkeys(filter(None, map(git.top_level, folders))):
        own = git.own_folder(top)
        shared = own / os.fsdecode(git.own_file(own / "commondir")).strip()
        is_sparse = git.own_file(own / "info/sparse-checkout")
        if is_sparse or _NO_SYMLINKS.search(git.own_file(shared / "config")):
            files = _Checkout(files, top)
    return files


def is_checked_out(files: Files, path: Path) -> bool:
    """Tells whether writing to a path would change the file that `files` reads there."""
    real = files.resolve(path)
    return exists(path) and (real == path or Disk().resolve(path) == real)


class _Checkout:
    def __init__(self, base: Files, top: Path) -> None:
        self._base = base
        self._top = top

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        path = self._followed(path)
        if path not in self._missing.blobs or self._base.is_file(path):
            return self._base.read(path, limit)
        data = self._blob(self._missing.blobs[path])
        require_size(len(data), limit)
        return data

    def is_file(self, path: StrPath) -> bool:
        path = self._followed(Path(path))
        is_on_disk = self._base.is_file(path) and path not in self._missing.links
        return is_on_disk or path in self._missing.blobs

    def is_folder(self, path: StrPath) -> bool:
        path = self._followed(Path(path))
        return path in self._missing.folders or self._base.is_folder(path)

    def is_link(self, path: StrPath) -> bool:
        entry = self._entry(Path(path))
        return entry in self._missing.links or self._base.is_link(entry)

    def resolve(self, path: Path) -> Path:
        return self._base.resolve(self._followed(path))

    def link_target(self, path: Path) -> str:
        entry = self._entry(path)
        return self._missing.links.get(entry) or self._base.link_target(entry)

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        real = self._followed(folder)
        names = self._base.below(real, ignored=ignored)
        links = (link for link in self._missing.links if real in link.parents)
        closed = {link.relative_to(real).as_posix() for link in links if self.is_folder(link)}
        return [f"{name}/" if name in closed else name for name in names] if closed else names

    def forget_listings(self) -> None:
        self._base.forget_listings()
        vars(self).pop("_missing", None)

    def _followed(self, path: Path) -> Path:
        return follow_links(path, self._target) if self._missing.links else path

    def _entry(self, path: Path) -> Path:
        return self._followed(path.parent) / path.name

    def _target(self, path: Path) -> str | None:
        if self._top in path.parents and self._base.is_link(path):
            return self._base.link_target(path)
        return self._missing.links.get(path)

    @cached_property
    def _missing(self) -> _Missing:
        blobs, links = {}, {}
        for name, mode, blob, is_left_out in git_index.listing(self._top).unusual:
            path = self._top / name
            is_on_disk = self._base.is_file(path)
            if mode == git_index.LINK:
                if (is_on_disk or is_left_out) and not self._base.is_link(path):
                    links[path] = self._held_target(path, blob)
            elif is_left_out and not is_on_disk and mode != git_index.SUBMODULE:
                blobs[path] = blob
        parents = {path.parent for path in (*blobs, *links)}
        return _Missing(blobs, parents.union(*(each.parents for each in parents)), links)

    def _held_target(self, link: Path, blob: str) -> str:
        """A link that can't be read leads to itself, so that it is reported as broken."""
        try:
            return os.fsdecode(
                self._base.read(link) if self._base.is_file(link) else self._blob(blob)
            )
        except Unreadable:
            return link.name

    def _blob(self, blob: str) -> bytes:
        try:
            return git.run(self._top, "cat-file", "blob", blob)
        except git.Failure:
            raise Unreadable(
                "The file is outside the sparse checkout, and this partial clone doesn't have it. "
                "Add it with git sparse-checkout add, or name the folders to check."
            ) from None
