"""Front matter, read one key at a time, since as a whole it is so often not valid YAML."""

import re

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Generated, Passage
from promptsize.base.text.source import Location, Source
from promptsize.syntax.markdown.blocks import front_matter_end

_ENTRY = re.compile(r"^([\w-]+):[ \t]*(.*(?:\n(?:[ \t].*|- .*|(?=\n)))*)", re.MULTILINE)
# Values that YAML would leave as they are. Most are, which spares loading it.
_LITERAL = re.compile(r"\"([^\"\\\n]*)\"|'([^'\n]*)'|([^\s\"'|>&!#](?:[^\n#]|(?<=\S)#)*)")


class FrontMatter:
    def __init__(self, source: Source) -> None:
        self.end = front_matter_end(source.text)
        self._source = source
        self._entries = {each[1]: each for each in _ENTRY.finditer(source.text, 0, self.end)}

    def text(self, key: str) -> str:
        passage = self.passage(key)
        return passage.text if passage else ""

    def passage(self, key: str) -> Passage | None:
        """A value that YAML can't make a string of is taken as it is written."""
        entry = self._entries.get(key)
        if not entry or not entry[2].strip():
            return None
        written = Location(self._source, entry.start(2), entry.start(2) + len(entry[2].rstrip()))
        if literal := _LITERAL.fullmatch(self._source.text, written.start, written.end):
            passage = Passage(Location(self._source, *literal.span(literal.lastindex or 0)))
        else:
            passage = self._decoded(key, *entry.span()) or Generated(written, written.text.strip())
        # A trim would have to keep it valid for every host's parser.
        passage.editable = False
        return passage

    def _decoded(self, key: str, start: int, end: int) -> Passage | None:
        from promptsize.syntax.yaml_nodes import parse_yaml

        try:
            node = parse_yaml(self._source, start, end).get(key)
        except Unreadable:
            return None
        return node.passage() if node and isinstance(node.value, str) else None
