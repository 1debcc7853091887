"""Markdown and plain text. All of it is sent, unless an agent's host does otherwise.

Prompts use headings and tags whatever their extension, so both read as Markdown.
"""

from functools import partial

from promptsize.base.text.passage import Passage
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import outline


def parse(format: str, reading: Reading) -> list[Prompt]:
    whole, settings = reading.source.whole, reading.settings
    body = Part(reading.path.name, "file", whole, Passage(whole), outline=outline)
    prompt = Prompt(format, reading.tokenizer(), body)
    if settings.parse_as != "text" and (kind := reading.kind):
        from promptsize.formats.agents.loading import load

        prompt = load(reading, kind, prompt)
    return [prompt]


READER = Reader(partial(parse, "markdown"))
TEXT = Reader(partial(parse, "text"))
