"""A chat request as a provider would frame it."""

from collections.abc import Iterator, Mapping, Sequence

from promptsize.base.lazy import cached_property
from promptsize.formats.chat.framing import Framing
from promptsize.formats.chat.images import image_rule
from promptsize.formats.chat.layouts import Dialect, conversation_of, dialect_of, model_of
from promptsize.formats.chat.messages import MessageReader
from promptsize.formats.chat.pieces import SYSTEM_ROLES, Piece, as_json, objects, present, string_at
from promptsize.formats.chat.tools import list_overhead, read_tool
from promptsize.formats.chat.unrecognised import prose_fields
from promptsize.model.prompt import Prompt
from promptsize.model.reading import tokenizer_for
from promptsize.syntax.json_nodes import Node
from promptsize.tokenizers import Tokenizer

_HELD_BY_PROVIDER = {
    "previous_response_id": "stored conversation",
    "conversation": "stored conversation",
    "prompt": "stored prompt",
    "cachedContent": "stored prompt",
    "mcp_servers": "list of remote tools",
}
_UNSENT = (
    *("model", "metadata", "user", "stop", "stop_sequences", "prediction", "context_management"),
    *("options", "inferenceConfig", "extra_headers", "extra_query"),
)


class Request:
    def __init__(
        self, root: Node, tokenizer: Tokenizer, model: str | None = None, read: Sequence[Piece] = ()
    ) -> None:
        """`model` is the user's choice, which beats the request's own.

        `read` are the messages of another request. One that this shares with it isn't read again.
        """
        self.root = root
        self.tokenizer = tokenizer
        self.model = model or model_of(root)
        self.conversation = conversation_of(root)
        self.system = present(root, "system", "instructions", "systemInstruction")
        is_chat = not (self.system or root.get("input"))
        self.framing = Framing(tokenizer, self.model, is_chat=is_chat)
        self._images = image_rule(self.model or tokenizer.name)
        self.messages = self._read_messages({id(each.node.value): each for each in read})
        """All the messages. A top-level `system` comes first, as one of them."""
        self.body = Piece("request", "request", root, pieces=list(self._pieces()))

    @property
    def turn_count(self) -> int:
        return sum(message.name not in SYSTEM_ROLES for message in self.messages)

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.root, self.messages, self.model)

    def _read_messages(self, read: Mapping[int, Piece]) -> list[Piece]:
        reader = MessageReader(self._images)
        messages = [reader.bare_message("system", self.system)] if self.system else []
        if self.conversation and isinstance(self.conversation.value, str):
            messages.append(reader.bare_message("user", self.conversation))
        else:
            nodes = objects(self.conversation)
            messages += [read.get(id(node.value)) or reader.message(node) for node in nodes]
        overheads = self.framing.overheads([each.name for each in messages])
        return [
            each if each.overhead == overhead else each._replace(overhead=overhead)
            for each, overhead in zip(messages, overheads, strict=True)
        ]

    def _pieces(self) -> Iterator[Piece]:
        pieces = [*self._tools(), *self._schema(), *self._held_by_provider()]
        read = filter(None, (*(each.node for each in pieces), self.system, self.conversation))
        yield from pieces
        known = {*_UNSENT, *(str(node.path[0]) for node in read if node.parent)}
        yield from prose_fields(self.root, self._images, known)
        yield from self.messages
        if priming := self.framing.priming:
            yield Piece(
                "framing", "(framing)", self.root, "", priming, estimate=self.framing.estimate
            )

    def _tools(self) -> Iterator[Piece]:
        root = self.root
        choice = present(root, "tool_choice", "function_call")
        chosen = (string_at(choice, "type") or choice.value) if choice else "auto"
        lists = present(root.get("toolConfig") or root, "tools") or present(root, "tools")
        for listed in filter(None, (lists, present(root, "functions"))):
            tools = [read_tool(node, self.tokenizer, self._found_tools) for node in objects(listed)]
            if tools:
                forced = chosen in ("any", "tool")
                overhead = list_overhead(self.tokenizer, self.model, forced=forced)
                estimate = "" if chosen == "auto" else "the choice of tool"
                yield Piece("tools", "tools", listed, "", overhead, tools, estimate=estimate)

    @cached_property
    def _found_tools(self) -> set[str]:
        """The names that the conversation refers to, which makes the provider load those tools."""
        waiting = [piece.node for turn in self.messages for piece in turn.all("opaque")]
        found = set()
        for node in waiting:
            waiting += node.children()
            if string_at(node, "type") == "tool_reference":
                found.add(string_at(node, "tool_name", "name"))
        return found

    def _schema(self) -> Iterator[Piece]:
        formats = (self.root.at(key, "format") for key in ("text", "output_config"))
        schema = next((each for each in formats if each and each.get("schema")), None)
        if wanted := present(self.root, "response_format", "output_format", "text_format"):
            schema = schema or present(wanted, "json_schema", "schema")
        if schema:
            text = as_json(schema.value)
            yield Piece("schema", "output schema", schema, text, estimate="the output schema")

    def _held_by_provider(self) -> Iterator[Piece]:
        for key, unknown in _HELD_BY_PROVIDER.items():
            if stored := present(self.root, key):
                yield Piece("opaque", key, stored, unknown=unknown)


def request_of(prompt: Prompt) -> Request | None:
    return prompt.conversation if isinstance(prompt.conversation, Request) else None


def read_request(root: Node, chosen: Tokenizer | None, model: str | None) -> Request:
    """Reads a request. `chosen` and `model` are the user's, which beat the request's own."""
    return Request(root, tokenizer_for(chosen, model_of(root)), model)
