"""Finds the files that a template includes, inside the project's root."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.base.files import folders_down_to, is_inside
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.formats.templates.run import Run
from promptsize.model.findings import Problem
from promptsize.model.prompt import Inclusion
from promptsize.model.reading import Reading

_STEPS_PER_SEARCH = 500


class Includes:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._found: dict[tuple[Path, tuple[str, ...]], Passage | None] = {}
        self.problems: dict[tuple[Path, int], Problem] = {}
        self.inclusions: dict[Inclusion, None] = {}
        """What is included in every branch that was tried, since any of them may be sent."""

    def start_prompt(self) -> None:
        self.problems.clear()
        self.inclusions.clear()

    @contextmanager
    def overlooking_problems(self) -> Iterator[None]:
        kept = dict(self.problems)
        try:
            yield
        finally:
            self.problems = kept

    def record(self, at: Location, passage: Passage) -> None:
        self.inclusions[Inclusion(at, passage)] = None

    def find(self, names: Sequence[str], run: Run) -> Passage | None:
        """Finds a file in any folder up to the root, as the program sets where names start from."""
        folder = run.location.source.path.parent
        key = folder, tuple(names)
        if key not in self._found:
            run.spend(_STEPS_PER_SEARCH * len(names))
            self._found[key] = self._search(folder, names, run)
        if found := self._found[key]:
            self.record(run.tag.location, found)
        return found

    def miss(self, name: str, run: Run) -> None:
        run.unknowns[f'"{name}"'] = None
        source, start, _ = location = run.location
        message = f'"{name}" is absent or outside the root, so the count leaves it out.'
        self.problems[source.path, start] = Problem("missing-import", location, message)

    def _search(self, folder: Path, names: Sequence[str], run: Run) -> Passage | None:
        reading = self._reading
        bases = folders_down_to(folder, reading.root)[::-1]
        for name in (name for name in names if name.isprintable()):
            for path in (Path(os.path.normpath(base / name.lstrip("/"))) for base in bases):
                if is_inside(reading.files, path, reading.root) and reading.files.is_file(path):
                    try:
                        return Passage(reading.read(path).whole)
                    except Unreadable as error:
                        raise Unreadable(f'In "{name}": {error}', run.location) from None
        return None
