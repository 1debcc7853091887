"""A character card's fields, whichever generation of names it uses."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.formats.sillytavern.stored.lore import Entry, read_entries
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.formats.sillytavern.stored.v1_copies import v1_copies
from promptsize.syntax.json_nodes import Node

PERMANENT = ("name", "description", "personality", "scenario", "depth_prompt")
EXAMPLE_START = re.compile("<START>", re.IGNORECASE)
Spellings = Mapping[str, Sequence[str]]

_FLAT: Spellings = {
    "name": ("name", "char_name", "ch_name"),
    "description": ("description", "char_persona"),
    "personality": ("personality",),
    "scenario": ("scenario", "world_scenario"),
    "first_mes": ("first_mes", "char_greeting", "firstMessage"),
    "mes_example": ("mes_example", "example_dialogue", "exampleMessage", "exampleMessages"),
}
_V2: Spellings = {key: (key,) for key in (*_FLAT, "system_prompt", "post_history_instructions")}
_YAML: Spellings = {"name": ("name",), "description": ("context",), "first_mes": ("greeting",)}
# A name and a description alone could be anything, such as a package.json.
_CARD_ONLY_KEYS = {key for keys in _FLAT.values() for key in keys} - {*_FLAT["name"], "description"}
_OTHER_PROGRAMS = {
    "an ElizaOS": ("bio", "messageExamples"),
    "an Agnai": ("persona", "sampleChat"),
}


class Layout(NamedTuple):
    """Where a card keeps its fields, and so where a new one would go."""

    holder: Node
    spellings: Spellings
    is_v2: bool = False
    """It can also hold greetings, lore, a depth prompt and its creator's notes."""


class Card(NamedTuple):
    fields: Mapping[str, Sequence[Node]]
    """Each field by its V2 name: the string that counts, then its equal copies."""
    greetings: Sequence[Node] = ()
    entries: Sequence[Entry] = ()
    creator_notes: str = ""
    depth: int = 4
    role: str = "system"
    """The role of the depth prompt, which goes into the chat at `depth`."""
    layout: "Layout | None" = None
    """None for a card that stands in no file."""

    @property
    def texts(self) -> dict[str, str]:
        return {name: nodes[0].value for name, nodes in self.fields.items()}


def read_card(
    root: Node, reader: FieldReader, *, yaml: bool = False, vouched: bool = False
) -> Card:
    """Reads a card in any layout. `vouched` says that it is known to be one, so a name suffices."""
    data = root.get("data")
    declared = str(_value(root, "spec")).startswith("chara_card")
    if (
        data
        and isinstance(data.value, dict)
        and (declared or _is_flat(data) or _is_v2_without_spec(root, data))
    ):
        card = _read_v2(data, v1_copies(root), _V2, reader)
    elif program := next(
        (name for name, keys in _OTHER_PROGRAMS.items() if all(map(root.get, keys))), ""
    ):
        raise Unreadable(
            f"This is {program} character, not a SillyTavern card. Export it as a card, or name "
            "the keys to count with select."
        )
    elif _is_flat(root) and root.get("ch_name"):
        # SillyTavern's own form for a new character, which is V2 without the wrapper.
        card = _read_v2(root, {}, {**_V2, "name": _FLAT["name"]}, reader)
    elif yaml and root.get("name") and _has_text(root, "context", "greeting"):
        card = Card(_fields(root, {}, _YAML, reader), layout=Layout(root, _YAML))
    elif _is_flat(root) or ((vouched or declared) and root.get("name")):
        card = Card(_fields(root, {}, _FLAT, reader), layout=Layout(root, _FLAT))
    elif declared:
        raise Unreadable("The card has a spec but no data object.", root.location.first_line())
    else:
        raise Unrecognised(
            "This is not a character card: it has neither a chara_card spec nor a name beside "
            "first_mes, personality or another card field."
        )
    if not card.fields:
        raise Unreadable("The card has none of a card's text fields.", root.location.first_line())
    if "name" not in card.fields:
        reader.warn(data or root, "The card has no name, so {{char}} counts as empty.")
    return card


def _is_flat(node: Node) -> bool:
    keys = node.value.keys() if isinstance(node.value, dict) else set()
    card_only = len(keys & _CARD_ONLY_KEYS)
    return card_only > 1 or bool(card_only and keys & set(_FLAT["name"]))


def _is_v2_without_spec(root: Node, data: Node) -> bool:
    return len(root.value) == 1 and data.value.keys() >= {"name", "description"}


def _has_text(node: Node, *keys: str) -> bool:
    return any(isinstance(_value(node, key), str) for key in keys)


def _value(node: Node, key: str) -> object:
    member = node.get(key)
    return member and member.value


def _read_v2(
    data: Node, copies: Mapping[str, Node], spellings: Spellings, reader: FieldReader
) -> Card:
    fields = _fields(data, copies, spellings, reader)
    note = reader.get(reader.get(data, "extensions", dict), "depth_prompt", dict)
    if prompt := reader.get(note, "prompt", str):
        fields["depth_prompt"] = [prompt]
    greetings = reader.get(data, "alternate_greetings", list, str)
    book = reader.get(data, "character_book", dict)
    is_single = greetings and isinstance(greetings.value, str)
    card = Card(
        fields,
        [greetings] if greetings and is_single else reader.items(greetings, str),
        read_entries(book, reader, embedded=True),
        str(_value(data, "creator_notes") or ""),
        layout=Layout(data, spellings, is_v2=True),
    )
    return card._replace(**reader.values(note, {"depth": int, "role": str}))


def _fields(
    holder: Node, copies: Mapping[str, Node], spellings: Spellings, reader: FieldReader
) -> dict[str, Sequence[Node]]:
    fields: dict[str, Sequence[Node]] = {}
    for field, keys in spellings.items():
        nodes = [node for key in keys if (node := reader.get(holder, key, str))]
        if nodes:
            text = next(filter(None, (node.value for node in nodes)), "")
            nodes += filter(None, [copies.get(field)])
            fields[field] = [node for node in nodes if node.value == text]
    return fields
