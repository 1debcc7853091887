"""Dotprompt: front matter, then Handlebars whose `role` tags start messages."""

from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.formats.chat.pieces import string_at
from promptsize.formats.reader import Reader
from promptsize.formats.templates import roles
from promptsize.formats.templates.filling import Renderer, filled_part
from promptsize.formats.templates.header import read_header
from promptsize.model.prompt import Omission, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.key_path import value_at

_SENT_APART = {("tools",): "tool definitions", ("output", "schema"): "the output schema"}
_IF_INVALID = "Dotprompt then sends the front matter as text, so it is counted."


def parse(reading: Reading) -> list[Prompt]:
    source, name = reading.source, reading.path.name
    header, start, problems = read_header(source, _IF_INVALID)
    end = len(source.text)
    if start:
        start = 0 if problems else start
        end = max(start, len(source.text.rstrip()))
        start = end - len(source.text[start:end].lstrip())
    defaults = value_at(header.value, ("input", "default"))
    renderer = Renderer(
        reading,
        string_at(header, "model") or None,
        defaults=defaults if isinstance(defaults, dict) else {},
    )
    passage = Passage(Location(source, start, end))
    language = reading.settings.template or "handlebars"
    spans = renderer.fill(passage, "dotprompt" if language == "handlebars" else language)
    nodes = {what: header.at(*path) for path, what in _SENT_APART.items()}
    apart = {what: node.member.first_line() for what, node in nodes.items() if node and node.value}
    unknowns, omissions = list(apart), [Omission.of(place, what) for what, place in apart.items()]
    if any(span.role for span in spans):
        parts = list(roles.parts(passage, roles.split(spans, "user")))
        prompt = roles.chat_prompt(
            "dotprompt", reading, renderer, parts, unknowns, omissions=omissions
        )
    else:
        body = filled_part(name, "file", source.whole, passage, spans)
        prompt = renderer.prompt("dotprompt", body, unknowns=unknowns, omissions=omissions)
    return [prompt._replace(problems=[*problems, *prompt.problems])]


READER = Reader(parse)
