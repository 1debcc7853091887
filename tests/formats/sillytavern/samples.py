"""Builds cards, lorebooks and their containers."""

import base64
import io
import json
import struct
import zipfile
import zlib

JPEG = b"\xff\xd8\xff\xe0 not much of a picture \xff\xd9"


def v2(**fields):
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": {"name": "Ann", **fields}}


def book(*entries):
    """In SillyTavern's own layout, each entry with its index as uid."""
    return {"entries": {str(at): {"uid": at, "key": [], **each} for at, each in enumerate(entries)}}


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def text_chunk(keyword, card, kind="tEXt"):
    encoded = base64.b64encode(json.dumps(card).encode())
    rest = {
        "tEXt": encoded,
        "unpadded": encoded.rstrip(b"="),
        "zTXt": b"\0" + zlib.compress(encoded),
        "iTXt": b"\0\0en\0Card\0" + encoded,
        "iTXt compressed": b"\1\0\0\0" + zlib.compress(encoded),
    }[kind]
    return chunk(kind.replace("unpadded", "tEXt")[:4].encode(), keyword.encode() + b"\0" + rest)


def png(*before, after=()):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    image = chunk(b"IDAT", zlib.compress(b"\0\0"))
    return b"".join([b"\x89PNG\r\n\x1a\n", header, *before, image, *after, chunk(b"IEND", b"")])


def archive(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in members.items():
            written.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return output.getvalue()
