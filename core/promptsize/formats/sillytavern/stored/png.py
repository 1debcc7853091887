"""Cards in a PNG's text chunks."""

import base64
import binascii
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.guards import INFLATED_CARD_BYTES, require_size

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KEYWORDS = (b"ccv3", b"chara")
_TEXT_KINDS = (b"tEXt", b"zTXt", b"iTXt")


class CardChunk(NamedTuple):
    start: int
    end: int
    kind: bytes
    keyword: bytes
    header: bytes
    """What stands between the keyword and the text: compression flags and a language."""
    payload: bytes
    whole: bool

    @property
    def compressed(self) -> bool:
        return self.kind == b"zTXt" or self.header.startswith(b"\1")

    def read(self) -> bytes:
        name = f"The PNG's {self.keyword.decode()} chunk"
        if not self.whole:
            raise Unreadable(f"{name} is cut short. Download or export the card again.")
        try:
            encoded = _inflate(self.payload) if self.compressed else self.payload
            if encoded.lstrip().startswith(b"{"):
                card = encoded
            else:
                # Some writers leave the padding off, and the decoder ignores a surplus.
                card = base64.urlsafe_b64decode(encoded + b"==")
        except zlib.error:
            raise Unreadable(f"{name} is corrupt: it does not inflate.") from None
        except binascii.Error:
            raise Unreadable(f"{name} is corrupt: it is not base64.") from None
        require_size(len(card), INFLATED_CARD_BYTES, "The card")
        return card

    def holding(self, card: bytes) -> bytes:
        """Returns the bytes of this chunk with another card in it."""
        payload = base64.b64encode(card)
        if self.compressed:
            payload = zlib.compress(payload)
        body = self.kind + self.keyword + b"\0" + self.header + payload
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)


def card_chunks(data: bytes) -> list[CardChunk]:
    """Finds the card chunks. The one that counts leads: `ccv3`, or else the first `chara`."""
    return sorted(_scan(data), key=lambda chunk: _KEYWORDS.index(chunk.keyword.lower()))


def is_whole(data: bytes) -> bool:
    return any(kind == b"IEND" for kind, _, _ in _chunks(data))


def _chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    start = len(SIGNATURE)
    while (kind := data[start + 4 : start + 8]).isalpha():
        end = start + 12 + int.from_bytes(data[start : start + 4])
        yield kind, start, end
        if kind == b"IEND":
            return
        start = end


def _scan(data: bytes) -> Iterator[CardChunk]:
    for kind, start, end in _chunks(data):
        if kind not in _TEXT_KINDS:
            continue
        keyword, _, rest = data[start + 8 : end - 4].partition(b"\0")
        if keyword.lower() in _KEYWORDS:
            payload = rest[1:] if kind == b"zTXt" else rest
            if kind == b"iTXt":
                payload = rest[2:].split(b"\0", 2)[-1]
            header = rest[: len(rest) - len(payload)]
            yield CardChunk(start, end, kind, keyword, header, payload, end <= len(data))


def _inflate(payload: bytes) -> bytes:
    # Base64 takes four bytes for three, so this much is just past the limit.
    most = INFLATED_CARD_BYTES * 4 // 3 + 8
    inflated = zlib.decompressobj().decompress(payload, most)
    require_size(len(inflated) * 3 // 4 - 2, INFLATED_CARD_BYTES, "The card")
    return inflated
