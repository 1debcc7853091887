"""The commands, agents and instructions that hosts keep in TOML."""

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Passage
from promptsize.formats.agents.loading import host_file, listing_parts
from promptsize.formats.reader import Reader
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import outline
from promptsize.syntax.toml_document import TomlDocument
from promptsize.syntax.toml_strings import toml_string


class _TomlKeys:
    def __init__(self, document: TomlDocument) -> None:
        self._document = document
        self._strings = {
            key: value for key, value in document.values().items() if isinstance(value, str)
        }

    def text(self, key: str) -> str:
        return self._strings.get(key, "")

    def passage(self, key: str) -> Passage | None:
        if key not in self._strings:
            return None
        return toml_string(self._document.locate((key,)), self._strings[key])


def parse(reading: Reading) -> list[Prompt]:
    kind = reading.kind
    assert kind
    document = TomlDocument(reading.source)
    if kind.listed and kind.text_key not in document.values():
        # An agent that the host's settings declare may hold nothing but settings of its own.
        return []
    keys = _TomlKeys(document)
    text = keys.passage(kind.text_key)
    if text is None:
        message = f'The file has no string "{kind.text_key}", which is what its host sends.'
        raise Unreadable(message, reading.source.whole.first_line())
    file = host_file(reading, kind, keys)
    parts = listing_parts(file)
    body = Part(kind.text_key, "string", text.location, text, outline=outline, parts=parts)
    model = HOSTS[kind.host].model if kind.host else None
    return [Prompt("toml", reading.tokenizer(model), body, host_file=file)]


READER = Reader(parse)
