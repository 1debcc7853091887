"""The strings of a TOML file that `select` names."""

from functools import partial

from promptsize.formats.code.strings import Found, String, selected_prompts, walk_strings
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.key_path import KeyPath
from promptsize.syntax.toml_document import TomlDocument
from promptsize.syntax.toml_strings import toml_string


def parse(reading: Reading) -> list[Prompt]:
    document = TomlDocument(reading.source)
    found = (
        Found(tuple(map(str, path)), partial(_string, document, path, node.value))
        for path, node in walk_strings(Node(reading.source, document.values()))
    )
    return selected_prompts("toml", reading, found)


def _string(document: TomlDocument, path: KeyPath, value: str) -> String:
    location = document.locate(path)
    member = location._replace(start=min(location.start, document.locate(path, key=True).start))
    return String(member, toml_string(location, value))


READER = Reader(parse)
