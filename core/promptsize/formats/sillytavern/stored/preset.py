"""A Chat Completion preset: prompts, their order, and a few formats."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from promptsize.base.errors import Unrecognised
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader, as_number
from promptsize.syntax.json_nodes import Node

ROLES = ("system", "user", "assistant")
DEFAULT_ORDER = (
    "main",
    "worldInfoBefore",
    "personaDescription",
    "charDescription",
    "charPersonality",
    "scenario",
    "nsfw",
    "worldInfoAfter",
    "dialogueExamples",
    "chatHistory",
    "jailbreak",
)
# Presets also carry an order for 100000, which SillyTavern no longer reads.
_ORDER_IN_USE = 100001


class PresetPrompt(NamedTuple):
    identifier: str
    node: Node | None = None
    name: str = ""
    role: str = "system"
    content: str = ""
    forbid_overrides: bool = False
    injection_position: int = 0
    """Where the prompt goes: 1 puts it inside the chat."""
    injection_depth: int = 4
    injection_order: int = 100
    injection_trigger: Sequence[str] = ()


class Preset(NamedTuple):
    prompts: Mapping[str, PresetPrompt] = {}
    order: Mapping[str, bool] = dict.fromkeys(DEFAULT_ORDER, True)
    """Whether each listed prompt is enabled."""
    openai_max_context: int = 4095
    openai_max_tokens: int | None = None
    names_behavior: int = 0
    squash_system_messages: bool = False
    wi_format: str = "{0}"
    personality_format: str = "{{personality}}"
    scenario_format: str = "{{scenario}}"
    new_chat_prompt: str | None = None
    new_example_chat_prompt: str | None = None
    continue_nudge_prompt: str = (
        "[Continue your last message without repeating its original content.]"
    )


_PROMPT_TYPES: dict[str, type] = {
    **dict.fromkeys(("identifier", "name", "role", "content"), str),
    **dict.fromkeys(("injection_position", "injection_depth", "injection_order"), int),
    "forbid_overrides": bool,
    "injection_trigger": list,
}
_PRESET_TYPES: dict[str, type] = {
    **dict.fromkeys(("openai_max_context", "openai_max_tokens", "names_behavior"), int),
    **{name: str for name in Preset._fields if name.endswith(("_format", "_prompt"))},
    "squash_system_messages": bool,
}


def read_preset(root: Node, reader: FieldReader) -> Preset:
    # The prompt manager's own export wraps the same keys in `data`.
    data = root.get("data")
    root = data if data and data.get("prompt_order") else root
    if not any(map(root.get, ("prompt_order", *_PRESET_TYPES))) and not _lists_prompts(root):
        raise Unrecognised(
            "This is not a Chat Completion preset: it has no prompt_order or openai_max_context."
        )
    nodes = reader.items(reader.get(root, "prompts", list), dict)
    prompts = [
        PresetPrompt(node=node, **values)
        for node in nodes
        if "identifier" in (values := reader.values(node, _PROMPT_TYPES))
    ]
    preset = Preset({p.identifier: p for p in prompts}, **reader.values(root, _PRESET_TYPES))
    order = _order(reader.items(reader.get(root, "prompt_order", list), dict), reader)
    return preset._replace(order=order) if order else preset


def _lists_prompts(root: Node) -> bool:
    prompts = root.get("prompts")
    return bool(prompts and any(each.get("identifier") for each in prompts.children()))


def _order(items: Sequence[Node], reader: FieldReader) -> dict[str, bool]:
    steps = [item for item in items if item.get("identifier")]
    for item in items:
        if as_number(item.value.get("character_id")) == _ORDER_IN_USE:
            steps = reader.items(reader.get(item, "order", list), dict)
    values: list[dict[str, Any]] = [step.value for step in steps]
    return {str(step.get("identifier")): bool(step.get("enabled")) for step in values}
