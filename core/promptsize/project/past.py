"""The work tree as it stood at a commit, including what that commit doesn't hold itself."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from promptsize import formats
from promptsize.base import git, git_history
from promptsize.base.errors import Unreadable
from promptsize.base.files import Files, StrPath, is_present, path_order, require_inside
from promptsize.base.git_files import GitFiles
from promptsize.base.guards import TEXT_BYTES
from promptsize.base.lazy import cached_property


class PastFiles:
    """The files at a commit.

    A submodule is read at its recorded commit. An ignored file has no past, so is today's.
    """

    def __init__(self, top: Path, commit: str, today: Files, processes: ExitStack) -> None:
        self._top = top
        self._commit = commit
        self._today = today
        self._processes = processes
        batch = processes.enter_context(git.start(top, "cat-file", "--batch"))
        self._committed = GitFiles(top, commit, batch)
        self._submodules: dict[Path, PastFiles | None] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        real = self.resolve(path)
        return self._holder(real).read(real, limit)

    def is_file(self, path: StrPath) -> bool:
        real = self.resolve(Path(path))
        return self._holder(real).is_file(real)

    def is_folder(self, path: StrPath) -> bool:
        real = self.resolve(Path(path))
        return self._holder(real).is_folder(real)

    def is_link(self, path: StrPath) -> bool:
        return self._holder(Path(path)).is_link(path)

    def resolve(self, path: Path) -> Path:
        real = self._committed.resolve(path)
        return self._holder(real).resolve(real)

    def link_target(self, path: Path) -> str:
        return self._holder(path).link_target(path)

    def forget_listings(self) -> None:
        """Does nothing, since a commit never changes."""

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        folder = self.resolve(folder)
        if (holder := self._holder(folder)) is not self._committed:
            return holder.below(folder)
        links = (self._top / name for name in self._committed.links)
        inside = (link for link in links if folder in link.parents and self.is_folder(link))
        closed = {link.relative_to(folder).as_posix() for link in inside}
        names = [f"{name}/" if name in closed else name for name in self._committed.below(folder)]
        for top, commit in self._committed.submodules.items():
            is_listed = folder in top.parents and git.is_top_level(top)
            if is_listed and (past := self._submodule(top, commit)):
                names += (f"{top.relative_to(folder).as_posix()}/{n}" for n in past.below(top))
        return sorted(names)

    def removed_submodules(self) -> list[Path]:
        return [top for top in self._committed.submodules if not self._today.is_folder(top)]

    def unfetched(self) -> Iterator[Path]:
        """Yields the submodules that were read as they are today, for want of their commit."""
        for folder, past in self._submodules.items():
            yield from past.unfetched() if past else [folder]

    def is_unchanged(self, path: Path) -> bool:
        return self._content(self, path) == self._content(self._today, path)

    def moves(self, gone: Collection[Path], present: Collection[Path]) -> dict[Path, Path]:
        """Maps each of the `present` files that was moved from one of those `gone` to that one."""
        if not gone:
            return {}
        renames, unclaimed = git_history.renames(self._top, self._commit), set(gone)
        moves = {path: renames[path] for path in present if renames.get(path) in unclaimed}
        unclaimed -= set(moves.values())
        # git knows nothing of a move that isn't staged.
        by_content = {self._content(self, path): path for path in sorted(unclaimed, key=path_order)}
        by_content.pop(None, None)
        for path in present:
            is_candidate = by_content and path not in moves and not is_present(self, path)
            if is_candidate and (old := by_content.pop(self._content(self._today, path), None)):
                moves[path] = old
        return moves

    def _holder(self, path: Path) -> Files:
        if self._committed.holds(path) or self._top not in path.parents:
            return self._committed
        for folder, commit in self._committed.submodules.items():
            if path.is_relative_to(folder):
                return self._submodule(folder, commit) or self._today
        is_ignored = self._today.is_file(path) and self._listed.isdisjoint((path, *path.parents))
        return self._today if is_ignored else self._committed

    def _submodule(self, folder: Path, commit: str) -> "PastFiles | None":
        if folder not in self._submodules:
            is_fetched = git.is_top_level(folder) and git_history.find_commit(folder, commit)
            past = PastFiles(folder, commit, self._today, self._processes) if is_fetched else None
            self._submodules[folder] = past
        return self._submodules[folder]

    @cached_property
    def _listed(self) -> set[Path]:
        return {self._top / name for name in self._today.below(self._top)}

    def _content(self, files: Files, path: Path) -> bytes | None:
        if formats.is_private(files, path):
            return None
        try:
            require_inside(files, path, self._top)
            return files.read(path, formats.size_limit(path)).replace(b"\r\n", b"\n")
        except Unreadable:
            return None


@contextmanager
def files_at(top: Path, commit: str, today: Files) -> Iterator[PastFiles]:
    """Opens a commit's files. One git process serves every read from a repository."""
    with ExitStack() as processes:
        yield PastFiles(top, commit, today, processes)
