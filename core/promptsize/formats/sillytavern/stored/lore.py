"""Lorebook entries, from SillyTavern's own layout, the card specification's, and their cousins."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from promptsize.base.errors import Unrecognised
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader, as_number
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.key_path import KeyPath

STATES = ("always on", "triggered", "disabled")
_DECORATORS = re.compile(r"(?:@@.*\n?)+")


class Entry(NamedTuple):
    node: Node
    uid: int | str
    text: Node | None = None
    decorators: str = ""
    """The leading `@@` lines of its text, which are never sent."""
    comment: str = ""
    keys: Sequence[str] = ()
    secondary_keys: Sequence[str] = ()
    enabled: bool = True
    constant: bool = False
    selective: bool = False
    selective_logic: int = 0
    order: float = 100
    position: int = 0
    depth: int = 4
    role: int = 0
    probability: float = 100
    use_probability: bool = True
    group: str = ""
    group_override: bool = False
    group_weight: float = 100
    use_group_scoring: bool | None = None
    delay: int = 0
    sticky: int = 0
    cooldown: int = 0
    outlet_name: str = ""
    triggers: Sequence[str] = ()
    character_filter: Mapping[str, Any] = {}
    ignore_budget: bool = False
    scan_depth: int | None = None
    case_sensitive: bool | None = None
    match_whole_words: bool | None = None
    exclude_recursion: bool = False
    prevent_recursion: bool = False
    delay_until_recursion: int = 0
    match_persona_description: bool = False
    match_character_description: bool = False
    match_character_personality: bool = False
    match_character_depth_prompt: bool = False
    match_scenario: bool = False
    match_creator_notes: bool = False

    @property
    def title(self) -> str:
        return " ".join((self.comment or ", ".join(self.keys[:3])).split()) or f"entry {self.uid}"

    @property
    def content(self) -> str:
        return self.text.value[len(self.decorators) :] if self.text else ""

    @property
    def state(self) -> str:
        if self.always_on:
            return "always on"
        return "triggered" if self.usable else "disabled"

    @property
    def always_on(self) -> bool:
        return self.usable and (self.constant or "@@activate" in self.decorators.split())

    @property
    def usable(self) -> bool:
        decorators = self.decorators.split()
        return self.enabled and ("@@activate" in decorators or "@@dont_activate" not in decorators)


class Book(NamedTuple):
    entries: Sequence[Entry]
    path: KeyPath
    """Where the list or the object that holds the entries stands."""


def _camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


_OPTIONS = Entry._fields[Entry._fields.index("selective_logic") :]
# In each table a later spelling beats an earlier one.
_SPEC_NAMES = {
    "id": "uid",
    **dict.fromkeys(("text", "entry", "content"), "text"),
    **dict.fromkeys(("displayName", "name", "comment"), "comment"),
    **dict.fromkeys(("keywords", "keys"), "keys"),
    **dict.fromkeys(("forceActivation", "constant"), "constant"),
    "secondary_keys": "secondary_keys",
    "disable": "disable",
    "enabled": "enabled",
    "selective": "selective",
    "insertion_order": "order",
}
_EXTENSION_NAMES = {
    spelling: name for name in _OPTIONS if name != "order" for spelling in (name, _camel(name))
}
_OWN_NAMES = {
    **_SPEC_NAMES,
    "uid": "uid",
    "key": "keys",
    "keysecondary": "secondary_keys",
    **{_camel(name): name for name in _OPTIONS},
}
_RISU_NAMES = {
    **{name: _OWN_NAMES[name] for name in ("key", "content", "comment", "selective")},
    "secondkey": "secondary_keys",
    "alwaysActive": "constant",
    "insertorder": "order",
    "activationPercent": "probability",
}
_NUMBERS = {
    name for name, hint in Entry.__annotations__.items() if hint in (int, float, int | None)
}
_TYPES: dict[str, type] = {
    **dict.fromkeys((*Entry._fields, "disable"), bool),
    **dict.fromkeys(_NUMBERS | {"uid"}, int),
    **dict.fromkeys(("text", "comment", "group", "outlet_name"), str),
    **dict.fromkeys(("keys", "secondary_keys", "triggers"), list),
    "character_filter": dict,
}
_ESSENTIAL = ("text", "keys", "enabled")


def read_book(root: Node, reader: FieldReader) -> Book:
    """Reads a lorebook that is a file of its own, perhaps in the V3 specification's wrapper."""
    kind, listed = root.get("type"), root.get("data")
    if kind and kind.value == "risu" and listed and isinstance(listed.value, list):
        nodes = reader.items(listed, dict)
        return Book(
            [Entry(n, n.key, **_options(n, _RISU_NAMES, reader)) for n in nodes], listed.path
        )
    for book in filter(None, (root, root.get("data"))):
        if _is_book(book.value):
            return Book(read_entries(book, reader), (*book.path, "entries"))
    raise Unrecognised("This is not a lorebook: it has no entries with keys and content.")


