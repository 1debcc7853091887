"""A chat request as a provider would frame it."""

from collections.abc import Iterator
from typing import Literal

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.lazy import cached_property
from promptsize.formats.chat.framing import Framing
from promptsize.formats.chat.messages import bare_message, read_message
from promptsize.formats.chat.pieces import SYSTEM_ROLES, Piece, as_json, objects, present, string_at
from promptsize.formats.chat.tools import list_overhead, read_tool
from promptsize.model.prompt import Prompt
from promptsize.model.reading import tokenizer_for
from promptsize.syntax.json_nodes import Node
from promptsize.tokenizers import Tokenizer

_HELD_BY_PROVIDER = {
    "previous_response_id": "stored conversation",
    "conversation": "stored conversation",
    "prompt": "stored prompt",
    "mcp_servers": "list of remote tools",
}


class Request:
    def __init__(self, root: Node, tokenizer: Tokenizer, model: str | None = None) -> None:
        """`model` is the user's choice, which beats the request's own."""
        self.root = root
        self.tokenizer = tokenizer
        self.model = model or model_of(root)
        self.conversation = _conversation(root)
        self.system = present(root, "system", "instructions")
        is_chat = not (self.system or root.get("input"))
        self._framing = Framing(tokenizer, self.model, is_chat=is_chat)
        self.messages = self._read_messages()
        """All the messages. A top-level `system` comes first, as one of them."""
        self.body = Piece("request", "request", root, pieces=list(self._pieces()))

    @cached_property
    def turns(self) -> list[Piece]:
        return [message for message in self.messages if message.name not in SYSTEM_ROLES]

    @property
    def turn_count(self) -> int:
        return len(self.turns)

    @cached_property
    def dialect(self) -> Literal["chat", "anthropic", "responses"]:
        """The API that it is written for, since they differ in what they accept."""
        if self.root.get("input") or self.root.get("instructions"):
            return "responses"
        if self.root.get("system") or self.root.get("anthropic_version"):
            return "anthropic"
        for piece in self.body.walk():
            kind = string_at(piece.node, "type")
            if kind in ("function", "image_url"):
                return "chat"
            if kind in ("tool_use", "image", "document") or piece.node.get("input_schema"):
                return "anthropic"
        opens_with_system = self.messages and self.messages[0].name in SYSTEM_ROLES
        is_claude = (model_of(self.root) or "").startswith("claude")
        return "anthropic" if is_claude and not opens_with_system else "chat"

    def _read_messages(self) -> list[Piece]:
        messages = [bare_message("system", self.system)] if self.system else []
        if self.conversation and isinstance(self.conversation.value, str):
            messages.append(bare_message("user", self.conversation))
        else:
            messages += map(read_message, objects(self.conversation))
        overheads = self._framing.overheads([each.name for each in messages])
        return [
            each if each.overhead == overhead else each._replace(overhead=overhead)
            for each, overhead in zip(messages, overheads, strict=True)
        ]

    def _pieces(self) -> Iterator[Piece]:
        root, framing = self.root, self._framing
        choice = present(root, "tool_choice", "function_call")
        chosen = (string_at(choice, "type") or choice.value) if choice else "auto"
        for listed in filter(None, (present(root, "tools"), present(root, "functions"))):
            if tools := [read_tool(node, self.tokenizer) for node in objects(listed)]:
                overhead = list_overhead(
                    self.tokenizer, self.model, forced=chosen in ("any", "tool")
                )
                estimate = "" if chosen == "auto" else "the choice of tool"
                yield Piece("tools", "tools", listed, "", overhead, tools, estimate=estimate)
        if schema := _output_schema(root):
            text = as_json(schema.value)
            yield Piece("schema", "output schema", schema, text, estimate="the output schema")
        for key, unknown in _HELD_BY_PROVIDER.items():
            if stored := present(root, key):
                yield Piece("opaque", key, stored, unknown=unknown)
        yield from self.messages
        if framing.priming:
            yield Piece(
                "framing", "(framing)", root, "", framing.priming, estimate=framing.estimate
            )


def request_of(prompt: Prompt) -> Request | None:
    return prompt.conversation if isinstance(prompt.conversation, Request) else None


def read_request(root: Node, chosen: Tokenizer | None, model: str | None) -> Request:
    """Reads a request. `chosen` and `model` are the user's, which beat the request's own."""
    return Request(root, tokenizer_for(chosen, model_of(root)), model)


def model_of(root: Node) -> str | None:
    return string_at(root, "model") or None


def _conversation(root: Node) -> Node | None:
    listed = root if isinstance(root.value, list) else present(root, "messages", "input")
    items = list(listed.children()) if listed and isinstance(listed.value, list) else []
    if any(item.get("role") or item.get("call_id") for item in items):
        return listed
    if (listed and model_of(root)) or (
        present(root, "instructions") and (listed or model_of(root))
    ):
        return listed
    contents = root.get("contents")
    if contents and any(item.get("parts") for item in contents.children()):
        raise Unreadable(
            "This is a Gemini generateContent request, whose layout promptsize doesn't read. "
            "Name its text with select."
        )
    raise Unrecognised('This is not a chat request: it has no "messages" or "input" with roles.')


def _output_schema(root: Node) -> Node | None:
    for holder in filter(None, map(root.get, ("text", "output_config"))):
        if (wanted := holder.get("format")) and wanted.get("schema"):
            return wanted
    wanted = present(root, "response_format", "output_format")
    return wanted and present(wanted, "json_schema", "schema")
