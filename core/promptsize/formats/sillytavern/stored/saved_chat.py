"""A saved chat: a header line, then one message a line."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.lazy import cached_property
from promptsize.base.text.source import BOM, Source, line_end
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.syntax.json_layout import Place
from promptsize.syntax.json_nodes import Node, parse_json

_HEADER_KEYS = {"chat_metadata", "user_name", "character_name"}
_METADATA_TYPES: dict[str, type] = {
    **dict.fromkeys(("scenario", "mes_example", "system_prompt", "note_prompt"), str),
    **dict.fromkeys(("world_info", "persona"), str),
    **dict.fromkeys(("note_depth", "note_role", "note_interval", "note_position"), int),
    **dict.fromkeys(("variables", "timedWorldInfo", "script_injects"), dict),
    "cfg_guidance_scale": float,
}


class Turn(NamedTuple):
    name: str
    role: str
    text: str
    hidden: bool = False
    node: Node | None = None
    number: int = 0
    """Its place in the chat, from 0, which SillyTavern shows as its ID."""
    has_own_avatar: bool = False
    """It was sent in a group, or under another's name."""
    extra: Mapping[str, Any] = {}


class Chat(NamedTuple):
    turns: Sequence[Turn]
    metadata: Mapping[str, Any] = {}


class _Lines(Node):
    """A value in a JSON Lines file. The root is the list of the file's lines."""

    def _place_of(self, key: str | int) -> Place:
        if self.parent:
            return super()._place_of(key)
        start, end = self._spans[int(key)]
        return start, start, end

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return _lines(self.source)


def read_chat(source: Source, reader: FieldReader) -> Chat:
    values = (_parse_line(source, *line) for line in _lines(source))
    first = next(values, None)
    if not (isinstance(first, dict) and first.keys() & {"mes", *_HEADER_KEYS}):
        raise Unrecognised("This is not a SillyTavern chat: its first line is not a chat's header.")
    lines = reader.items(_Lines(source, [first, *values]), dict)
    header = None if "mes" in first else lines.pop(0)
    metadata = reader.values(reader.get(header, "chat_metadata", dict), _METADATA_TYPES)
    turns = (_turn(line, number, reader) for number, line in enumerate(lines))
    return Chat(list(filter(None, turns)), metadata)


def _lines(source: Source) -> list[tuple[int, int]]:
    text, lines = source.text, []
    for start in source.line_starts:
        line = text[start : line_end(text, start)]
        if line.strip():
            lines.append((start + len(line) - len(line.lstrip()), start + len(line.rstrip())))
    return lines


def _parse_line(source: Source, start: int, end: int) -> Any:
    # Joining two files leaves one here, and a new `Source` would drop it unseen.
    if source.text.startswith(BOM, start):
        raise Unreadable("Invalid JSON: this line starts with a byte order mark.", source.at(start))
    try:
        return parse_json(Source(source.path, source.text[start:end])).value
    except Unreadable as error:
        offset = error.location.start if error.location else 0
        raise Unreadable(str(error), source.at(start + offset)) from None


def _turn(line: Node, number: int, reader: FieldReader) -> Turn | None:
    if not line.get("mes"):
        reader.warn(line, "This message has no mes, so it is left out.")
    if not (text := reader.get(line, "mes", str)):
        return None
    value = line.value
    extra = value["extra"] if isinstance(value.get("extra"), dict) else {}
    role = "user" if value.get("is_user") else "assistant"
    return Turn(
        str(value.get("name") or ""),
        "system" if extra.get("type") == "narrator" else role,
        text.value,
        bool(value.get("is_system")),
        text,
        number,
        bool(value.get("force_avatar")),
        extra,
    )
