"""Lists a folder with all that lies behind its links and in its submodules."""

from pathlib import Path

from promptsize.base import git
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Files, is_inside

_MOST_NAMES_ADDED = 1_000_000


class Lister:
    def __init__(self, files: Files, root: Path, *, ignored: bool = False) -> None:
        self._files = files
        self._root = root
        self._ignored = ignored
        self._added = 0

    def below(self, folder: Path) -> list[str]:
        return self.completed(folder, self._files.below(folder, ignored=self._ignored))

    def completed(self, folder: Path, names: list[str], around: tuple[Path, ...] = ()) -> list[str]:
        """Enters the folders that a listing left closed. Those that we can't enter stay in it.

        `around` are the real folders that hold the links which led here.
        """
        closed = [name for name in names if name.endswith("/")]
        if not closed:
            return names
        found = set(names)
        for name in closed:
            path = folder / name
            if self._can_enter(path):
                found.remove(name)
                found.update(name + each for each in self._inside(path, around))
        return sorted(found)

    def _can_enter(self, folder: Path) -> bool:
        if self._files.is_link(folder):
            return is_inside(self._files, folder, self._root)
        return git.is_top_level(folder)

    def _inside(self, folder: Path, around: tuple[Path, ...]) -> list[str]:
        files = self._files
        real, around = files.resolve(folder), (*around, files.resolve(folder.parent))
        if any(each.is_relative_to(real) for each in around):
            return []  # It leads back up, to files that are listed already.
        names = files.below(real, ignored=self._ignored)
        self._added += len(names)
        if self._added > _MOST_NAMES_ADDED:
            raise PromptsizeError(
                f"The linked folders in {self._root} repeat more than the limit of "
                f"{_MOST_NAMES_ADDED:,} files."
            )
        return self.completed(real, names, around)
