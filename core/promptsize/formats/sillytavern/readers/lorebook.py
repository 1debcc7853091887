"""Standalone lorebooks. The total is the enabled entries, and the always-on ones are permanent."""

import re

from promptsize.formats.reader import Reader
from promptsize.formats.sillytavern.front_end import SillyTavern, in_setup
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.parts import file_prompt, group, lore_part
from promptsize.formats.sillytavern.stored.lore import STATES, read_book
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading

_REQUIRED_KEYS = [
    re.compile(rb'"(?:%s)"\s*:' % names)
    for names in (b"entries|insertorder", b"keys?|keywords|constant", b"content|entry|text")
]


def resembles(data: bytes) -> bool:
    return all(pattern.search(data) for pattern in _REQUIRED_KEYS)


def parse(reading: Reading) -> list[Prompt]:
    reader = FieldReader()
    book = read_book(reading.json, reader)
    macros = Macros(reading.tokenizer(), reading.settings.sillytavern.user_name)
    groups: dict[str, list[Part]] = {state: [] for state in STATES}
    for entry in book.entries:
        part = lore_part(entry, macros)
        sent = part._replace(loads="always", permanent=entry.always_on)
        groups[entry.state].append(sent if entry.usable else part)
    parts = [part for name, entries in groups.items() for part in group(name, entries)]
    prompt = file_prompt("lorebook", reading.source, macros.tokenizer, parts, reader)
    prompt = prompt._replace(sent_whole=False, front_end=SillyTavern(None, book.entries))
    return [in_setup(prompt, reading)]


READER = Reader(parse, resembles)
