"""Standalone lorebooks. The total is the always-on entries; the others load on demand."""

import re

from promptsize.cards.lore import read_book
from promptsize.cards.members import Members
from promptsize.cards.parts import file_prompt, group, lore_part
from promptsize.formats.reading import Reading
from promptsize.prompt import Prompt
from promptsize.sillytavern.macros import Macros

_SIGNS = [
    re.compile(rb'"(?:%s)"\s*:' % names)
    for names in (b"entries", b"keys?|keywords|constant", b"content|entry|text")
]


def resembles(data: bytes) -> bool:
    return all(sign.search(data) for sign in _SIGNS)


def parse(reading: Reading) -> list[Prompt]:
    members = Members()
    book = read_book(reading.json, members)
    macros = Macros(reading.tokenizer(), reading.settings.sillytavern.user_name)
    always, triggered, disabled = [], [], []
    for entry in book.entries:
        part = lore_part(entry, macros)
        if entry.always_on:
            always.append(part._replace(loads="always", permanent=True))
        elif entry.usable:
            triggered.append(part._replace(loads="always"))
        else:
            disabled.append(part._replace(loads="always"))
    parts = group("always on", always)
    for name, held in ("triggered", triggered), ("disabled", disabled):
        parts += (each._replace(loads="on-demand") for each in group(name, held))
    return [file_prompt("lorebook", reading.source, macros.tokenizer, parts, members, book)]
