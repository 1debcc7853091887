"""Plain text. Prompts use headings and tags whatever their extension, so it reads as Markdown."""

from promptsize.formats import markdown
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    return [prompt._replace(format="text") for prompt in markdown.parse(reading)]