def _is_book(value: Any) -> bool:
    """Tells whether its `entries` look like lore, since other programs use that name too."""
    entries = value.get("entries") if isinstance(value, dict) else None
    if not isinstance(entries, dict | list):
        return False
    return not entries or any(
        isinstance(entry, dict)
        and entry.keys() & {"content", "entry", "text"}
        and entry.keys() & {"key", "keys", "keywords", "constant", "uid"}
        for entry in (entries.values() if isinstance(entries, dict) else entries)
    )


def read_entries(book: Node | None, reader: FieldReader, *, embedded: bool = False) -> list[Entry]:
    nodes = reader.items(reader.get(book, "entries", list, dict), dict)
    entries = [_entry(node, reader, embedded) for node in nodes]
    # SillyTavern keeps entries in an object, and JavaScript lists numeric keys in rising order.
    return sorted(entries, key=lambda entry: entry.uid if type(entry.uid) is int else math.inf)


def spellings_of(option: str) -> list[str]:
    """Lists the members that can hold one of an entry's options. A later one beats an earlier."""
    return [spelling for spelling, name in (_OWN_NAMES | _RISU_NAMES).items() if name == option]


def _entry(node: Node, reader: FieldReader, embedded: bool) -> Entry:
    """Reads an entry only once while others are edited, unless it has problems to point at."""
    notes, problems = node.layout.notes, len(reader.problems)
    if known := notes.get((Entry, embedded)):
        uid, text_key, options = known
        return Entry._make((node, uid, text_key and node[text_key], *options))
    entry = _read_entry(node, reader, embedded)
    if len(reader.problems) == problems:
        notes[Entry, embedded] = entry.uid, entry.text and entry.text.key, entry[3:]
    return entry


def _read_entry(node: Node, reader: FieldReader, embedded: bool) -> Entry:
    key = str(node.key)
    found: dict[str, Any] = {"uid": int(key) if key.isdecimal() and len(key) < 16 else key}
    if has_spec_names(node):
        # Importing a card's book reads the specification's names and no others.
        found |= _options(node, _SPEC_NAMES if embedded else _OWN_NAMES, reader)
        if embedded or "position" not in found:
            found["position"] = _position(node.value.get("position"))
        if node.value.get("extensions") and (extensions := reader.get(node, "extensions", dict)):
            found |= _options(extensions, _EXTENSION_NAMES, reader)
        found.setdefault("enabled", not found.pop("disable", embedded))
    else:
        found |= _options(node, _OWN_NAMES, reader)
        if "disable" in found:
            found["enabled"] = not found.pop("disable")
    if "text" in found and (decorators := _DECORATORS.match(found["text"].value)):
        found["decorators"] = decorators[0]
    return Entry(node, **found)


def has_spec_names(entry: Node) -> bool:
    """Tells whether an entry uses the specification's names, and not SillyTavern's own.

    Where it has both spellings of its keys, or neither, the book's layout decides.
    """
    spec, own = "keys" in entry.value, "key" in entry.value
    return isinstance(entry.key, int) if spec == own else spec


def _options(node: Node, names: Mapping[str, str], reader: FieldReader) -> dict[str, Any]:
    found, values = {}, node.value
    for spelling in filter(values.__contains__, names):
        name = names[spelling]
        value, kind = values[spelling], _TYPES[name]
        # Null is how SillyTavern leaves an option unset.
        if value is None and name not in _ESSENTIAL:
            continue
        if type(value) is not kind or kind is list:
            value = _convert(name, value)
        if value is None:
            reader.get(node, spelling, kind)
        elif name == "text":
            found[name] = node.get(spelling)
        elif value != "":
            found[name] = value
    return found


def _convert(name: str, value: Any) -> Any:
    """Returns what a value that has drifted from its type still plainly means, or None."""
    kind = _TYPES[name]
    if name == "uid":
        return str(value) if (number := as_number(value)) is None else int(number)
    if name == "position" and isinstance(value, str) and not value.isdecimal():
        return _position(value)
    if kind is list and isinstance(value, list):
        return [key for key in value if isinstance(key, str)]
    if kind is list and isinstance(value, str):
        return value.split(",")
    if kind is bool and value in (0, 1):
        return bool(value)
    if kind is int and value == "":
        return value
    if kind is int and (number := as_number(value)) is not None:
        return number if Entry.__annotations__[name] is float else int(number)
    return None


def _position(value: object) -> int:
    return 0 if value == "before_char" else 1
