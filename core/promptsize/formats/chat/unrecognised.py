"""The one rule for whatever we have no other for: it costs its strings, as an estimate.

Media inside it are priced or named, as is anything else that isn't text.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from promptsize.formats.chat.images import ImageRule, size_of
from promptsize.formats.chat.pieces import Piece, as_json, present, string_at
from promptsize.model.prompt import PartKind
from promptsize.syntax.json_nodes import Node

_ESTIMATE = "content that is counted by its strings"
_OWN_BOOKKEEPING = ("type", "role", "status", "id", "call_id", "tool_use_id")
"""Deeper inside a value, these may be a tool's data."""
_UNSENT = re.compile(
    r"(?i)(?:prompt_)?cache_?(?:control|breakpoint|point)|.*signatures?|thinking_blocks"
)
_JSON_KEYS = (
    *("args", "arguments", "input", "parameters", "input_schema", "input_examples"),
    *("json", "response", "value"),
)
"""These hold a tool's own data, in which nothing is part of the protocol."""
_DATA_KEYS = ("url", "image_url", "image", "data", "bytes", "base64", "file_data", "result")
_BASE_64 = re.compile(r"data:[^,]{0,100};base64,|[A-Za-z0-9+/]{60}")
_MEDIUM = re.compile(r"(?:^|_)(image|screenshot|audio|video|file|document)(?:_url|s|/.*)?$")
_MEDIA_NAMES = {"screenshot": "image", "audio": "audio clip"}
_MEDIA_TYPE_KEYS = ("mimeType", "mime_type", "mediaType", "media_type")
_PROSE = re.compile(r"[^!-~]|.{200}")


def by_strings(
    node: Node,
    images: ImageRule,
    name: str,
    kind: PartKind = "opaque",
    *,
    skip: Collection[str] = (),
) -> Piece:
    """Reads a value of any shape, but for its members in `skip`."""
    if medium := _medium(node):
        if medium == "image":
            return _image(node, images)
        kind, name = "attachment", medium
    found = [each for each in _contents(node, images, (*skip, *_OWN_BOOKKEEPING)) if each]
    text = "\n".join(each for each in found if isinstance(each, str))
    pieces = [each for each in found if isinstance(each, Piece)]
    piece = Piece(kind, name, node, text, pieces=pieces, estimate=_ESTIMATE if text else "")
    if medium and not _holds_its_text(node):
        return piece._replace(unknown=medium, pieces=[each for each in pieces if not each.unknown])
    return piece


def prose_fields(node: Node, images: ImageRule, known: Collection[str]) -> Iterator[Piece]:
    """Reads the members that we don't know and that hold prose. A single word is a setting."""
    for key, value in node.value.items() if isinstance(node.value, dict) else ():
        if key not in known and _has_prose(value) and (member := node.get(key)):
            yield by_strings(member, images, str(key), "label")


def _contents(node: Node, images: ImageRule, skip: Collection[str] = ()) -> Iterator[str | Piece]:
    if not isinstance(node.value, dict | list):
        yield _scalar(node)
    for child in node.children():
        key = child.key if isinstance(child.key, str) else ""
        if child.value in (None, "", [], {}) or key in skip or _UNSENT.fullmatch(key):
            continue
        if key in _JSON_KEYS and not isinstance(child.value, str):
            yield as_json(child.value)
        elif (medium := _medium(child)) and _has_a_source(child):
            yield by_strings(child, images, medium)
        else:
            yield from _contents(child, images)


def _scalar(node: Node) -> str | Piece:
    value, key = node.value, str(node.key)
    if not isinstance(value, str):
        return "" if value is None else as_json(value)
    if key.lower().startswith(("encrypted", "redacted")):
        return Piece("thinking", key, node, unknown="encrypted block")
    if key in _DATA_KEYS and _BASE_64.match(value):
        return Piece("attachment", key, node, unknown="binary block")
    return value


def _medium(node: Node) -> str:
    """Tells by its type, its media type or its key whether a value is an image, a file or such."""
    if isinstance(node.value, dict):
        signs = [string_at(node, *_MEDIA_TYPE_KEYS), string_at(node, "type"), node.key]
    elif isinstance(node.value, str) and isinstance(node.key, int):
        # Ollama lists bare images.
        return "image" if node.parent and node.parent.key == "images" else ""
    else:
        return ""
    match = next(filter(None, (_MEDIUM.search(str(sign)) for sign in signs)), None)
    return _MEDIA_NAMES.get(match[1], match[1]) if match else ""


def _has_a_source(medium: Node) -> bool:
    """Tells a medium from a record that merely describes one."""
    keys = *_DATA_KEYS, "source", "file_id", "fileUri"
    return isinstance(medium.value, str) or bool(present(medium, *keys))


def _holds_its_text(document: Node) -> bool:
    source = document.get("source")
    return source is not None and string_at(source, "type") in ("text", "content")


def _image(node: Node, images: ImageRule) -> Piece:
    holders = [node, *node.children()]
    detail = next(filter(None, (string_at(each, "detail") for each in holders)), "")
    candidates = (string_at(each, *_DATA_KEYS) or each.value for each in holders)
    data = (each for each in candidates if isinstance(each, str) and _BASE_64.match(each))
    size = next(map(size_of, data), None)
    estimate = "images" if size else "images of unknown size, at the most that they can cost"
    return Piece("attachment", "image", node, overhead=images(size, detail), estimate=estimate)


def _has_prose(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_prose, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(_PROSE.search(value))
