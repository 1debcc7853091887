"""Follows a file's imports as its host does, and makes each a part."""

import os
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.guards import EXPANDED_BYTES, require_size
from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location, Source
from promptsize.formats.agents.import_syntax import PROSE, SYNTAXES, Mention
from promptsize.formats.agents.import_targets import Targets
from promptsize.formats.agents.stripping import stripped
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem, RuleName, Severity
from promptsize.model.hosts.catalogue import FileKind, program_of
from promptsize.model.prompt import Inclusion, Part, PartKind, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import Outline, outline

MOST_IMPORTS = 10_000
_UNKNOWN_PATHS = "the absolute paths in failed imports"


class _File(NamedTuple):
    """A file of instructions. It is read once, however often it is imported."""

    passage: Passage
    real_path: Path
    size: int
    stripped: list[Edit]
    mentions: list[tuple[Mention, Path]]


class Importer:
    def __init__(self, reading: Reading, kind: FileKind) -> None:
        assert kind.host and kind.imports
        self._reading = reading
        self._kind = kind
        self._host = program_of(kind.host)
        self._syntax = SYNTAXES[kind.imports]
        self._targets = Targets(reading, self._syntax)
        self._files: dict[Path, _File] = {}
        self._loaded: set[Path] = set()
        self._unfollowed: dict[Location, tuple[Path, Problem]] = {}
        """Problems only if no other import loads the file."""
        self._problems: dict[Location, Problem] = {}
        self._uncounted: dict[Location, str] = {}
        self._failures: dict[Location, str] = {}
        """What the host sends in the place of each import that fails."""
        self._inclusions: dict[Inclusion, None] = {}
        self._imports = self._bytes = 0

    def follow(self, prompt: Prompt) -> Prompt:
        """Returns the prompt with its imports."""
        source = self._reading.source
        body = self._part(source.path.name, "file", source.whole, [self._file(source)])
        unloaded = (each for path, each in self._unfollowed.values() if path not in self._loaded)
        return prompt._replace(
            body=body._replace(parts=[*body.parts, *prompt.body.parts]),
            unknowns=list(dict.fromkeys(self._uncounted.values())),
            estimates=[_UNKNOWN_PATHS] if self._failures else [],
            problems=[*self._problems.values(), *unloaded],
            inclusions=list(self._inclusions),
        )

    def _part(self, name: str, kind: PartKind, location: Location, chain: list[_File]) -> Part:
        file = chain[-1]
        source = file.passage.location.source
        self._loaded.add(file.real_path)
        self._bytes += file.size
        require_size(self._bytes, EXPANDED_BYTES, "With its imports expanded, the file")
        parts, rewrites = [], list(file.stripped)
        for mention, path in file.mentions:
            self._count_import()
            place = Location(source, mention.start, mention.end)
            is_too_deep = len(chain) > self._syntax.hops
            if imported := self._follow(mention, path, place, chain):
                parts.append(self._part(place.text, "import", place, [*chain, imported]))
                if wrapper := self._syntax.wrapper:
                    rewrites.append(Edit(place.start, place.end, wrapper.format(mention.path)))
                continue
            if place in self._failures and not is_too_deep:
                rewrites.append(Edit(place.start, place.end, self._failures[place]))
            if mention.is_meant_as_file or self._targets.is_file(path):
                parts.append(Part(place.text, "import", place))
        is_prose = source.path.suffix.lower().removeprefix(".") in ("", *PROSE)
        sections = outline if is_prose else None
        return Part(name, kind, location, file.passage, rewrites, sections, parts=parts)

    def _count_import(self) -> None:
        self._imports += 1
        if self._imports > MOST_IMPORTS:
            raise Unreadable(f"The file's imports fan out past the limit of {MOST_IMPORTS:,}.")

    def _follow(
        self, mention: Mention, path: Path, place: Location, chain: list[_File]
    ) -> _File | None:
        """Returns the file to load, if the host loads one here."""
        if place in self._uncounted:
            return None
        if len(chain) > self._syntax.hops:
            if mention.is_meant_as_file or self._targets.is_file(path):
                message = (
                    f"{place.text} is never loaded: {self._host} follows imports only "
                    f"{self._syntax.hops} deep. Import it from a file nearer the top."
                )
                self._unfollow(path, Problem("missing-import", place, message))
            return None
        file = self._files.get(path) or self._read(mention, path, place)
        if not file or self._closes_cycle(file, place, chain):
            return None
        # A host that loads the file only once, or not at all, is still asked for it here.
        self._inclusions[Inclusion(place, file.passage)] = None
        if snag := mention.snag:
            severity: Severity = "error" if snag.is_certain else "warning"
            problem = _not_loaded(place, f"{self._host} {snag.message}", severity)
            if snag.stops_it:
                self._unfollow(path, problem)
                return None
            self._problems[place] = problem
        return file if self._syntax.wrapper or file.real_path not in self._loaded else None

    def _unfollow(self, path: Path, problem: Problem) -> None:
        real_path = self._reading.files.resolve(path) if self._targets.is_file(path) else path
        self._unfollowed[problem.location] = real_path, problem

    def _closes_cycle(self, file: _File, place: Location, chain: list[_File]) -> bool:
        # A host that puts an import in its place forgets the file that it started from.
        real_paths = [each.real_path for each in chain[1 if self._syntax.wrapper else 0 :]]
        if file.real_path not in real_paths:
            return False
        names = [each.name for each in real_paths[real_paths.index(file.real_path) :]]
        self._problems[place] = Problem(
            "missing-import",
            place,
            f"{place.text} closes an import cycle ({' → '.join([*names, names[0]])}), "
            f"which {self._host} doesn't follow round. Remove this import.",
        )
        return True

    def _read(self, mention: Mention, path: Path, place: Location) -> _File | None:
        targets = self._targets
        is_there = targets.is_file(path) and not targets.is_outside(path)
        if not is_there and self._syntax.failure and not mention.snag:
            self._failures[place] = self._syntax.failure.format(mention.path, self._reason(path))
            if advice := self._advice_on_word(mention, path):
                message = f"{self._host} takes this for an import, and sends an error in its place."
                self._problems[place] = _not_loaded(place, f"{message} {advice}", "error")
                return None
        rule: RuleName = "missing-import"
        if targets.is_outside(path):
            cause = "lies outside the project's root, so it isn't read or counted."
        elif not is_there:
            cause = f"names no file, so it isn't counted. {self._advice(mention, place)}"
        else:
            try:
                self._files[path] = self._file(self._reading.read(path))
                return self._files[path]
            except Unreadable as error:
                # A picture, say, which the host leaves out too, is no reason to fail.
                if path.suffix.lower()[1:] in PROSE:
                    rule = "unreadable"
                cause = f"can't be counted. {error}"
        self._problems[place] = Problem(rule, place, f"{place.text} {cause}")
        self._uncounted[place] = place.text
        return None

    def _reason(self, path: Path) -> str:
        """Words a failure as the host does, but with the path from the root."""
        if self._targets.is_outside(path):
            return "Path traversal attempt"
        if self._targets.is_folder(path):
            return "EISDIR: illegal operation on a directory, read"
        name = Path(os.path.relpath(path, self._reading.root)).as_posix()
        return f"ENOENT: no such file or directory, access '/{name}'"

    def _advice_on_word(self, mention: Mention, path: Path) -> str | None:
        """Advises on a word that no checkout has a file for, unlike one that is only missing."""
        if mention.bare_path != mention.path:
            bare = path.with_name(
                path.name.removesuffix(mention.path[len(mention.bare_path) :]) or "_"
            )
            if self._targets.is_file(bare):
                return "Put a space after the path."
        if mention.is_meant_as_file and not self._targets.is_folder(path):
            return None
        return "Put it in backticks."

    def _advice(self, mention: Mention, place: Location) -> str:
        if not mention.path[-1].isalnum():
            return f"{self._host} takes the last character for part of the path."
        if folder := self._syntax.from_folder:
            return f"Paths start from the folder above {folder}."
        return f"Paths start from the folder of {place.source.path.name}."

    def _file(self, source: Source) -> _File:
        text, real_path = source.text, self._reading.files.resolve(source.path)
        has_marks = self._syntax.mark in text or "<!--" in text
        structure = outline(text) if has_marks else Outline(text, [])
        mentions = list(self._targets.of(source.path, structure))
        edits = stripped(self._kind, structure)
        return _File(Passage(source.whole), real_path, len(text.encode()), edits, mentions)


def _not_loaded(place: Location, message: str, severity: Severity) -> Problem:
    overshoot = Overshoot(1, "import", place.text)
    return Problem(
        "not-loaded", place, f"{wording.title(place.text)}: {message}", severity, overshoot
    )
