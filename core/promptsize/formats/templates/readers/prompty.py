"""Prompty: front matter, then a template in which a line such as `user:` starts a message."""

import re
from collections.abc import Iterator, Sequence

from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Cutter, Span, strip_end, strip_start
from promptsize.formats.chat.pieces import Piece, objects, string_at
from promptsize.formats.chat.tools import list_overhead, read_tool
from promptsize.formats.reader import Reader
from promptsize.formats.templates import roles
from promptsize.formats.templates.file_references import FileReferences
from promptsize.formats.templates.filling import Renderer
from promptsize.formats.templates.header import read_header
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node

_ROLE_LINE = re.compile(
    r"^[ \t]*+#?[ \t]*+(system|developer|user|assistant|tool|function)(?:\[.*\])?[ \t]*:[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_MODELS = ("model", "model.id", "model.configuration.name", "model.configuration.azure_deployment")
_LANGUAGES = ("template", "template.format", "template.format.kind", "template.type")
_IF_INVALID = "The model, inputs and tools in the front matter are left out."
_FROM_ENVIRONMENT = re.compile(r"\$\{env:.*\}")


def parse(reading: Reading) -> list[Prompt]:
    source = reading.source
    header, start, problems = read_header(source, _IF_INVALID)
    references = FileReferences(reading)
    model = references.text_at(header, *_MODELS)
    samples = {
        name: references.value(node)
        for name, node in _samples(header, references)
        if node and not _FROM_ENVIRONMENT.fullmatch(str(node.value))
    }
    renderer = Renderer(reading, model, defaults=samples)
    passage = Passage(Location(source, start, len(source.text)))
    own = "mustache" if references.text_at(header, *_LANGUAGES) == "mustache" else "jinja2"
    spans = renderer.fill(passage, reading.settings.template or own)
    parts = list(roles.parts(passage, list(_split(spans))))
    listed = references.node_at(header, "tools", "model.parameters.tools")
    is_chat = references.text_at(header, "model.apiType", "model.api") in (None, "chat")
    unknowns = ["the front matter"] if problems else list(references.unknowns)
    estimates, omissions = [], []
    if listed and listed.value:
        tools = _tools(listed, renderer)
        unknowns += tools.unknowns()
        estimates, omissions = tools.estimates(), tools.omissions()
        parts.insert(0, tools.part())
    prompt = roles.chat_prompt(
        "prompty",
        reading,
        renderer,
        parts,
        unknowns,
        estimates,
        omissions=omissions,
        is_chat=is_chat,
    )
    return [prompt._replace(problems=[*problems, *references.problems.values(), *prompt.problems])]


def _samples(header: Node, references: FileReferences) -> Iterator[tuple[str, Node | None]]:
    inputs, sample = references.node_at(header, "inputs"), references.node_at(header, "sample")
    for each in inputs.children() if inputs else ():
        name = each.key if isinstance(each.key, str) else string_at(each, "name")
        if isinstance(each.value, dict) or not isinstance(each.key, str):
            yield name, references.node_at(each, "default", "example", "sample")
        elif each.value is not None:
            yield name, references.follow(each)
    for each in sample.children() if sample and isinstance(sample.value, dict) else ():
        yield str(each.key), references.follow(each)


def _split(spans: Sequence[Span]) -> Iterator[roles.Message]:
    """Splits the text into messages after filling, since a loop may write the role lines."""
    cutter = Cutter(spans)
    mark, done = Span("", 0, 0, role="system"), 0
    for line in [*_ROLE_LINE.finditer(cutter.text), None]:
        body = cutter.cut(done, line.start() if line else len(cutter.text))
        yield roles.Message(mark, strip_end(strip_start(body, "\n"), "\n"))
        if line:
            written = cutter.cut(*line.span())
            start, end = min(each.start for each in written), max(each.end for each in written)
            mark, done = Span("", start, end, role=line[1].lower()), line.end()


def _tools(listed: Node, renderer: Renderer) -> Piece:
    if isinstance(listed.value, str):
        return Piece("tools", "tools", listed, unknown="file of tools")
    tools = [
        read_tool(node, renderer.tokenizer)
        if string_at(node, "kind") in ("", "function")
        else Piece("tool", string_at(node, "name", "kind"), node, unknown="remote tool")
        for node in objects(listed)
    ]
    overhead = list_overhead(renderer.tokenizer, renderer.model, forced=False)
    return Piece("tools", "tools", listed, "", overhead, tools, estimate="tool definitions")


READER = Reader(parse)
