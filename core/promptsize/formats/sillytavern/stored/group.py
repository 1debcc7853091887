"""A group: several cards in one chat, of which one speaks at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from promptsize.base.errors import Unrecognised
from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.syntax.json_nodes import Node

SWAP, JOIN, JOIN_WITH_MUTED = range(3)
_NAMES = {
    "generation_mode": ("mode", int),
    "generation_mode_join_prefix": ("prefix", str),
    "generation_mode_join_suffix": ("suffix", str),
}


class Member(NamedTuple):
    card: Card
    muted: bool


class Group(NamedTuple):
    files: Sequence[str]
    """The names of the members' cards."""
    muted_files: Sequence[str]
    members: Sequence[Member] = ()
    """The cards, once they are found."""
    mode: int = SWAP
    prefix: str = ""
    suffix: str = ""


def read_group(root: Node, reader: FieldReader) -> Group:
    if not (files := reader.texts(root, "members")):
        raise Unrecognised("This is not a SillyTavern group: it lists no members.")
    return Group(files, reader.texts(root, "disabled_members"), **reader.renamed(root, _NAMES))
