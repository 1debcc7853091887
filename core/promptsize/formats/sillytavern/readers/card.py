"""Character cards: V1, V2, V3 and their cousins, as JSON, YAML, PNG or CHARX."""

import re
from functools import partial

from promptsize.formats.reader import Reader
from promptsize.formats.sillytavern.counting import TokenCounter
from promptsize.formats.sillytavern.front_end import SillyTavern, editor_macros, in_setup
from promptsize.formats.sillytavern.parts import card_parts, field_uses, file_prompt, v1_asides
from promptsize.formats.sillytavern.stored import containers
from promptsize.formats.sillytavern.stored.card import read_card
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading

_JSON_FIELD = re.compile(
    rb'"chara_card_v\d"|"(?:first_mes|firstMessage|char_greeting|char_persona|personality'
    rb'|world_scenario|mes_example|example_dialogue|exampleMessages?)"\s*:'
)
_YAML_NAME = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?:char_)?name *:")
_YAML_FIELD = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?:context|first_mes|char_persona) *:")


def resembles(data: bytes) -> bool:
    if containers.is_container(data):
        return containers.holds_card(data)
    if _JSON_FIELD.search(data):
        return True
    # Searching for the start of a line is slow, and a lorebook comes by at every keystroke.
    is_json = data[:8].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    return not is_json and bool(_YAML_FIELD.search(data) and _YAML_NAME.search(data))


def parse(reading: Reading) -> list[Prompt]:
    yaml = reading.path.suffix.lower() in (".yaml", ".yml")
    if contained := containers.is_container(reading.data):
        root = containers.extract(reading.path, reading.data)
    else:
        root = reading.yaml if yaml else reading.json
    reader = FieldReader()
    vouched = contained or reading.settings.parse_as == "card"
    card = read_card(root, reader, yaml=yaml, vouched=vouched)
    tokenizer, settings = reading.tokenizer(), reading.settings.sillytavern
    macros = editor_macros(card, tokenizer, settings)
    parts = card_parts(card, macros, TokenCounter(tokenizer, settings.api).overhead)
    prompt = file_prompt("card", root.source, tokenizer, parts, reader)
    uses, asides = list(field_uses(parts)), partial(v1_asides, root, card)
    prompt = prompt._replace(front_end=SillyTavern(card), inclusions=uses, asides=asides)
    return [in_setup(prompt, reading)]


READER = Reader(parse, resembles)
