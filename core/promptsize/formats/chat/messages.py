"""The messages of Chat Completions, Anthropic Messages and Responses, read into one shape."""

from collections.abc import Iterator

from promptsize.formats.chat.framing import MESSAGE_OVERHEAD
from promptsize.formats.chat.pieces import (
    SYSTEM_ROLES,
    Piece,
    as_json,
    malformed,
    objects,
    present,
    string_at,
)
from promptsize.syntax.json_nodes import Node

ROLES = (*SYSTEM_ROLES, "user", "assistant", "tool", "function")

_CALL_OVERHEAD = 3
_NAME_OVERHEAD = 1
_CALL_ESTIMATE = "the framing of tool calls"
_UNSENT_FIELDS = ("role", "content", "type", "id", "status", "phase", "retrieval_handle")
_MEDIA = {
    "image": "image",
    "screenshot": "image",
    "audio": "audio clip",
    "video": "video",
    "file": "file",
    "document": "document",
}


def read_message(node: Node) -> Piece:
    if "role" not in node.value and string_at(node, "type") not in ("", "message"):
        return _read_item(node)
    role = string_at(node, "role")
    if role not in ROLES:
        raise malformed(node, f"a message whose role is one of {', '.join(ROLES)}")
    content = node.get("content")
    if content is None and role != "assistant":
        raise malformed(node, "a message with content")
    pieces = list(_content(content))
    if content and role in ("tool", "function"):
        pieces = [_result(content, pieces, string_at(node, "tool_call_id", "name"))]
    for field in node.children():
        if isinstance(field.value, str) and field.key not in _UNSENT_FIELDS:
            is_name = field.key == "name"
            estimate = "" if is_name or field.key == "tool_call_id" else "extra message fields"
            overhead = _NAME_OVERHEAD if is_name else 0
            pieces.append(
                Piece("label", str(field.key), field, field.value, overhead, estimate=estimate)
            )
    pieces += map(_call, objects(present(node, "tool_calls")))
    if legacy := present(node, "function_call"):
        pieces.append(_call(legacy))
    if audio := present(node, "audio"):
        pieces.append(_opaque(audio, "audio"))
    return Piece("message", role, node, overhead=MESSAGE_OVERHEAD, pieces=pieces)


def bare_message(role: str, content: Node) -> Piece:
    """Makes a message of content that has none around it, such as a top-level `system`."""
    return Piece("message", role, content, overhead=MESSAGE_OVERHEAD, pieces=[*_content(content)])


def _read_item(node: Node) -> Piece:
    """Reads a call, its result or reasoning, which Responses gives as items beside the messages."""
    kind, role = string_at(node, "type"), "assistant"
    if kind.endswith("_call_output") or kind == "mcp_approval_response":
        call_id = string_at(node, "call_id", "approval_request_id")
        role, pieces = "tool", [_result(node, list(_content(node.get("output"))), call_id)]
    elif kind in ("function_call", "custom_tool_call"):
        pieces = [_call(node)]
    elif kind.endswith("_call") or kind == "mcp_approval_request":
        pieces = [_call(node)._replace(unknown="built-in tool call")]
    else:
        pieces = [_opaque(node, kind)._replace(unknown=f"{kind.replace('_', ' ')} item")]
    return Piece("message", role, node, overhead=MESSAGE_OVERHEAD, pieces=pieces)


def _content(node: Node | None) -> Iterator[Piece]:
    if node is None or node.value is None:
        return
    if isinstance(node.value, str):
        yield Piece("text", "text", node, node.value)
    elif isinstance(node.value, list):
        for block in node.children():
            if isinstance(block.value, str):
                yield from _content(block)
            else:
                yield _block(block)
    elif string_at(node, "type"):
        yield _block(node)
    else:
        raise malformed(node, "a string or a list of content blocks")


def _block(node: Node) -> Piece:
    kind = string_at(node, "type")
    text = present(node, "text", "refusal", "thinking")
    if text and isinstance(text.value, str):
        if kind == "thinking":
            return Piece("thinking", kind, text, text.value, estimate="thinking blocks")
        return Piece("text", "text", text, text.value)
    if not kind or kind.endswith("text"):
        raise malformed(node, "a content block with a type and its content")
    if kind.endswith("tool_use"):
        return _call(node)
    if kind in ("tool_result", "mcp_tool_result"):
        return _result(node, list(_content(node.get("content"))), string_at(node, "tool_use_id"))
    source = node.get("source")
    if source and string_at(source, "type") == "text":
        return Piece("attachment", kind, node, string_at(source, "data"), estimate="documents")
    if kind == "search_result" or (source and string_at(source, "type") == "content"):
        blocks = _content(node.get("content") or (source and source.get("content")))
        quoted = [block._replace(kind="attachment") for block in blocks]
        return Piece("attachment", kind, node, pieces=quoted, estimate="documents")
    return _opaque(node, kind)


def _call(node: Node) -> Piece:
    call = present(node, "function", "custom") or node
    name, arguments = string_at(call, "name", "type"), present(call, "arguments", "input", "action")
    pieces = [Piece("label", "name", call.get("name") or call, name)]
    if arguments:
        text = arguments.value if isinstance(arguments.value, str) else as_json(arguments.value)
        pieces.append(Piece("label", "arguments", arguments, text))
    call_id = string_at(node, "call_id", "id", "name")
    return Piece("call", name, node, "", _CALL_OVERHEAD, pieces, call_id, estimate=_CALL_ESTIMATE)


def _result(node: Node, pieces: list[Piece], call_id: str) -> Piece:
    return Piece(
        "result", "tool result", node, pieces=pieces, call_id=call_id, estimate=_CALL_ESTIMATE
    )


def _opaque(node: Node, kind: str) -> Piece:
    if medium := next((name for word, name in _MEDIA.items() if word in kind), None):
        return Piece("attachment", medium, node, unknown=medium)
    call_id = string_at(node, "tool_use_id")
    return Piece("opaque", kind, node, call_id=call_id, unknown=f"{kind.replace('_', ' ')} block")
