"""Small files whose counts are known: `words(n)` is n tokens, and so are few other things."""

import base64
import json
import struct
import zlib

import pytest

from tests.workspace import words

in_every_encoding = pytest.mark.parametrize("editor", ["utf-8", "utf-16", "utf-32"], indirect=True)
in_a_bare_editor = pytest.mark.parametrize("editor", ["utf-32"], indirect=True)

# Each heading is three tokens: "#", its word and the line break. So is "\n\n" one.
SECTIONS = f"# Identity\n{words(16)}\n\n# Examples\n{words(77)}"
"""20 tokens that are protected and 80 that aren't."""
EXACT = '[budget]\ntokenizer = "o200k_base"'
"""Claude's files would otherwise get an estimate."""


def budget(most):
    return f"[budget]\nmax_input_tokens = {most}\n"


def card(**fields):
    data = {"name": "Ann", "description": words(10), "first_mes": words(4), **fields}
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": data}


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


PICTURE = (
    b"\x89PNG\r\n\x1a\n"
    + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    + chunk(b"IDAT", zlib.compress(b"\0\0"))
)
END = chunk(b"IEND", b"")


def png(value):
    return PICTURE + chunk(b"tEXt", b"chara\0" + base64.b64encode(json.dumps(value).encode())) + END


def card_in(data):
    """Reads back a PNG that `png` made, and fails if anything but the card has changed."""
    assert data.startswith(PICTURE) and data.endswith(END)
    text = data[len(PICTURE) : -len(END)]
    assert text == chunk(b"tEXt", text[8:-4])
    return json.loads(base64.b64decode(text[8:-4].removeprefix(b"chara\0")))
