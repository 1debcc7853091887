"""Tool definitions on their own: an MCP `tools/list` result, a bare list, or a single tool."""

from promptsize.base.errors import Unrecognised
from promptsize.formats.chat.pieces import Piece, objects, present, string_at
from promptsize.formats.chat.tools import read_tool
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node

_TOOL_KEYS = ("inputSchema", "input_schema", "parameters", "arguments")


def parse(reading: Reading) -> list[Prompt]:
    root, tokenizer = reading.json, reading.tokenizer()
    listed = present(root.get("result") or root, "tools", "functions") or root
    if isinstance(listed.value, list) and any(map(_is_tool, listed.children())):
        nodes = list(objects(listed))
    elif _is_tool(root):
        nodes = [root]
    else:
        raise Unrecognised("This is not a list of tools: nothing in it has a name and a schema.")
    tools = [read_tool(node, tokenizer) for node in nodes]
    whole = Piece("tools", reading.path.name, root, pieces=tools, estimate="the host's framing")
    body = whole.part()
    if len(tools) > 1:
        parts = zip(body.parts, nodes, strict=True)
        body = body._replace(parts=[part._replace(removal=node.removal) for part, node in parts])
    return [
        Prompt(
            "tools",
            tokenizer,
            body,
            unknowns=whole.unknowns(),
            estimates=whole.estimates(),
            omissions=whole.omissions(),
        )
    ]


def _is_tool(node: Node) -> bool:
    tool = node.get("function") or node
    is_declared = string_at(node, "type") == "function" or present(tool, *_TOOL_KEYS)
    return bool(is_declared and string_at(tool, "name"))


READER = Reader(parse)
