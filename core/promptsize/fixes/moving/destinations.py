"""Where a piece can go, best first."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from promptsize.base.files import folders_down_to, is_inside
from promptsize.fixes.moving.pieces import Piece
from promptsize.fixes.moving.pointer import subject
from promptsize.fixes.moving.surroundings import Surroundings
from promptsize.model.hosts.catalogue import CODEX_FILES, SCOPED_PLACES, FileKind
from promptsize.model.hosts.recognition import kind_of

_LONGEST_NAME = 40
_JOINING_WORD = re.compile(r"after|against|and|are|for|in|is|its|of|on|or|the|to|with")
_MOST_NUMBERED = 30
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


class Destination(NamedTuple):
    path: Path
    front_matter: str = ""


class Destinations:
    def __init__(self, around: Surroundings, kind: FileKind) -> None:
        """`kind` is that of the file, or else of the file that imports it."""
        self._around = around
        start = around.path.parent if kind.self_contained else around.base
        # What git ignores is private or generated, and must not end up in a commit.
        is_shared = around.is_inside and not around.is_ignored(around.path)
        folders = (start / name for name in kind.linked_folders if is_shared)
        self.folder = next((each for each in folders if self._is_usable(each)), None)
        """The folder of linked files. Without one, nothing moves."""

    def of(self, piece: Piece, folder: str | None) -> Iterator[Destination]:
        """Yields the places that are free. `folder` is the one that the piece is about, if any."""
        if not self.folder:
            return
        names, around = list(file_names(piece)), self._around
        kind = around.only_kind if folder else None
        for pattern, front_matter in SCOPED_PLACES.get(kind.name, ()) if kind else ():
            path = around.base / pattern.format(folder=folder, name=names[0])
            # A rule's patterns start from the root.
            reaches = around.base == around.root or not front_matter
            rivals = CODEX_FILES if path.name in CODEX_FILES else ()
            if (
                reaches
                and self._is_free(path)
                and not any(map(self._exists, map(path.with_name, rivals)))
            ):
                yield Destination(path, front_matter.format(folder=folder))
        for name in names:
            path = self.folder / f"{name}.md"
            # On a disk that ignores case, claude.md would load as CLAUDE.md does.
            is_loaded = kind_of(path) or kind_of(path.with_name(f"{name.upper()}.md"))
            if not is_loaded and not _WINDOWS_DEVICE.fullmatch(name) and self._is_free(path):
                yield Destination(path)

    def _is_usable(self, folder: Path) -> bool:
        return self._is_free(folder / "any name.md") and not kind_of(folder / "any name.md")

    def _is_free(self, path: Path) -> bool:
        around, files = self._around, self._around.project.files
        above = folders_down_to(path.parent, around.root)
        is_blocked = any(self._exists(each) and not files.is_folder(each) for each in above)
        if is_blocked or self._exists(path) or not is_inside(files, path, around.root):
            return False
        # Text in a file that a host loads as it starts would only seem to have moved.
        return not around.is_named_by_settings(path) and not around.is_ignored(path)

    def _exists(self, path: Path) -> bool:
        files = self._around.project.files
        return files.is_file(path) or files.is_folder(path) or files.is_link(path)


def file_names(piece: Piece) -> Iterator[str]:
    """Yields names without an ending: after the title, after its parent's too, then numbered."""
    titles = [each.title for each in piece.lineage]
    *above, name = map(_slug, [*titles, piece.label][-2:] if piece.label else titles[-2:])
    name = name or "section"
    if piece.part and not piece.label:
        name += f"-{_slug(piece.part)}"
    yield name
    yield from (f"{parent}-{name}" for parent in above if parent)
    yield from (f"{name}-{number}" for number in range(2, _MOST_NUMBERED))


def _slug(title: str) -> str:
    """Keeps the first words of a title, in any script."""
    plain = unicodedata.normalize("NFKC", subject(title)).lower().replace("'", "").replace("’", "")
    kept = (each if unicodedata.category(each)[0] in "LNM" else " " for each in plain)
    words = "".join(kept).replace("\ufe0f", "").split()
    while len(words) > 1 and (
        len("-".join(words)) > _LONGEST_NAME or _JOINING_WORD.fullmatch(words[-1])
    ):
        words.pop()
    return "-".join(words)[:_LONGEST_NAME]
