"""Front matter, in the two ways that programs read it.

Agents' hosts take one key at a time, since as a whole it is so often not valid YAML. Prompt
languages parse all of it.
"""

import re
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Generated, Passage
from promptsize.base.text.source import Location, Source

if TYPE_CHECKING:
    from promptsize.syntax.json_nodes import Node

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+"
    r"(?: *[\w\"'${-][^\n:]*:.*\n(?:.*\n)*?)??---[ \t]*(?:\n|\Z)"
)
_ENTRY = re.compile(r"^([\w-]+):[ \t]*(.*(?:\n(?:[ \t].*|- .*|(?=\n)))*)", re.MULTILINE)
# Values that YAML would leave as they are. Most are, which spares loading it.
_LITERAL = re.compile(r"\"([^\"\\\n]*)\"|'([^'\n]*)'|([^\s\"'|>&!#](?:[^\n#]|(?<=\S)#)*)")
_OPENING = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)


def front_matter_end(text: str) -> int:
    """Returns where the front matter ends, or 0 if there is none.

    It need not be valid YAML, and in Cursor rules it seldom is.
    """
    match = _FRONT_MATTER.match(text)
    return match.end() if match else 0


class FrontMatterKeys:
    def __init__(self, source: Source) -> None:
        self.end = front_matter_end(source.text)
        self._source = source
        self._entries = {each[1]: each for each in _ENTRY.finditer(source.text, 0, self.end)}
        self._passages: dict[str, Passage | None] = {}

    def text(self, key: str) -> str:
        passage = self.passage(key)
        return passage.text if passage else ""

    def passage(self, key: str) -> Passage | None:
        """Returns a key's value. One that YAML can't make a string of is taken as it is written."""
        if key not in self._passages:
            self._passages[key] = passage = self._value(key)
            if passage:
                # A trim would have to keep it valid for every host's parser.
                passage.editable = False
        return self._passages[key]

    def _value(self, key: str) -> Passage | None:
        text, entry = self._source.text, self._entries.get(key)
        if not entry:
            return self._unusual_value(key)
        if not entry[2].strip():
            return None
        written = Location(self._source, entry.start(2), entry.start(2) + len(entry[2].rstrip()))
        if literal := _LITERAL.fullmatch(text, written.start, written.end):
            return Passage(Location(self._source, *literal.span(literal.lastindex or 0)))
        return _string_or_written(self._node(key, *entry.span()), written)

    def _unusual_value(self, key: str) -> Passage | None:
        """Finds a key that is in quotes, between braces or indented, which takes all of YAML."""
        text = self._source.text
        start, end = text.find("\n") + 1, text.rfind("---", 0, self.end)
        is_mentioned = self.end and re.search(rf"""{key}["' ]*:""", text[start:end])
        node = self._node(key, start, end) if is_mentioned else None
        return _string_or_written(node, node.location) if node and node.value is not None else None

    def _node(self, key: str, start: int, end: int) -> "Node | None":
        from promptsize.syntax.yaml_nodes import parse_yaml

        try:
            return parse_yaml(self._source, start, end).get(key)
        except Unreadable:
            return None


def _string_or_written(node: "Node | None", written: Location) -> Passage:
    if node and isinstance(node.value, str):
        return node.passage()
    return Generated(written, written.text.strip())


class ParsedFrontMatter(NamedTuple):
    values: "Node"
    end: int = 0
    failure: Unreadable | None = None
    """Why it has no values, if it is not valid YAML."""


def parse_front_matter(source: Source) -> ParsedFrontMatter:
    """Parses all the front matter as YAML. Comments, such as a licence, may come before it."""
    from promptsize.syntax.json_nodes import Node
    from promptsize.syntax.yaml_nodes import InvalidYaml, parse_yaml

    opening = _OPENING.match(source.text)
    closing = opening and _CLOSING.search(source.text, opening.end())
    if opening and closing:
        try:
            root = parse_yaml(source, opening.end(), closing.start())
        except InvalidYaml as error:
            return ParsedFrontMatter(Node(source, None), closing.end(), error)
        if isinstance(root.value, dict | None):
            return ParsedFrontMatter(root, closing.end())
    elif opening and source.text.startswith("---"):
        raise Unreadable("No --- line closes the front matter.", source.whole.first_line())
    return ParsedFrontMatter(Node(source, None))
