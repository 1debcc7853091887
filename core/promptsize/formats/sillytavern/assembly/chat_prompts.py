"""The texts of a Chat Completion request, before any budget."""

import re
from itertools import pairwise

from promptsize.formats.sillytavern.assembly.history import Item
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.counting import Message
from promptsize.formats.sillytavern.stored.preset import ROLES, PresetPrompt

_NAMES_AS_FIELD, _NAMES_IN_CONTENT = 1, 2


def enabled_prompts(scene: Scene, lore: WorldInfo) -> dict[str, PresetPrompt]:
    """Returns the enabled prompts in the order of output, each with the text that it sends."""
    preset, settings, macros = scene.preset, scene.settings, scene.macros
    filled = {
        "charDescription": macros.field("description"),
        "charPersonality": _formatted(scene, "personality", preset.personality_format),
        "personaDescription": macros.field("persona"),
        "scenario": _formatted(scene, "scenario", preset.scenario_format),
        "worldInfoBefore": _wrapped(scene, lore.text_at(0)),
        "worldInfoAfter": _wrapped(scene, lore.text_at(1)),
    }
    usual = {"main": settings.main_prompt, "jailbreak": settings.post_history_prompt}
    overrides = {"main": "system_prompt", "jailbreak": "post_history_instructions"}
    # The card's text is sent even where the order forgets to list its place.
    unlisted = {name: True for name, text in filled.items() if text and name not in preset.order}
    prompts = {}
    for name, enabled in {**preset.order, **unlisted}.items():
        prompt = preset.prompts.get(name) or PresetPrompt(name, content=usual.get(name, ""))
        if not enabled or scene.trigger not in (prompt.injection_trigger or [scene.trigger]):
            continue
        if name in filled:
            content = filled[name]
        elif name in overrides and not prompt.forbid_overrides:
            content = scene.overridden(overrides[name], prompt.content)
        else:
            content = macros.expand(prompt.content)
        role = prompt.role if prompt.role in ROLES else "system"
        prompts[name] = prompt._replace(content=content, role=role)
    return prompts


def chat_message(scene: Scene, item: Item) -> Message:
    turn = item.turn
    if item.injected:
        return Message(turn.role, turn.text)
    text, behavior = scene.macros.expand(turn.text).replace("\r", ""), scene.preset.names_behavior
    if behavior == _NAMES_IN_CONTENT and turn.name and turn.role != "system":
        return Message(turn.role, f"{turn.name}: {text}")
    name = re.sub("[^A-Za-z0-9_]", "_", turn.name)[:64] if behavior == _NAMES_AS_FIELD else ""
    return Message(turn.role, text, name)


def example_messages(scene: Scene, block: str) -> list[Message]:
    """Splits a block where the speaker changes. Narration before the first message joins it."""
    speakers = {
        "example_user": f"{scene.macros.user}:",
        "example_assistant": f"{scene.macros.char}:",
    }
    lines = block.split("\n")
    starts: list[tuple[int, str]] = []
    for at, line in enumerate(lines):
        speaker = next((name for name, tag in speakers.items() if line.startswith(tag)), None)
        if speaker and not (starts and starts[-1][1] == speaker):
            starts.append((at if starts else 0, speaker))
    return [
        Message("system", "\n".join(lines[start:end]).replace(speakers[name], "", 1).strip(), name)
        for (start, name), (end, _) in pairwise([*starts, (len(lines), "")])
    ]


def _formatted(scene: Scene, field: str, template: str) -> str:
    text = scene.macros.field(field)
    return scene.macros.expand(template) if text and template else text


def _wrapped(scene: Scene, lore: str) -> str:
    template = scene.preset.wi_format
    return scene.macros.expand(template).replace("{0}", lore) if lore and template.strip() else lore
