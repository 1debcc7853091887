"""What tool definitions cost.

OpenAI's cookbook prices functions with flat, described parameters. Its rule is extended here to
nested schemas, and other models are charged for the definition's JSON. Both are estimates.
"""

import re
from collections.abc import Collection, Iterator

from promptsize.formats.chat.framing import Framing
from promptsize.formats.chat.images import image_rule
from promptsize.formats.chat.pieces import Piece, as_json, malformed, objects, present, string_at
from promptsize.formats.chat.unrecognised import by_strings, prose_fields
from promptsize.syntax.json_nodes import Node
from promptsize.tokenizers import Tokenizer

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "arguments", "format")

_PER_FUNCTION = {"o200k_base": 7, "cl100k_base": 10}
_PER_ITEM = 3
_END_OF_LIST = 12
_UNSENT_KEYWORDS = ("type", "required", "$schema", "additionalProperties")
_UNSENT_FIELDS = (
    *("name", "title", "icons", "annotations", "outputSchema", "output_schema", "_meta"),
    *("input_examples", "authorization", "headers"),
)
_NESTED_ESTIMATE = "nested or undescribed tool schemas"

# Anthropic's pricing page, August 2026: tokens with a free choice of tool, and with a forced one.
_CLAUDE_TOOL_PROMPTS = {
    r"opus-4[-.]7": (675, 804),
    r"opus-4[-.]8": (290, 410),
    r"opus-5": (286, 406),
    r"sonnet-5": (354, 474),
    r"-4[-.]5": (496, 588),
    r"(opus|sonnet)-4(?![-.][6-9]\b)": (313, 315),
    r"3[-.]5-haiku": (264, 355),
}
_CLAUDE_4_6_TOOL_PROMPT = (497, 589)


def read_tool(
    node: Node, tokenizer: Tokenizer, found: Collection[str] = (), most: int | None = None
) -> Piece:
    """Reads a tool's definition in OpenAI's, Anthropic's, Bedrock's or MCP's layout.

    `found` names the deferred tools that the conversation has loaded. `most` is the number of
    characters of the description that a host keeps.
    """
    tool = present(node, "function", "custom", "toolSpec") or node
    name, kind = string_at(tool, "name"), string_at(node, "type")
    if kind == "namespace":
        members = [read_tool(each, tokenizer, found) for each in objects(present(node, "tools"))]
        text = _summary(name, string_at(tool, "description"))
        return Piece("tool", name, node, text, pieces=members, estimate=_NESTED_ESTIMATE)
    images = image_rule("")
    if kind not in ("", "function", "custom"):
        piece = Piece("tool", name or kind, node, unknown="built-in tool")
        extras = [*prose_fields(tool, images, _UNSENT_FIELDS)]
    elif name:
        piece = _function(name, string_at(tool, "description")[:most], node, tool, tokenizer)
        extras = [*prose_fields(tool, images, (*_UNSENT_FIELDS, "description", *_SCHEMA_KEYS))]
        if examples := present(tool, "input_examples"):
            text = as_json(examples.value)
            extras.append(Piece("value", "examples", examples, text, estimate="tool definitions"))
    elif tool.get("description"):
        raise malformed(node, "a tool with a name")
    else:
        piece = by_strings(node, images, "tools", "tool")
        return piece if piece.text else piece._replace(unknown="built-in tool")
    is_deferred = any(each.value.get("defer_loading") is True for each in (node, tool))
    return piece._replace(
        pieces=[*piece.pieces, *extras], on_demand=is_deferred and name not in found
    )


def list_overhead(tokenizer: Tokenizer, model: str | None, *, forced: bool) -> int:
    """Returns what having any tools adds to a request."""
    if not Framing(tokenizer, model).frames_all:
        return 0
    model = (model or "").lower()
    if "claude" in model or tokenizer.name.startswith("claude"):
        known = (sizes for name, sizes in _CLAUDE_TOOL_PROMPTS.items() if re.search(name, model))
        if_free, if_forced = next(known, _CLAUDE_4_6_TOOL_PROMPT)
        return if_forced if forced else if_free
    return _END_OF_LIST


def _function(name: str, description: str, node: Node, tool: Node, tokenizer: Tokenizer) -> Piece:
    schema = present(tool, *_SCHEMA_KEYS)
    if tokenizer.name not in _PER_FUNCTION:
        sent = {"name": name, "description": description, "parameters": schema and schema.value}
        text = as_json({key: value for key, value in sent.items() if value})
        return Piece("tool", name, node, text, estimate="tool definitions")
    parameters = list(_members(schema)) if schema else []
    overhead = _PER_FUNCTION[tokenizer.name]
    if parameters:
        overhead += _PER_ITEM
    estimate = "" if description else _NESTED_ESTIMATE
    return Piece(
        "tool", name, node, _summary(name, description), overhead, parameters, estimate=estimate
    )


def _members(schema: Node, *priced: str) -> Iterator[Piece]:
    """Yields everything in a schema but the `priced` keywords, so that nothing goes uncounted."""
    if isinstance(schema.value, list):
        # Docker's MCP registry lists arguments instead of giving a schema.
        for argument in schema.children():
            yield _parameter(string_at(argument, "name"), argument, "name", "optional")
        return
    for member in schema.children():
        key, value = str(member.key), member.value
        if key in priced or (key in _UNSENT_KEYWORDS and not isinstance(value, dict)):
            continue
        if key == "properties" and isinstance(value, dict):
            yield from (_parameter(str(each.key), each) for each in member.children())
        elif key == "enum" and isinstance(value, list):
            for index, each in enumerate(member.children()):
                text = each.value if isinstance(each.value, str) else as_json(each.value)
                yield Piece("value", text, each, text, _PER_ITEM if index else 0)
        elif key == "items" and isinstance(value, dict):
            yield from _members(member)
        else:
            yield Piece("value", key, member, f"{key}:{as_json(value)}", estimate=_NESTED_ESTIMATE)


def _parameter(name: str, schema: Node, *priced: str) -> Piece:
    kind, description = present(schema, "type"), string_at(schema, "description", "desc")
    label = string_at(schema, "type") or (as_json(kind.value) if kind else "")
    if items := schema.get("items"):
        label = f"{string_at(items, 'type')}[]"
    members = list(_members(schema, "description", "desc", *priced))
    is_flat = description and label in ("string", "number", "integer", "boolean")
    text = _summary(f"{name}:{label}", description)
    return Piece(
        "parameter",
        name,
        schema,
        text,
        _PER_ITEM,
        members,
        estimate="" if is_flat else _NESTED_ESTIMATE,
    )


def _summary(head: str, description: str) -> str:
    return f"{head}:{description.removesuffix('.')}"
