"""Paragraphs for a hover. All that goes in is plain text, and stays so."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types

from promptsize_server.client import Client

# Some editors show the backslashes, so `o200k_base`, `~120` and `$0.25` go without.
_SPECIAL = re.compile(
    r"[\\`*\[\]<>&|@]|(?<![^\W_])_|_(?![^\W_])|(?<=[^ (])~|~(?![\d$])|\$(?=\()|:(?=//)"
    r"|(?<=(?i:www))\."
)


class Paragraph(NamedTuple):
    text: str
    lead: str = ""
    """Words in bold, before the text."""


def hover_content(client: Client, paragraphs: Iterable[Paragraph]) -> types.MarkupContent:
    formats = client.capability("text_document.hover.content_format")
    if types.MarkupKind.Markdown not in (formats or ()):
        lines = (f"{lead}: {text}" if lead else text for text, lead in paragraphs)
        return types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))
    lines = (
        f"**{_escaped(lead)}**: {_escaped(text)}" if lead else _escaped(text)
        for text, lead in paragraphs
    )
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(lines))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
