"""The strings of a TOML file that `select` names."""

import re
from functools import partial

from promptsize.base.text.passage import Generated
from promptsize.formats.code.strings import Found, String, selected_prompts, walk_strings
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.key_path import KeyPath
from promptsize.syntax.quoting import Quoted, QuotedText, Quoting, decoded
from promptsize.syntax.toml_document import TomlDocument

_ESCAPE = re.compile(r"\\(?:x..|u....|U........|[ \t]*\n[ \t\n]*|.)")


def parse(reading: Reading) -> list[Prompt]:
    document = TomlDocument(reading.source)
    found = (
        Found(tuple(map(str, path)), partial(_string, document, path, node.value))
        for path, node in walk_strings(Node(reading.source, document.values()))
    )
    return selected_prompts("toml", reading, found)


def _string(document: TomlDocument, path: KeyPath, value: str) -> String:
    source, start, end = location = document.locate(path)
    member = location._replace(start=min(start, document.locate(path, key=True).start))
    if opening := re.match(r"(\"\"\"|''')\n?|[\"']", location.text):
        quote = opening[1] or opening[0]
        raw = "'" in quote
        inside = start + opening.end(), end - len(quote)
        spans = list(decoded(source.text, *inside, None if raw else _ESCAPE))
        passage = QuotedText(source, spans, [Quoted(Quoting(quote, raw), start, *inside, end)])
        if passage.text == value:
            return String(member, passage)
    # Ranges come from a TOML 1.0 grammar, so in newer syntax they are coarse.
    return String(member, Generated(location, value))


READER = Reader(parse)
