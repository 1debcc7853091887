"""A new lore entry, spelt as the others of its book are, with ordinary settings."""

from collections.abc import Sequence
from typing import Any

NEW_BOOK: dict[str, Any] = {"extensions": {}}
"""What the specification requires of a book, beside its entries."""


def takes_new_entries(entries: Any) -> bool:
    """Tells a book in SillyTavern's layout or the specification's from one of another program."""
    return not any(
        entry.keys() & {"text", "entry"} or isinstance(entry.get("key"), str)
        for entry in _siblings(entries)
        if not entry.keys() >= {"keys", "content"}
    )


def new_entry(
    entries: Any,
    uid: int,
    title: str,
    keys: Sequence[str],
    text: str,
    always_on: bool = False,
    enabled: bool = True,
) -> dict[str, Any]:
    """`entries` is the book's list or object so far, or None."""
    shared = {"comment": title, "content": text, "constant": always_on}
    siblings = _siblings(entries)
    if "keys" not in siblings[0] if siblings else isinstance(entries, dict):
        settings = {"disable": not enabled, "order": 100, "position": 0}
        return {"uid": uid, "key": list(keys), "keysecondary": [], **shared, **settings}
    # V2 and V3 require most of these.
    return {
        "id": uid,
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


def _siblings(entries: Any) -> list[dict[str, Any]]:
    members = entries.values() if isinstance(entries, dict) else entries or ()
    return [each for each in members if isinstance(each, dict)]
