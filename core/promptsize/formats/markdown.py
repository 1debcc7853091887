"""Markdown: the whole text is sent."""

from promptsize.formats.reading import Reading
from promptsize.markdown.outline import outline
from promptsize.passage import Passage
from promptsize.prompt import Part, Prompt


def parse(reading: Reading) -> list[Prompt]:
    whole = reading.source.whole
    body = Part(reading.path.name, "file", whole, Passage(whole), outline=outline)
    return [Prompt("markdown", reading.tokenizer(), body)]
