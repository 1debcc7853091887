"""Dotprompt: front matter, then Handlebars whose `role` tags start messages."""

from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.formats.templates import roles as messages
from promptsize.formats.templates.filling import Filler, filled_part
from promptsize.formats.templates.front_matter import front_matter, text_at, value_at
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading

_SENT_APART = {"tools": "tool definitions", "output.schema": "the output schema"}
_IF_INVALID = "Dotprompt then sends the front matter as text, so it is counted."


def parse(reading: Reading) -> list[Prompt]:
    source, name = reading.source, reading.path.name
    header, start, problems = front_matter(source, _IF_INVALID)
    end = len(source.text)
    if start:
        start = 0 if problems else start
        end = max(start, len(source.text.rstrip()))
        start = end - len(source.text[start:end].lstrip())
    defaults = value_at(header, "input.default")
    filler = Filler(
        reading, text_at(header, "model"), defaults=defaults if isinstance(defaults, dict) else {}
    )
    passage = Passage(Location(source, start, end))
    language = reading.settings.template or "handlebars"
    chunks = filler.fill(passage, "dotprompt" if language == "handlebars" else language)
    unknowns = [what for path, what in _SENT_APART.items() if value_at(header, path)]
    if any(chunk.role for chunk in chunks):
        parts = list(messages.parts(passage, messages.split(chunks, "user")))
        prompt = messages.chat_prompt("dotprompt", reading, filler, parts, unknowns)
    else:
        body = filled_part(name, "file", source.whole, passage, chunks)
        prompt = filler.prompt("dotprompt", body, unknowns=unknowns)
    return [prompt._replace(problems=[*problems, *prompt.problems])]
