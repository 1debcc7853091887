"""A Chat Completion preset: prompts, their order, and a few formats."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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
    injection_depth: int = 4
    injection_order: int = 100
    injection_trigger: Sequence[str] = ()

    @property
    def is_in_chat(self) -> bool:
        return self.injection_position == 1


class Preset(NamedTuple):
    prompts: Mapping[str, PresetPrompt] = {}
    order: Mapping[str, bool] = dict.fromkeys(DEFAULT_ORDER, True)
    """Whether each listed prompt is enabled."""
    names_behavior: int = 0
    squash_system_messages: bool = False
    wi_format: str = "{0}"
    personality_format: str = "{{personality}}"
    scenario_format: str = "{{scenario}}"
    new_group_chat_prompt: str = "[Start a new group chat. Group members: {{group}}]"
    group_nudge_prompt: str = "[Write the next reply only as {{char}}.]"
    continue_prefill: bool = False
    assistant_prefill: str = ""
    send_if_empty: str = ""
    continue_nudge_prompt: str = (
        "[Continue your last message without repeating its original content.]"
    )

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Preset":
        """Makes one of what `preset_values` gives. The window and two markers are settings."""
        return cls(**{key: value for key, value in values.items() if key in cls._fields})


_PROMPT_TYPES: dict[str, type] = {
    **dict.fromkeys(("identifier", "name", "role", "content"), str),
    **dict.fromkeys(("injection_position", "injection_depth", "injection_order"), int),
    "forbid_overrides": bool,
    "injection_trigger": list,
}
_PRESET_TYPES: dict[str, type] = {
    **{name: type(Preset._field_defaults[name]) for name in Preset._fields[2:]},
    **dict.fromkeys(("openai_max_context", "openai_max_tokens"), int),
    **dict.fromkeys(("new_chat_prompt", "new_example_chat_prompt"), str),
}


def is_preset(root: Node) -> bool:
    root = _unwrapped(root)
    keys = ("prompt_order", "chat_completion_source", "openai_model", *_PRESET_TYPES)
    # An instruct template has a names_behavior too.
    return not root.get("input_sequence") and (any(map(root.get, keys)) or _lists_prompts(root))


def preset_values(root: Node, reader: FieldReader) -> dict[str, Any]:
    """Returns only what a preset sets, since loading one leaves the rest as it was."""
    root = _unwrapped(root)
    values = reader.values(root, _PRESET_TYPES)
    if nodes := reader.items(reader.get(root, "prompts", list), dict):
        values["prompts"] = {
            options["identifier"]: PresetPrompt(node=node, **options)
            for node in nodes
            if "identifier" in (options := reader.values(node, _PROMPT_TYPES))
        }
    if order := _order(reader.items(reader.get(root, "prompt_order", list), dict), reader):
        values["order"] = order
    return values


def _unwrapped(root: Node) -> Node:
    """The prompt manager's own export wraps the same keys in `data`."""
    data = root.get("data")
    return data if data and data.get("prompt_order") else root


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
