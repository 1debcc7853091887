"""Reads the files that a simulation is given, and finds a group's members."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import StrPath, absolute, is_inside
from promptsize.base.text.source import Location, Source
from promptsize.checks.checking import count_only
from promptsize.formats.sillytavern import data_folder
from promptsize.formats.sillytavern.front_end import card_of
from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.group import Group, Member, read_group
from promptsize.formats.sillytavern.stored.lore import Entry, read_book
from promptsize.formats.sillytavern.stored.saved_chat import Chat, read_chat
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.findings import Finding, Problem
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project import scope
from promptsize.project.budgets.arguments import checked
from promptsize.project.budgets.sillytavern import load_preset
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.syntax.json_nodes import parse_json

_Read = TypeVar("_Read")
_CARD_ENDINGS = (".png", ".json", ".charx")


class BadInput(PromptsizeError):
    """A file that the simulation needs is unreadable, or its budget file is invalid."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__("\n".join(f"{each.path}: {each.message}" for each in findings))
        self.findings = findings


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns `Unreadable` into a refusal that names the file."""
    try:
        yield
    except Unreadable as error:
        raise BadInput([Problem.unreadable(error, path).finding("error")]) from None


class Inputs:
    def __init__(
        self,
        project: Project,
        settings: StrPath | None,
        api: str | None,
        presets: Sequence[StrPath],
    ) -> None:
        self.reader = FieldReader()
        self._files = project.files
        table = {"api": api, "settings": settings and str(self._existing(settings))}
        given = {key: value for key, value in table.items() if value}
        flags, paths = checked(sillytavern=given or None), list(map(self._existing, presets))
        self.project = project.with_flags(flags, presets=paths)
        for path in paths:
            with blaming(path):
                load_preset(self.project.budgets, path)

    def card(self, path: Path) -> tuple[MeasuredPrompt, Card]:
        if self._files.is_folder(path):
            raise PromptsizeError(f"Name one card, not a folder: {path}")
        report = count_only(self.project, scope.named(self.project, [path]))
        if report.obstacles:
            raise BadInput(report.obstacles)
        for prompt in report.prompts:
            if card := card_of(prompt.parsed):
                return prompt, card
        with blaming(path):
            raise Unreadable("This is not a character card.", Location.of_file(path))

    def chat(self, name: StrPath) -> Chat:
        return self._read(name, lambda source: read_chat(source, self.reader))

    def books(self, names: Sequence[StrPath]) -> dict[str, list[Entry]]:
        """Reads lorebooks, by the names that SillyTavern would know them by."""
        books: dict[str, list[Entry]] = {}
        for path in dict.fromkeys(map(absolute, names)):
            book = self._read(path, lambda source: read_book(parse_json(source), self.reader))
            books.setdefault(path.stem, []).extend(book.entries)
        return books

    def group(self, name: StrPath, speaker: Card, path: Path) -> Group:
        """Reads a group, whose members lie beside the speaker's card at `path`."""
        group = self._read(name, lambda source: read_group(parse_json(source), self.reader))
        names = [Path(file).stem for file in group.files]
        own = path.stem if path.stem in names else speaker.texts.get("name")
        with blaming(absolute(name)):
            if own not in names:
                raise Unreadable(f"{path.name} is not among the members of this group.")
            cards = [speaker if each == own else self._member(each, path.parent) for each in names]
        muted = (file in group.muted_files for file in group.files)
        return group._replace(members=list(map(Member, cards, muted)))

    def group_of(self, chat: StrPath) -> Path | None:
        """Finds the group of a chat that lies in a data folder."""
        path = absolute(chat)
        folder = path.parent.parent / data_folder.GROUPS
        if path.parent.name != data_folder.GROUP_CHATS:
            return None
        for each in self._listed(folder, (".json",)):
            with suppress(Unreadable):
                root = parse_json(Source.decode(each, self._files.read(each)))
                reader = FieldReader()
                current = reader.values(root, {"chat_id": str}).get("chat_id")
                if path.stem in (current, *reader.texts(root, "chats")):
                    return each
        return None

    def _member(self, name: str, folder: Path) -> Card:
        """Finds a card by its file's name or, failing that, by its own."""
        for ending in _CARD_ENDINGS:
            if self._is_beside(path := folder / f"{name}{ending}", folder):
                return self.card(path)[1]
        for path in self._listed(folder, _CARD_ENDINGS):
            for prompt in self.project.analyse(path, Certainty.CONTENT).prompts:
                if (card := card_of(prompt.parsed)) and card.texts.get("name") == name:
                    return card
        raise Unreadable(f'The member "{name}" has no card beside the speaker\'s, as PNG or JSON.')

    def _listed(self, folder: Path, endings: tuple[str, ...]) -> list[Path]:
        names = self._files.below(folder, ignored=True) if self._files.is_folder(folder) else []
        paths = (folder / name for name in names if "/" not in name and name.endswith(endings))
        return [path for path in paths if self._is_beside(path, folder)]

    def _is_beside(self, path: Path, folder: Path) -> bool:
        return self._files.is_file(path) and is_inside(self._files, path, folder)

    def _read(self, name: StrPath, parse: Callable[[Source], _Read]) -> _Read:
        path = self._existing(name)
        with blaming(path):
            return parse(Source.decode(path, self._files.read(path)))

    def _existing(self, name: StrPath) -> Path:
        if self._files.is_folder(path := absolute(name)):
            raise PromptsizeError(f"Name a file, not a folder: {path}")
        if not self._files.is_file(path):
            raise PromptsizeError(f"No such file: {path}")
        return path
