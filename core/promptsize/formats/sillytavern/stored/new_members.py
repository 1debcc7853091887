"""New lore entries, spelt as the others of their book are, with ordinary settings."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from promptsize.formats.sillytavern.stored.lore import spellings_of
from promptsize.formats.sillytavern.stored.typed_fields import as_number

NEW_BOOK: dict[str, Any] = {"extensions": {}}
"""What the specification requires of a book, beside its entries."""


class NewEntries:
    def __init__(self, entries: Any, adding: int = 1, *, embedded: bool) -> None:
        """`entries` is the book's list or object so far, or None. `embedded` is for a card's."""
        is_keyed = isinstance(entries, dict)
        members = entries.values() if is_keyed else entries or ()
        self._siblings = siblings = [each for each in members if isinstance(each, dict)]
        # SillyTavern reads a card's book by the specification's names alone.
        self._is_spec = embedded or ("keys" in siblings[0] if siblings else not is_keyed)

        stated = [each.get(key) for each in siblings for key in spellings_of("uid")]
        ids = [
            n for n in map(as_number, [*stated, *(entries if is_keyed else ())]) if n is not None
        ]
        self._has_ids = bool(ids) or not siblings
        # An entry with no id takes its place in the list for one.
        places = len(entries) + adding if len(ids) < len(siblings) else 0
        self._ids = count(max(places, int(max(ids, default=-1)) + 1))

    @property
    def are_welcome(self) -> bool:
        """They aren't in another program's book, whose entries need settings that we don't know."""
        return not any(
            entry.keys() & {"text", "entry"} or isinstance(entry.get("key"), str)
            for entry in self._siblings
            if not entry.keys() >= {"keys", "content"}
        )

    def make(
        self,
        title: str,
        keys: Sequence[str],
        text: str,
        always_on: bool = False,
        enabled: bool = True,
    ) -> tuple[str, dict[str, Any]]:
        """Returns the next entry, after the key that it would have in an object."""
        uid = next(self._ids)
        named = {"id" if self._is_spec else "uid": uid} if self._has_ids else {}
        shared = {"comment": title, "content": text, "constant": always_on}
        if not self._is_spec:
            settings = {"disable": not enabled, "order": 100, "position": 0}
            return str(uid), {**named, "key": list(keys), "keysecondary": [], **shared, **settings}
        # V2 and V3 require most of these.
        return str(uid), {
            **named,
            "keys": list(keys),
            "secondary_keys": [],
            **shared,
            "selective": False,
            "insertion_order": 100,
            "enabled": enabled,
            "position": "after_char",
            "use_regex": False,
            "extensions": {},
        }
