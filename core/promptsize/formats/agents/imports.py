"""Follows a file's imports as its host does, and makes each a part."""

import os
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.files import is_inside
from promptsize.base.guards import EXPANDED_BYTES, require_size
from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location, Source
from promptsize.formats.agents.import_syntax import PROSE, SYNTAXES, Mention
from promptsize.formats.agents.stripping import stripped
from promptsize.model.findings import Problem, RuleName
from promptsize.model.hosts.catalogue import HOSTS, FileKind
from promptsize.model.prompt import Inclusion, Part, PartKind, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import Outline, outline

MOST_IMPORTS = 10_000


class _File(NamedTuple):
    """A file of instructions. It is read once, however often it is imported."""

    passage: Passage
    real_path: Path
    size: int
    stripped: list[Edit]
    mentions: list[tuple[Mention, Path]]


class Importer:
    def __init__(self, reading: Reading, kind: FileKind) -> None:
        assert kind.host
        self._reading = reading
        self._kind = kind
        self._host = HOSTS[kind.host].title
        self._syntax = SYNTAXES[kind.host]
        self._files: dict[Path, _File] = {}
        self._loaded: set[Path] = set()
        self._too_deep: dict[Location, Path] = {}
        self._problems: dict[Location, Problem] = {}
        self._uncounted: dict[Location, str] = {}
        self._inclusions: dict[Inclusion, None] = {}
        self._imports = self._bytes = 0

    def follow(self, prompt: Prompt) -> Prompt:
        """Returns the prompt with its imports."""
        source = self._reading.source
        body = self._part(source.path.name, "file", source.whole, [self._file(source)])
        return prompt._replace(
            body=body,
            unknowns=list(dict.fromkeys(self._uncounted.values())),
            problems=self._all_problems(),
            inclusions=list(self._inclusions),
        )

    def _all_problems(self) -> list[Problem]:
        problems = list(self._problems.values())
        for place, path in self._too_deep.items():
            if path not in self._loaded:
                message = (
                    f"{place.text} is never loaded: {self._host} follows imports only "
                    f"{self._syntax.hops} deep. Import it from a file nearer the top."
                )
                problems.append(Problem("missing-import", place, message))
        return problems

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
            imported = self._follow(mention, path, place, chain)
            if imported:
                parts.append(self._part(place.text, "import", place, [*chain, imported]))
                if wrapper := self._syntax.wrapper:
                    rewrites.append(Edit(place.start, place.end, wrapper.format(mention.path)))
            else:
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
            self._too_deep[place] = (
                self._reading.files.resolve(path) if self._is_file(path) else path
            )
            return None
        file = self._files.get(path) or self._read(mention, path, place)
        if not file:
            return None
        real_paths = [each.real_path for each in chain]
        if file.real_path in real_paths:
            names = [each.name for each in real_paths[real_paths.index(file.real_path) :]]
            self._problems[place] = Problem(
                "missing-import",
                place,
                f"{place.text} closes an import cycle ({' → '.join([*names, names[0]])}), "
                f"which {self._host} doesn't follow round. Remove this import.",
            )
            return None
        # A host that loads the file only once still sends what this import asks for.
        self._inclusions[Inclusion(place, file.passage)] = None
        return file if self._syntax.wrapper or file.real_path not in self._loaded else None

    def _read(self, mention: Mention, path: Path, place: Location) -> _File | None:
        rule: RuleName = "missing-import"
        floor = "so the count is a floor."
        if self._is_outside(path):
            cause = f"lies outside the project's root and is not read, {floor}"
        elif not self._reading.files.is_file(path):
            cause = f"names no file, {floor} {self._advice(mention, place)}"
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

    def _advice(self, mention: Mention, place: Location) -> str:
        if not mention.path[-1].isalnum():
            return f"{self._host} takes the last character for part of the path."
        return f"Paths start from the folder of {place.source.path.name}."

    def _file(self, source: Source) -> _File:
        text, real_path = source.text, self._reading.files.resolve(source.path)
        structure = outline(text) if "@" in text or "<!--" in text else Outline(text, [])
        folder = source.path.parent
        if self._reading.files.is_link(source.path) and not self._syntax.wrapper:
            folder = real_path.parent
        targets = (
            (each, Path(os.path.normpath(folder / each.path)))
            for each in self._syntax.mentions(structure)
            if each.path
        )
        mentions = [
            (mention, Path(mention.path) if mention.path.startswith("~/") else path)
            for mention, path in targets
            if self._is_file(path) or (mention.is_meant_as_file and not self._is_folder(path))
        ]
        edits = stripped(self._kind, structure)
        return _File(Passage(source.whole), real_path, len(text.encode()), edits, mentions)

    def _is_file(self, path: Path) -> bool:
        return self._is_below_root(path) and self._reading.files.is_file(path)

    def _is_folder(self, path: Path) -> bool:
        return self._is_below_root(path) and self._reading.files.is_folder(path)

    def _is_below_root(self, path: Path) -> bool:
        """Judges by the path's spelling alone, so that nothing outside is even looked at."""
        root = self._reading.root
        return path.is_relative_to(root) or path.is_relative_to(self._reading.files.resolve(root))

    def _is_outside(self, path: Path) -> bool:
        reading = self._reading
        if not self._is_below_root(path):
            return True
        return reading.files.is_file(path) and not is_inside(reading.files, path, reading.root)
