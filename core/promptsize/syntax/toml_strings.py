"""A TOML string, with the way from each of its characters back to the file."""

import re

from promptsize.base.text.passage import Generated, Passage
from promptsize.base.text.source import Location
from promptsize.syntax.quoting import Quoted, QuotedText, Quoting, decoded

ESCAPE = re.compile(r"\\(?:x..|u....|U........|[ \t]*\n[ \t\n]*|.)")


def toml_string(location: Location, value: str) -> Passage:
    source, start, end = location
    if opening := re.match(r"(\"\"\"|''')\n?|[\"']", location.text):
        quote = opening[1] or opening[0]
        raw = "'" in quote
        inside = start + opening.end(), end - len(quote)
        spans = list(decoded(source.text, *inside, None if raw else ESCAPE))
        passage = QuotedText(source, spans, [Quoted(Quoting(quote, raw), start, *inside, end)])
        if passage.text == value:
            return passage
    # Ranges come from a TOML 1.0 grammar, so in newer syntax they are coarse.
    return Generated(location, value)
