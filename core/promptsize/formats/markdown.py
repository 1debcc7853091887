"""Markdown: the whole text is sent, unless an agent's host loads the file and does otherwise."""

from promptsize.base.text.passage import Passage
from promptsize.model.hosts.catalogue import kind_of
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import outline


def parse(reading: Reading) -> list[Prompt]:
    whole, settings = reading.source.whole, reading.settings
    body = Part(reading.path.name, "file", whole, Passage(whole), outline=outline)
    prompt = Prompt("markdown", reading.tokenizer(), body)
    if settings.parse_as != "text" and (kind := kind_of(reading.path, settings.hosts)):
        from promptsize.formats.agents.loading import load

        prompt = load(reading, kind, prompt)
    return [prompt]
