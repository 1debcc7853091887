"""Text Completion's instruct, context and system prompt templates, alone or in a master export."""

import re
from collections.abc import Iterator
from functools import partial

from promptsize.base.errors import Unrecognised
from promptsize.formats.reader import Reader
from promptsize.formats.sillytavern.counting import TokenCounter
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.parts import file_prompt, message_part
from promptsize.formats.sillytavern.stored.exports import templates_in
from promptsize.formats.sillytavern.stored.instruct import SEQUENCES
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node

# The stop sequence is a setting of the request, and no part of the prompt.
_SENT_SEQUENCES = [name for name in SEQUENCES if name != "stop_sequence"]
_TEXTS = {
    "instruct": [*_SENT_SEQUENCES, "user_alignment_message"],
    "context": ["story_string", "example_separator", "chat_start"],
    "sysprompt": ["content", "post_history"],
}
_WHAT_FILLS = {"instruct": "the chat's messages", "context": "the card's fields"}
_TAG = re.compile(r"\{\{(?!(?:char|user|newline)\}\})[^{}]*+\}\}")


def parse(kind: str, reading: Reading) -> list[Prompt]:
    templates = templates_in(reading.json)
    if kind not in templates:
        raise Unrecognised(
            f"This is not SillyTavern's {kind} template: it has no {_TEXTS[kind][0]}."
        )
    reader = FieldReader()
    macros = Macros(reading.tokenizer(), reading.settings.sillytavern.user_name)
    parts = [part for each in _TEXTS for part in _parts(each, templates.get(each), macros, reader)]
    parts.sort(key=lambda part: part.location.start)
    prompt = file_prompt(kind, reading.source, macros.tokenizer, parts, reader)
    filling = (what for each, what in _WHAT_FILLS.items() if each in templates)
    return [prompt._replace(unknowns=[*prompt.unknowns, *filling])]


def _parts(kind: str, template: Node | None, macros: Macros, reader: FieldReader) -> Iterator[Part]:
    counter = TokenCounter(macros.tokenizer, "text")
    for key, text in reader.values(template, dict.fromkeys(_TEXTS[kind], str)).items():
        if not (text and template):
            continue
        if kind == "sysprompt":
            yield message_part(key, "system", template[key], macros, True)._replace(overhead=0)
        else:
            # These are framing, so that no fix takes their whitespace for waste.
            sent = macros.expand(_TAG.sub("", text) if key == "story_string" else text)
            yield Part(key, "framing", template[key].member, overhead=counter.count(sent))


INSTRUCT = Reader(partial(parse, "instruct"))
CONTEXT = Reader(partial(parse, "context"))
SYSTEM_PROMPT = Reader(partial(parse, "sysprompt"))
