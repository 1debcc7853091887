"""The files as they lie on the disk."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from promptsize.base import git, git_index
from promptsize.base.errors import Forbidden, Unreadable
from promptsize.base.files import StrPath
from promptsize.base.guards import TEXT_BYTES, require_size
from promptsize.base.patterns import composed

_NEVER_WALKED = {".git", ".hg", ".venv", "node_modules", "site-packages", "__pycache__"}


class Disk:
    """Lists each folder and probes each path once, until it is told to forget."""

    def __init__(self, *, untracked: bool = True) -> None:
        self._untracked = untracked
        self._listings: dict[tuple[Path, bool], list[str]] = {}
        self._statuses: dict[str, os.stat_result | None] = {}
        self._real_paths: dict[str, Path] = {}
        self._spellings: dict[Path, dict[str, str]] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        name = str(path)
        try:
            # Opening a pipe or a device could wait for ever.
            if not (stat.S_ISREG(self._mode(name)) or stat.S_ISREG(os.stat(name).st_mode)):
                raise _not_a_file(name)
            with open(name, "rb", buffering=0) as file:
                require_size(os.fstat(file.fileno()).st_size, limit)
                return file.readall()
        except OSError as error:
            # Windows words some errors its own way, and in the user's language.
            reason = os.strerror(error.errno) if error.errno else error
            raise Unreadable(f"The file can't be read: {reason}.") from None

    def is_file(self, path: StrPath) -> bool:
        mode = self._mode(str(path))
        return stat.S_ISREG(mode) or (stat.S_ISLNK(mode) and os.path.isfile(path))

    def is_folder(self, path: StrPath) -> bool:
        mode = self._mode(str(path))
        return stat.S_ISDIR(mode) or (stat.S_ISLNK(mode) and os.path.isdir(path))

    def is_link(self, path: StrPath) -> bool:
        return stat.S_ISLNK(self._mode(str(path)))

    def resolve(self, path: Path) -> Path:
        name = str(path)
        if stat.S_ISREG(self._mode(name)):
            return self._own_spelling(self.resolve(path.parent), path.name)
        if name not in self._real_paths:
            self._real_paths[name] = self.spelling(Path(os.path.realpath(name)))
        return self._real_paths[name]

    def spelling(self, path: Path) -> Path:
        """Spells a path as it is stored, on a disk that ignores case. It follows no link."""
        spelt = Path(path.anchor)
        for name in path.parts[1:]:
            spelt = self._own_spelling(spelt, name)
        return spelt

    def link_target(self, path: Path) -> str:
        return os.readlink(path)

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        if (folder, ignored) not in self._listings:
            self._listings[folder, ignored] = self._list(folder, ignored)
        return self._listings[folder, ignored]

    def forget_listings(self) -> None:
        for known in (self._listings, self._statuses, self._real_paths, self._spellings):
            known.clear()

    def status(self, path: str) -> os.stat_result | None:
        """Returns what the system said of a path when it was first asked, before any read."""
        if path not in self._statuses:
            try:
                self._statuses[path] = None if _is_misread(path) else os.lstat(path)
            except (OSError, ValueError):
                self._statuses[path] = None
        return self._statuses[path]

    def _mode(self, path: str) -> int:
        status = self.status(path)
        return status.st_mode if status else 0

    def _own_spelling(self, folder: Path, name: str) -> Path:
        # Most disks don't know the name in the other case, and then need no listing.
        if not self._mode(os.path.join(folder, name.swapcase())):
            return folder / name
        if folder not in self._spellings:
            names = os.listdir(folder) if os.access(folder, os.R_OK) else []
            self._spellings[folder] = {_folded(each): each for each in names}
            self._spellings[folder].update({each: each for each in names})
        spellings = self._spellings[folder]
        return folder / (spellings.get(name) or spellings.get(_folded(name), name))

    def _list(self, folder: Path, ignored: bool) -> list[str]:
        # git lists a link to a folder, not what is in it.
        if (real := self.resolve(folder)) != folder:
            return self.below(real, ignored=ignored)
        top = git.top_level(folder)
        if top is None:
            return sorted(self._walk(folder, ignored))
        if top == folder:
            return self._ask_git(top, ignored)
        prefix = f"{folder.relative_to(top).as_posix()}/"
        inside = (name for name in self.below(top, ignored=ignored) if name.startswith(prefix))
        return [name.removeprefix(prefix) for name in inside if name != prefix]

    def _ask_git(self, top: Path, ignored: bool) -> list[str]:
        all_but = _NEVER_WALKED if ignored else None
        names, unusual, unlisted = git_index.listing(
            top, untracked=self._untracked, all_but=all_but
        )
        for name, mode, *_ in unusual:
            path = os.path.join(top, name)
            if name.endswith("/"):
                names.discard(name)  # Another repository, which isn't part of this one.
            elif mode == git_index.SUBMODULE or (self.is_link(path) and os.path.isdir(path)):
                names.discard(name)
                names.add(f"{name}/")
        return sorted(names.union(unlisted))

    def _walk(self, folder: Path, ignored: bool) -> Iterator[str]:
        failures: list[OSError] = []
        for parent, folders, names in os.walk(folder, onerror=failures.append):
            here = Path(parent)
            folders[:] = set(folders) - _NEVER_WALKED
            names += (f"{name}/" for name in folders if self.is_link(here / name))
            if git.is_top_level(here):
                folders[:], names = [], self.below(here, ignored=ignored)
            prefix = "" if here == folder else f"{here.relative_to(folder).as_posix()}/"
            yield from (prefix + name for name in names)
        for path in (Path(failure.filename) for failure in failures):
            if path != folder:
                yield f"{path.relative_to(folder).as_posix()}/"


def _is_misread(path: str) -> bool:
    """Windows drops dots and spaces from the end of a name, so "a.md." would find a.md."""
    return os.name == "nt" and path.endswith((".", " ")) and not path.endswith("\\..")


def _folded(name: str) -> str:
    return composed(name).casefold()


def _not_a_file(path: str) -> Unreadable:
    if not os.path.isdir(path):
        return Unreadable("This is not a regular file.")
    try:
        is_empty = not os.listdir(path)
    except OSError as error:
        return Forbidden(
            f"This folder can't be listed, so any prompts in it go unchecked: {error.strerror}. "
            "If it has none, add it to exclude."
        )
    if is_empty:
        return Unreadable("This folder is empty. For a submodule, run git submodule update --init.")
    return Unreadable("This is a folder.")
