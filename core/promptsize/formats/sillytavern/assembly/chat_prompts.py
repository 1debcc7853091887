"""The texts of a Chat Completion request, before any budget."""

import re

from promptsize.formats.sillytavern.assembly import lore_positions
from promptsize.formats.sillytavern.assembly.examples import example_turns
from promptsize.formats.sillytavern.assembly.history import Item
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.counting import Message
from promptsize.formats.sillytavern.stored.preset import ROLES, PresetPrompt

_NAMES_WHERE_NEEDED, _NAMES_AS_FIELD, _NAMES_IN_CONTENT = range(3)


def enabled_prompts(scene: Scene, lore: WorldInfo) -> dict[str, PresetPrompt]:
    """Returns the enabled prompts in the order of output, each with the text that it sends."""
    preset, settings, macros = scene.preset, scene.settings, scene.macros
    persona = settings.persona_description if scene.has_persona_in_prompt else ""
    filled = {
        "charDescription": macros.field("description"),
        "charPersonality": _formatted(scene, "personality", preset.personality_format),
        "personaDescription": macros.expand(persona),
        "scenario": _formatted(scene, "scenario", preset.scenario_format),
        "worldInfoBefore": _wrapped(scene, lore.text_at(lore_positions.BEFORE_CHARACTER)),
        "worldInfoAfter": _wrapped(scene, lore.text_at(lore_positions.AFTER_CHARACTER)),
    }
    usual = {"main": settings.main_prompt, "jailbreak": settings.post_history_prompt}
    overrides = {"main": "system_prompt", "jailbreak": "post_history_instructions"}
    # The card's text is sent even where the order forgets to list its place.
    unlisted = {name: True for name, text in filled.items() if text and name not in preset.order}
    prompts = {}
    for name, enabled in {**preset.order, **unlisted}.items():
        prompt = preset.prompts.get(name) or PresetPrompt(name)
        if not enabled or scene.trigger not in (prompt.injection_trigger or [scene.trigger]):
            # The Author's Note may need the main prompt's place.
            if name == "main":
                prompts[name] = prompt._replace(content="")
            continue
        content = filled[name] if name in filled else macros.expand(usual.get(name, prompt.content))
        if name in overrides and not prompt.forbid_overrides:
            content = scene.override(overrides[name], content) or content
        role = prompt.role if prompt.role in ROLES else "system"
        prompts[name] = prompt._replace(content=content, role=role)
    return prompts


def chat_message(scene: Scene, item: Item) -> Message:
    turn, behavior = item.turn, scene.preset.names_behavior
    if item.injected:
        return Message(turn.role, turn.text.rstrip())
    text, is_said = scene.macros.expand(turn.text).replace("\r", ""), turn.role != "system"
    is_another = turn.name != scene.macros.user and (
        scene.group or (turn.has_own_avatar and is_said)
    )
    if (behavior == _NAMES_IN_CONTENT and is_said) or (
        behavior == _NAMES_WHERE_NEEDED and is_another
    ):
        return Message(turn.role, f"{turn.name}: {text}" if turn.name else text)
    name = re.sub("[^A-Za-z0-9_]", "_", turn.name)[:64] if behavior == _NAMES_AS_FIELD else ""
    return Message(turn.role, text, name)


def example_messages(scene: Scene, block: str) -> list[Message]:
    return [
        Message(
            "system",
            f"{name}: {text}" if scene.group else text,
            "example_user" if is_user else "example_assistant",
        )
        for is_user, name, text in example_turns(scene, block)
    ]


def _formatted(scene: Scene, field: str, template: str) -> str:
    text = scene.macros.field(field)
    return scene.macros.expand(template) if text and template else text


def _wrapped(scene: Scene, lore: str) -> str:
    template = scene.preset.wi_format
    return scene.macros.expand(template).replace("{0}", lore) if lore and template.strip() else lore
