"""Finds a card's text in an image or archive, by content, and puts edited text back."""

from contextlib import suppress
from pathlib import Path

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.stored import png
from promptsize.syntax.json_nodes import Node, parse_json

_ZIP_MEMBER = b"PK\x03\x04"
_SIGNATURES = (png.SIGNATURE, _ZIP_MEMBER, b"PK\x05\x06", b"\xff\xd8\xff", b"RIFF", b"GIF8")


def is_container(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def holds_card(data: bytes) -> bool:
    return bool(_chunks(data)) or (_ZIP_MEMBER in data and b"card.json" in data)


def extract(path: Path, data: bytes) -> Node:
    if chunks := _chunks(data):
        return _parse(path, chunks[0].read())
    if data.startswith(b"PK") or holds_card(data):
        from promptsize.formats.sillytavern.stored import charx

        return _parse(path, charx.read(data))
    if not data.startswith(png.SIGNATURE):
        raise Unrecognised(
            "This image is not a PNG and holds no card. Converting a card's image loses its text."
        )
    if not png.is_whole(data):
        raise Unreadable("The PNG is cut short. Download or export the card again.")
    raise Unrecognised("This PNG has no chara or ccv3 chunk, so it is an image and not a card.")


def embed(data: bytes, text: str) -> bytes:
    from promptsize.formats.sillytavern.stored.spare_chunks import carry_into

    old, new = extract(Path(), data), _parse(Path(), text.encode())
    if new.source.text == old.source.text:
        return data
    card = new.source.text.encode()
    if not (chunks := _chunks(data)):
        from promptsize.formats.sillytavern.stored import charx

        return charx.write(data, card)
    cards = {chunks[0]: card}
    for other in chunks[1:]:
        # A damaged spare copy is no reason to refuse the edit.
        with suppress(Unreadable):
            if carried := carry_into(_parse(Path(), other.read()).value, old.value, new.value):
                cards[other] = carried.encode()
    pieces: list[bytes] = []
    done = 0
    for chunk in sorted(cards):
        pieces += data[done : chunk.start], chunk.holding(cards[chunk])
        done = chunk.end
    return b"".join([*pieces, data[done:]])


def _chunks(data: bytes) -> list[png.CardChunk]:
    return png.card_chunks(data) if data.startswith(png.SIGNATURE) else []


def _parse(path: Path, card: bytes) -> Node:
    return parse_json(Source.decode(path, card, contained=True))
