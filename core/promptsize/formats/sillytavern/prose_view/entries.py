"""A stored lore entry as a block, and a block's changes to it."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from promptsize.formats.sillytavern.prose_view.blocks import LORE, Block
from promptsize.formats.sillytavern.prose_view.strings import retyped, shown
from promptsize.formats.sillytavern.stored.lore import Entry, has_spec_names, spellings_of

_SHOWN = {
    spelling
    for option in ("text", "comment", "keys", "constant", "enabled", "disable")
    for spelling in spellings_of(option)
}


class ShownEntry(NamedTuple):
    entry: Entry
    block: Block
    fingerprint: str
    """Stands for all that the block doesn't show, so no edit in the view changes it."""

    @property
    def text_key(self) -> str:
        return str(self.entry.text.key) if self.entry.text else "content"

    def changed(self, block: Block) -> dict[str, Any]:
        """Returns the entry's value with a block's changes, or that very value if it has none."""
        entry, old = self.entry, self.block
        value: dict[str, Any] = entry.node.value
        if block == old:
            return value
        is_spec = has_spec_names(entry.node)
        changes: dict[str, Any] = {}
        if block.text != old.text:
            stored = entry.text.value if entry.text else ""
            holders = _holding(value, "text", stored) or [self.text_key]
            changes |= dict.fromkeys(holders, retyped(stored, block.text))
        if block.title != old.title:
            holders = _holding(value, "comment", entry.comment) or ["comment"]
            changes |= dict.fromkeys(holders, block.title)
        if block.keys != old.keys:
            for key in _present(value, "keys") or ["keys" if is_spec else "key"]:
                is_one_line = isinstance(value.get(key), str)
                changes[key] = ", ".join(block.keys) if is_one_line else list(block.keys)
        if block.always_on != old.always_on:
            changes |= dict.fromkeys(_present(value, "constant") or ["constant"], block.always_on)
        if block.enabled != old.enabled:
            if "disable" in value or not (is_spec or "enabled" in value):
                changes["disable"] = not block.enabled
            if "enabled" in value or is_spec:
                changes["enabled"] = block.enabled
        return value | changes if changes else value


def shown_entries(entries: Sequence[Entry]) -> list[ShownEntry]:
    """Labels each entry, in the file's order, by something that outlasts a save.

    That is its id where it has one of its own. Its place in the list would change with a removal.
    """
    ids = Counter(map(_own_id, entries))
    found = []
    for entry in sorted(entries, key=lambda entry: entry.node.member.start):
        hidden = {key: value for key, value in entry.node.value.items() if key not in _SHOWN}
        fingerprint = f"{zlib.crc32(json.dumps(hidden).encode()):08x}"[:6]
        own = _own_id(entry)
        block = Block(
            LORE,
            shown(entry.text.value) if entry.text else "",
            own if own and ids[own] == 1 else fingerprint,
            shown(" ".join(entry.comment.split())),
            _keys(entry),
            entry.constant,
            entry.enabled,
        )
        found.append(ShownEntry(entry, block, fingerprint))
    return found


def _own_id(entry: Entry) -> str:
    node = entry.node
    is_stated = isinstance(node.key, str) or any(
        node.value.get(key) is not None for key in spellings_of("uid")
    )
    return str(entry.uid) if is_stated and str(entry.uid).isdecimal() else ""


def _keys(entry: Entry) -> tuple[str, ...]:
    value = entry.node.value
    if any(isinstance(value[key], str) for key in _present(value, "keys")):
        return tuple(key.strip() for key in entry.keys if key.strip())
    return tuple(entry.keys)


def _present(value: dict[str, Any], option: str) -> list[str]:
    return [key for key in spellings_of(option) if key in value]


def _holding(value: dict[str, Any], option: str, text: str) -> list[str]:
    """Lists the member that gives an option its text, and any copies."""
    return [key for key in _present(value, option) if value[key] == text]
