"""Tool definitions on their own, or what an MCP server answers to `tools/list` or `initialize`."""

from collections.abc import Callable, Iterator
from functools import partial

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.formats.chat.pieces import Piece, malformed, objects, present, string_at
from promptsize.formats.chat.tools import read_tool
from promptsize.formats.reader import Reader
from promptsize.model.mcp_cuts import MCP_LIMITS, McpCut
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.json_nodes import Node
from promptsize.tokenizers import Tokenizer

_TOOL_KEYS = ("inputSchema", "input_schema", "parameters", "arguments")
# MCP's Python SDK saves an answer under its own names, unless it is told to use the protocol's.
_PYTHON_SDK_KEYS = ("next_cursor", "result_type", "ttl_ms", "cache_scope")
_LIST_KEYS = {
    *("tools", "nextCursor", "resultType", "ttlMs", "cacheScope", "_meta", "meta"),
    *_PYTHON_SDK_KEYS,
}


def parse(reading: Reading) -> list[Prompt]:
    root, tokenizer = reading.json, reading.tokenizer()
    if present(root, "jsonrpc") and (error := present(root, "error")):
        said = string_at(error, "message") or "it gave no reason"
        raise Unreadable(f"The server answered with an error: {said}", error.member.first_line())
    result = present(root, "result") or root
    nodes = _tool_nodes(root, result)
    pieces = [read_tool(node, tokenizer) for node in nodes]
    served = (node for node in nodes if _is_from_mcp(node, result))
    cuts = [each for node in served for each in _description_cuts(node, tokenizer)]
    if _is_greeting(result) and (text := present(result, "instructions")):
        if not isinstance(text.value, str):
            raise malformed(text, "a string")
        pieces.append(_instructions(text))
        cuts += _cuts("instructions", text, partial(_instructions, text), tokenizer)
    if (cursor := present(result, "nextCursor", "next_cursor")) and cursor.value:
        pieces.append(Piece("opaque", "(more)", cursor, unknown="next page"))
    whole = Piece("tools", reading.path.name, root, pieces=pieces, estimate="the host's framing")
    body = whole.part()
    if len(nodes) > 1:
        tools = zip(body.parts, nodes, strict=False)
        removable = [part._replace(removal=node.removal) for part, node in tools]
        body = body._replace(parts=[*removable, *body.parts[len(nodes) :]])
    return [
        Prompt(
            "tools",
            tokenizer,
            body,
            unknowns=whole.unknowns(),
            estimates=whole.estimates(),
            omissions=whole.omissions(),
            mcp_cuts=cuts,
        )
    ]


def _tool_nodes(root: Node, result: Node) -> list[Node]:
    own_list = present(result, "tools", "functions")
    listed = own_list or root
    if isinstance(listed.value, list) and any(map(_is_tool, listed.children())):
        return list(objects(listed))
    if _is_tool(root):
        return [root]
    if _is_empty_list(result) or (_is_greeting(result) and not own_list):
        return []
    raise Unrecognised("This is not a list of tools: nothing in it has a name and a schema.")


def _is_tool(node: Node) -> bool:
    tool = node.get("function") or node
    is_declared = string_at(node, "type") == "function" or present(tool, *_TOOL_KEYS)
    return bool(is_declared and string_at(tool, "name"))


def _is_empty_list(result: Node) -> bool:
    value = result.value
    return isinstance(value, dict) and value.get("tools") == [] and value.keys() <= _LIST_KEYS


def _is_from_mcp(tool: Node, result: Node) -> bool:
    """Tells a server's tool from a provider's own, which is sent whole."""
    is_from_python = any(map(result.get, _PYTHON_SDK_KEYS)) or tool.get("output_schema")
    return bool(present(tool, "inputSchema") or is_from_python)


def _is_greeting(result: Node) -> bool:
    """Tells whether this is the answer to `initialize`."""
    return bool(present(result, "serverInfo", "server_info"))


def _instructions(node: Node, most: int | None = None) -> Piece:
    return Piece("field", "instructions", node, node.value[:most])


def _description_cuts(tool: Node, tokenizer: Tokenizer) -> Iterator[McpCut]:
    if string_at(tool, "description"):
        read = partial(read_tool, tool, tokenizer, ())
        yield from _cuts(string_at(tool, "name"), tool["description"], read, tokenizer)


def _cuts(
    name: str, text: Node, read: Callable[[int | None], Piece], tokenizer: Tokenizer
) -> Iterator[McpCut]:
    """`read` gives the piece that holds a text, with no more than so many of its characters."""

    def lost_tokens(most: int) -> int:
        return read(None).cost(tokenizer.count) - read(most).cost(tokenizer.count)

    size = len(text.value)
    for limit in MCP_LIMITS:
        if size > limit.most:
            place = text.passage().locate(limit.most, size)
            yield McpCut(limit, name, size, place, partial(lost_tokens, limit.most))


READER = Reader(parse)
