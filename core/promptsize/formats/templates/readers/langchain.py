"""A prompt that LangChain saved: with `save` as YAML or JSON, or with `dumps`."""

import re
from collections.abc import Iterator

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.text.passage import Generated, Passage
from promptsize.base.text.spans import text_of
from promptsize.formats.chat.pieces import string_at
from promptsize.formats.reader import Reader
from promptsize.formats.templates import roles
from promptsize.formats.templates.filling import Renderer, filled_part
from promptsize.model.prompt import Inclusion, Omission, Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node

_TYPE = re.compile(rb"""_type["']?: *["']?(?:prompt|few_shot|chat)\b|PromptTemplate["']""")
_LANGUAGES = {"jinja2": "jinja2", "mustache": "mustache"}
_ROLES = {"SystemMessage": "system", "AIMessage": "assistant"}


def parse(reading: Reading) -> list[Prompt]:
    root = reading.data_tree if _resembles(reading.data) else None
    is_saved = root and string_at(root, "_type") in ("prompt", "few_shot", "chat")
    if not root or not (is_saved or _class_of(root).endswith("PromptTemplate")):
        raise Unrecognised("This is not a LangChain prompt: it has no _type that says so.")
    renderer, messages = Renderer(reading), _fields(root).get("messages")
    parts: list[Part] = []
    left_out: list[Node] = []
    for node in messages.children() if messages else [root]:
        found = list(_parts(_fields(node).get("prompt") or node, renderer, reading, left_out))
        if not found:
            left_out.append(node)
        elif messages:
            role = _ROLES.get(_class_of(node).removesuffix("PromptTemplate"), "user")
            found = [Part(role, "message", node.location, parts=found)]
        parts += found
    what = "text that LangChain puts in at run time"
    omissions = [Omission.of(each.location.first_line(), what) for each in left_out]
    unknowns = [what] if left_out else []
    prompt = roles.text_or_chat_prompt(
        "langchain", reading, renderer, parts, unknowns=unknowns, omissions=omissions
    )
    elsewhere = (
        Inclusion(part.location, part.passage)
        for part in parts
        if part.passage and part.passage.location.source is not reading.source
    )
    return [prompt._replace(inclusions=[*prompt.inclusions, *elsewhere])]


def _parts(
    node: Node, renderer: Renderer, reading: Reading, left_out: list[Node]
) -> Iterator[Part]:
    fields = _fields(node)
    separator = fields.value.get("example_separator", "\n\n") if fields.get("suffix") else ""
    for key in ("template", "content", "prefix", "suffix"):
        if found := _text(fields, key, reading):
            place, passage = found
            language = None if key == "content" else _language(fields, reading)
            spans = renderer.fill(passage, language)
            yield filled_part(key, "string", place.member, passage, spans)
    if examples := fields.get("examples") or fields.get("example_selector"):
        template = fields.get("example_prompt")
        if not isinstance(examples.value, list) or not template:
            if examples.value:
                left_out.append(examples)
        elif text := str(separator).join(
            ["", *_examples(examples, _fields(template), reading), ""]
        ):
            yield Part("examples", "text", examples.member, Generated(examples.location, text))


def _examples(examples: Node, template: Node, reading: Reading) -> Iterator[str]:
    if found := _text(template, "template", reading):
        for values in (each for each in examples.value if isinstance(each, dict)):
            renderer = Renderer(reading, defaults=values)
            yield text_of(renderer.fill(found[1], _language(template, reading)))


def _text(fields: Node, key: str, reading: Reading) -> tuple[Node, Passage] | None:
    """Finds a text that is given in place or, under the key with `_path`, in another file."""
    if string_at(fields, key) and (node := fields.get(key)):
        return node, node.passage()
    if string_at(fields, f"{key}_path") and (node := fields.get(f"{key}_path")):
        if not node.value.isprintable():
            raise Unreadable(f"{key}_path is not a file's name.", node.location)
        # LangChain starts from the working folder, which may be either of these.
        paths = [folder / node.value for folder in (reading.path.parent, reading.root)]
        source = reading.read(next(filter(reading.files.is_file, paths), paths[0]))
        return node, Passage(source.whole)
    return None


def _language(fields: Node, reading: Reading) -> str:
    own = _LANGUAGES.get(string_at(fields, "template_format"), "format")
    return reading.settings.template or own


def _fields(node: Node) -> Node:
    return node.get("kwargs") or node


def _class_of(node: Node) -> str:
    path = node.get("id") if node.get("lc") else None
    return str(path.value[-1]) if path and isinstance(path.value, list) and path.value else ""


def _resembles(data: bytes) -> bool:
    return (b"_type" in data or b"PromptTemplate" in data) and bool(_TYPE.search(data))


READER = Reader(parse, _resembles)
