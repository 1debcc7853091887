"""Character cards: V1, V2, V3 and their cousins, as JSON, YAML, PNG or CHARX."""

import re

from promptsize.cards import containers
from promptsize.cards.card import read_card
from promptsize.cards.members import Members
from promptsize.cards.parts import card_parts
from promptsize.errors import Unrecognised
from promptsize.formats.reading import Reading
from promptsize.json_nodes import Node
from promptsize.prompt import Part, Prompt
from promptsize.sillytavern.macros import Macros

_SIGNS = re.compile(
    rb'"(?:chara_card_v\d"|(?:first_mes|mes_example|char_persona|char_greeting|personality)"\s*:)'
)


def resembles(data: bytes) -> bool:
    if containers.is_container(data):
        return containers.holds_card(data)
    return bool(_SIGNS.search(data))


def parse(reading: Reading) -> list[Prompt]:
    root, members = _root(reading), Members()
    card = read_card(root, members)
    tokenizer, settings = reading.tokenizer(), reading.settings.sillytavern
    macros = Macros(tokenizer, settings.user_name, {name: card.text(name) for name in card.fields})
    body = Part(reading.path.name, "file", root.source.whole, parts=card_parts(card, macros))
    return [Prompt("card", tokenizer, body, problems=members.problems, content=card)]


def embed(data: bytes, text: str) -> bytes:
    return containers.embed(data, text) if containers.is_container(data) else text.encode()


def _root(reading: Reading) -> Node:
    if containers.is_container(reading.data):
        return containers.extract(reading.path, reading.data)
    if reading.path.suffix.lower() in (".yaml", ".yml"):
        raise Unrecognised("This is not a character card.")
    return reading.json
