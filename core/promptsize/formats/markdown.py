"""Markdown: the whole text is sent, unless an agent's host loads the file and does otherwise."""

from promptsize.formats.reading import Reading
from promptsize.hosts.catalogue import kind_of
from promptsize.markdown.outline import outline
from promptsize.prompt import Part, Prompt
from promptsize.text.passage import Passage


def parse(reading: Reading) -> list[Prompt]:
    whole, settings = reading.source.whole, reading.settings
    body = Part(reading.path.name, "file", whole, Passage(whole), outline=outline)
    prompt = Prompt("markdown", reading.tokenizer(), body)
    if settings.parse_as != "text" and (kind := kind_of(reading.path, settings.hosts)):
        from promptsize.hosts.loading import load

        prompt = load(reading, kind, prompt)
    return [prompt]
