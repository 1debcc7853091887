"""Adds text to a request's system prompt, in whichever form the request keeps one."""

from promptsize.base.text.edits import Edit
from promptsize.formats.chat.pieces import SYSTEM_ROLES
from promptsize.formats.chat.request import Request
from promptsize.syntax.json_nodes import Node, dump_json
from promptsize.syntax.markdown.outline import outline


def append_to_system(request: Request, text: str) -> Edit:
    """Returns the edit that appends `text` to the system prompt.

    What is there stays byte for byte, and in a list of blocks stays cached.
    """
    first = request.messages[0]
    content = request.system or first.node.get("content")
    if first.name not in SYSTEM_ROLES or not content or not isinstance(content.value, str | list):
        return _create(request, text)
    end = content.location.end - 1
    if isinstance(content.value, str):
        gap = "\n\n" if content.value else ""
        addition = gap + _section_break(content.value) + text
        return Edit(end, end, dump_json(addition)[1:-1])
    block = dump_json(
        {"type": "input_text" if request.dialect == "responses" else "text", "text": text}
    )
    if not content.value:
        return Edit(end, end, block)
    *_, last = content.children()
    return Edit(last.location.end, last.location.end, _separator(last) + block)


def _create(request: Request, text: str) -> Edit:
    conversation = request.conversation
    assert conversation
    if request.dialect != "anthropic":
        beside = next(conversation.children())
        addition = dump_json({"role": "system", "content": text})
    elif null := request.root.get("system"):
        return Edit(*null.location[1:], dump_json(text))
    else:
        beside, addition = conversation, f'"system": {dump_json(text)}'
    return Edit(beside.member.start, beside.member.start, addition + _separator(beside))


def _section_break(system: str) -> str:
    """Returns a heading that ends the last section, which may be a protected one."""
    levels = [section.level for section in outline(system).sections if section.level]
    return f"{'#' if levels.count(1) > 1 else '##'} Earlier turns\n\n" if levels else ""


def _separator(sibling: Node) -> str:
    """Returns a comma, and the line break and indentation that the file puts before `sibling`."""
    before = sibling.source.text[: sibling.member.start]
    return "," + before[len(before.rstrip()) :]
