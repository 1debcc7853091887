"""Works out what a stored card becomes, given the sections of its edited view."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.prose_view.blocks import FIELD_TITLES, GREETING, LORE, Block
from promptsize.formats.sillytavern.prose_view.pairing import paired_entries, paired_greetings
from promptsize.formats.sillytavern.prose_view.reading import Mistake, Section
from promptsize.formats.sillytavern.prose_view.stored import StoredCard
from promptsize.formats.sillytavern.prose_view.strings import retyped
from promptsize.formats.sillytavern.stored.new_members import NEW_BOOK, NewEntries
from promptsize.formats.sillytavern.stored.v1_copies import v1_copies
from promptsize.syntax.key_path import KeyPath, value_at


class Placed(NamedTuple):
    """A section, and where it stands in the changed card."""

    section: Section
    member: KeyPath
    text_key: str = ""
    """Where that member has the text, unless it is the text."""


class ChangedCard:
    """`value` shares with the stored card all that is unchanged."""

    def __init__(
        self, stored: StoredCard, view: Source, sections: Sequence[Section], mistakes: list[Mistake]
    ) -> None:
        self.value = stored.root.value
        self.placed: dict[int, Placed] = {}
        """By where each section starts."""
        self._stored = stored
        self._mistakes = mistakes
        by_kind = defaultdict(list)
        for section in sections:
            by_kind[section.block.kind].append(section)

        for name in stored.fields:
            if name in by_kind:
                self._change_field(name, by_kind.pop(name))
            elif stored.fields[name].text:
                message = (
                    f"The heading === {FIELD_TITLES[name]} === is missing. Put it back. "
                    "To empty a field, remove only its text."
                )
                mistakes.append(Mistake(view.whole.first_line(), message))
        if stored.greetings_path:
            self._change_greetings(stored.greetings_path, by_kind.pop(GREETING, []))
        if stored.entries_path:
            self._change_entries(stored.entries_path, by_kind.pop(LORE, []))
        for left in by_kind.values():
            self._refuse(left, "This file's format has no place for this heading and its text.")
        for key, copy in v1_copies(stored.root).items():
            if (field := self.value["data"][key]) != copy.value:
                self._put((key,), field)

    def _change_field(self, name: str, sections: Sequence[Section]) -> None:
        self._refuse(sections[1:], "The card has this heading twice. Keep one.")
        (stored, paths), section = self._stored.fields[name], sections[0]
        if (text := retyped(stored, section.block.text)) != stored:
            if name == "depth_prompt" and not self._stored.value_at(paths[0][:-1]):
                self._put(paths[0][:-1], {"prompt": "", "depth": 4, "role": "system"})
            for path in paths:
                self._put(path, text)
        self._place(section, paths[0])

    def _change_greetings(self, path: KeyPath, sections: Sequence[Section]) -> None:
        stored, blocks = self._stored, [section.block for section in sections]
        pairs = paired_greetings(blocks, stored.greeting_blocks)
        olds = (
            stored.greetings[pairs[at]].value if at in pairs else "" for at in range(len(blocks))
        )
        texts = list(map(retyped, olds, (block.text for block in blocks)))
        old = stored.value_at(path)
        if isinstance(old, str) and len(texts) == 1:
            self._put(path, texts[0])
            self._place(sections[0], path)
            return
        if blocks != stored.greeting_blocks:
            self._put(path, _refilled(old if isinstance(old, list) else [], str, texts))
        for section, key in zip(sections, self._keys_at(path, str), strict=True):
            self._place(section, (*path, key))

    def _change_entries(self, path: KeyPath, sections: Sequence[Section]) -> None:
        entries, old = self._stored.entries, self._stored.value_at(path)
        pairs = paired_entries([section.block for section in sections], entries)
        maker = (
            self._stored.new_entries(len(sections) - len(pairs))
            if len(pairs) < len(sections)
            else None
        )
        members: list[tuple[str | int, dict[str, Any]]] = []
        for at, section in enumerate(sections):
            if at in pairs:
                stored = entries[pairs[at]]
                members.append((stored.entry.node.key, stored.changed(section.block)))
            elif maker:
                members.append(self._new_entry(section, maker))

        if [id(value) for _, value in members] != [id(each.entry.node.value) for each in entries]:
            if isinstance(old, dict):
                foreign = {key: value for key, value in old.items() if type(value) is not dict}
                self._put(path, dict(members) | foreign)
            else:
                self._put(path, _refilled(old or [], dict, [value for _, value in members]))
        for at, key in enumerate(self._keys_at(path, dict)):
            text_key = entries[pairs[at]].text_key if at in pairs else "content"
            self._place(sections[at], (*path, key), text_key)

    def _new_entry(self, section: Section, maker: NewEntries) -> tuple[str, dict[str, Any]]:
        block = section.block
        if block.label:
            self._refuse([section], _unknown_label(block.label, self._stored.blocks))
        elif not maker.are_welcome:
            self._refuse([section], "Add new entries in the program that made this book.")
        return maker.make(block.title, block.keys, block.text, block.always_on, block.enabled)

    def _keys_at(self, path: KeyPath, kind: type) -> list[Any]:
        value = value_at(self.value, path)
        members = value.items() if isinstance(value, dict) else enumerate(value or ())
        return [key for key, member in members if type(member) is kind]

    def _place(self, section: Section, member: KeyPath, text_key: str = "") -> None:
        self.placed[section.location.start] = Placed(section, member, text_key)

    def _put(self, path: KeyPath, value: Any) -> None:
        self.value = _with(self.value, path, value)

    def _refuse(self, sections: Iterable[Section], message: str) -> None:
        self._mistakes += (Mistake(section.heading, message) for section in sections)


def _unknown_label(label: str, stored: Sequence[Block]) -> str:
    is_taken = any(block.label == label for block in stored)
    cause = f"Another entry is #{label}" if is_taken else f"The saved file has no entry #{label}"
    return f'{cause}. Remove "#{label}" to add this as a new entry, with the default settings.'


def _refilled(items: list[Any], kind: type, new: list[Any]) -> list[Any]:
    """Replaces the items of one kind. Any other, such as a null, keeps its place."""
    waiting, result = deque(new), []
    for item in items:
        if type(item) is not kind:
            result.append(item)
        elif waiting:
            result.append(waiting.popleft())
    return [*result, *waiting]


def _with(value: Any, path: KeyPath, new: Any) -> Any:
    if not path:
        return new
    members: dict[Any, Any] = value or (NEW_BOOK if path == ("entries",) else {})
    return members | {path[0]: _with(members.get(path[0]), path[1:], new)}
