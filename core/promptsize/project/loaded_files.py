"""Finds the text files that a project's code loads as prompts."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from promptsize import formats
from promptsize.base.errors import Unreadable
from promptsize.base.files import require_inside
from promptsize.base.guards import SCANNED_BYTES
from promptsize.base.memo import Memo, stored
from promptsize.base.progress import checkpoint
from promptsize.base.text.source import Source
from promptsize.formats.code.loaded_files import Load, loads
from promptsize.formats.code.machine_made import is_machine_made
from promptsize.formats.endings import may_be_loaded


class LoadedFiles:
    def __init__(self, memo: Memo, root: Path) -> None:
        self.memo = memo
        self._root = root
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for name in memo.files.below(root):
            if may_be_loaded(name):
                self._by_name[posixpath.basename(name)].append(name)

    def by(self, loaders: Iterable[Path]) -> set[Path]:
        found = set()
        for loader in loaders:
            checkpoint()
            for load in self._loads(self._root, loader):
                for name in self._targets(load.pattern, _relative(loader, self._root)):
                    if load.is_of_prompt(name, self._text(self._root / name)):
                        found.add(self._root / name)
        return found

    @stored
    def _loads(self, root: Path, loader: Path) -> Sequence[Load]:
        files = self.memo.files
        with suppress(Unreadable):
            data = b"" if files.is_link(loader) else files.read(loader, SCANNED_BYTES)
            if formats.may_load_files(loader, data) and not is_machine_made(data):
                return loads(_relative(loader, root), data)
        return ()

    def _text(self, path: Path) -> str:
        try:
            require_inside(self.memo.files, path, self._root)
            return Source(path, self.memo.files.read(path).decode(errors="replace")).text
        except Unreadable:
            return ""

    def _targets(self, pattern: str, loader: str) -> list[str]:
        """Finds the files that a path may mean, of which the nearest to the loader count."""
        for attempt in _attempts(pattern, loader):
            last = posixpath.basename(attempt)
            lists = self._by_name.values() if "*" in last else [self._by_name.get(last, [])]
            found = [name for each in lists for name in each if fnmatchcase(f"/{name}", attempt)]
            if found:
                nearest = max(_nearness(name, loader) for name in found)
                return [name for name in found if _nearness(name, loader) == nearest]
        return []


def _attempts(pattern: str, loader: str) -> Iterator[str]:
    """Yields ever looser readings of a path, since we don't know the folder that it starts from."""
    steps = [each for each in pattern.replace("[", "[[]").split("/") if each not in ("", ".")]
    for first in range(len(steps)):
        path = "/".join(steps[first:])
        # Wildcards alone, as in *.md, say nothing of which files are meant.
        if path.replace("*", "").strip("/").rsplit(".", 1)[0] or path.endswith("/*"):
            yield posixpath.normpath(posixpath.join("/", posixpath.dirname(loader), path))
            yield f"*/{path}"
    # .NET spells a resource's folders with dots.
    if len(steps) == 1 and pattern.count(".") > 1:
        yield f"*/{'.'.join(pattern.split('.')[-2:])}"


def _nearness(name: str, loader: str) -> int:
    return len(posixpath.commonpath([name, loader]))


def _relative(path: Path, root: Path) -> str:
    return "/".join(path.parts[len(root.parts) :])
