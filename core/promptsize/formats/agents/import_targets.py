"""Which of a file's `@words` matter, and the files that they name."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.base.files import is_inside
from promptsize.formats.agents.import_syntax import Mention, Syntax
from promptsize.model.hosts.globs import fixed_folder, matches
from promptsize.model.reading import Reading
from promptsize.syntax.front_matter import FrontMatterKeys
from promptsize.syntax.markdown.outline import Outline


class Targets:
    """Looks at nothing outside the root, not even to see whether it is there."""

    def __init__(self, reading: Reading, syntax: Syntax) -> None:
        self._reading = reading
        self._syntax = syntax

    def of(self, path: Path, outline: Outline) -> Iterator[tuple[Mention, Path]]:
        folder = self._start(path)
        for mention in self._syntax.mentions(outline):
            target = Path(os.path.normpath(folder / mention.path))
            if mention.path.startswith("~/"):
                target = Path(mention.path)
            if self._syntax.has_globs:
                found = self._matching(folder, mention.path) or [target]
                paths = [each for each in found if not self._waits(each)]
            else:
                paths = [target]
            yield from ((mention, each) for each in paths if self._matters(mention, each))

    def is_file(self, path: Path) -> bool:
        return self._is_below_root(path) and self._reading.files.is_file(path)

    def is_folder(self, path: Path) -> bool:
        return self._is_below_root(path) and self._reading.files.is_folder(path)

    def is_outside(self, path: Path) -> bool:
        reading = self._reading
        if not self._is_below_root(path):
            return True
        return reading.files.is_file(path) and not is_inside(reading.files, path, reading.root)

    def _matters(self, mention: Mention, path: Path) -> bool:
        if not mention.path:
            return False
        if self._syntax.failure and not mention.snag:
            return True
        return self.is_file(path) or (mention.is_meant_as_file and not self.is_folder(path))

    def _start(self, path: Path) -> Path:
        files = self._reading.files
        for folder in self._reading.path.parents:
            if folder.name == self._syntax.from_folder:
                return folder.parent
        is_followed = files.is_link(path) and not self._syntax.wrapper
        return (files.resolve(path) if is_followed else path).parent

    def _matching(self, folder: Path, pattern: str) -> list[Path]:
        fixed = fixed_folder(pattern)
        start = Path(os.path.normpath(folder / (fixed or "")))
        if fixed is None or not self.is_folder(start):
            return []
        files, rest = self._reading.files, pattern.removeprefix(fixed)
        names = files.below(start) if is_inside(files, start, self._reading.root) else []
        return [start / name for name in names if matches(rest, name)]

    def _waits(self, path: Path) -> bool:
        with suppress(Unreadable):
            return self.is_file(path) and bool(
                FrontMatterKeys(self._reading.read(path)).text("globs")
            )
        return False

    def _is_below_root(self, path: Path) -> bool:
        """Judges by the path's spelling alone."""
        root = self._reading.root
        return path.is_relative_to(root) or path.is_relative_to(self._reading.files.resolve(root))
