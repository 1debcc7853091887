"""Which lore entries are sticky or cooling down, by the records in a chat's header."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from struct import iter_unpack
from typing import Any

from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.formats.sillytavern.stored.typed_fields import as_number

_MASK = (1 << 32) - 1


class Timers:
    def __init__(self, saved: Mapping[str, Any], entries: Sequence[Entry], length: int) -> None:
        """`length` is the number of visible messages."""
        self._saved, self._length = saved, length
        self._by_uid: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries if saved else ():
            self._by_uid[str(entry.uid)].append(entry)
        self._sticky: set[int] = set()
        self._cooldown_ends: dict[int, float] = {}
        for entry, end in self._records("cooldown"):
            if entry.cooldown and length < end:
                self._cooldown_ends[id(entry)] = end
        for entry, end in self._records("sticky"):
            if entry.sticky and length < end:
                self._sticky.add(id(entry))
            elif entry.sticky and entry.cooldown:
                self._cooldown_ends[id(entry)] = length + entry.cooldown

    def is_sticky(self, entry: Entry) -> bool:
        return id(entry) in self._sticky

    def cooldown_end(self, entry: Entry) -> int:
        """Returns the chat's length at which its cooldown ends, or 0 if it has none."""
        return int(self._cooldown_ends.get(id(entry), 0))

    def holds_back(self, entry: Entry) -> str:
        """Says which timer keeps an entry out, if one does."""
        if self._length < entry.delay:
            return f"it is delayed until the chat has {entry.delay:,} messages"
        if (end := self.cooldown_end(entry)) and not self.is_sticky(entry):
            return f"it is on cooldown until the chat has {end:,} messages"
        return ""

    def _records(self, kind: str) -> Iterator[tuple[Entry, float]]:
        records = self._saved.get(kind)
        for key, record in records.items() if isinstance(records, dict) else ():
            if not isinstance(record, dict):
                continue
            # After a swipe or a deletion, the chat is no longer than when the timer was set.
            start = as_number(record.get("start")) or 0
            if self._length <= start and not record.get("protected"):
                continue
            book, _, uid = key.rpartition(".")
            for entry in self._by_uid[uid]:
                if _is_meant(entry, book, as_number(record.get("hash"))):
                    yield entry, as_number(record.get("end")) or 0
                    break


def _is_meant(entry: Entry, book: str, saved_hash: float | None) -> bool:
    """Tells whether a record is this entry's. Any edit to an entry ends its timers.

    SillyTavern converts a book in another layout as it imports it, so we can't repeat that hash.
    """
    node = entry.node
    if saved_hash is not None and "key" in node.value and isinstance(node.key, str):
        return saved_hash == _hash(entry, book)
    is_embedded = "character_book" in node.path
    return is_embedded or book == node.source.path.stem


def _hash(entry: Entry, book: str) -> int:
    known = ("@@activate", "@@dont_activate")
    decorators = [line for line in entry.decorators.split("\n") if line.startswith(known)]
    value = {"uid": entry.uid, "world": book, **entry.node.value, "content": entry.content}
    # JavaScript writes 1.0 as 1.
    value = {k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in value.items()}
    return cyrb53(
        json.dumps(value | {"decorators": decorators}, ensure_ascii=False, separators=(",", ":"))
    )


def cyrb53(text: str) -> int:
    """The public-domain hash of that name, with seed 0."""
    low, high = 0xDEADBEEF, 0x41C6CE57
    for (unit,) in iter_unpack("<H", text.encode("utf-16-le", "surrogatepass")):
        low, high = (low ^ unit) * 2654435761 & _MASK, (high ^ unit) * 1597334677 & _MASK

    def mixed(first: int, second: int) -> int:
        return ((first ^ first >> 16) * 2246822507 ^ (second ^ second >> 13) * 3266489909) & _MASK

    low = mixed(low, high)
    return (mixed(high, low) & 0x1FFFFF) << 32 | low
