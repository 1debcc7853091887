"""The story string: the start of a Text Completion prompt, made from a Handlebars template."""

import re

from promptsize.base.errors import Unreadable
from promptsize.formats.sillytavern.assembly import lore_positions
from promptsize.formats.sillytavern.assembly.injections import AFTER_PROMPT, BEFORE_PROMPT, note_at
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo

_PLAIN_TAG = re.compile(r"\{\{(\w+)\}\}")


def story_string(scene: Scene, lore: WorldInfo, examples: str, raw_examples: str) -> str:
    from promptsize.formats.templates.handlebars import render

    macros, settings = scene.macros, scene.settings
    values = {
        # Handlebars hands the names that it doesn't know on to the macros.
        **{tag[1]: tag[0] for tag in _PLAIN_TAG.finditer(settings.story_string)},
        **{name: macros.field(name) for name in ("description", "personality", "scenario")},
        **dict.fromkeys(("wiBefore", "loreBefore"), lore.text_at(lore_positions.BEFORE_CHARACTER)),
        **dict.fromkeys(("wiAfter", "loreAfter"), lore.text_at(lore_positions.AFTER_CHARACTER)),
        "persona": macros.field("persona") if scene.has_persona_in_prompt else "",
        "system": system_text(scene, "system_prompt", settings.main_prompt),
        "anchorBefore": _anchor(BEFORE_PROMPT, scene, lore),
        "anchorAfter": _anchor(AFTER_PROMPT, scene, lore),
        "mesExamples": examples,
        "mesExamplesRaw": raw_examples,
        "char": macros.char,
        "user": macros.user,
    }
    try:
        rendered = render(settings.story_string, values)
    except Unreadable as error:
        raise Unreadable(f"The story_string setting is at fault. {error}") from None
    return macros.expand(rendered).lstrip("\n")


def system_text(scene: Scene, field: str, usual: str) -> str:
    """Returns the system prompt or the post-history text: the card's, or else the user's."""
    if not scene.setup.system_prompt_enabled:
        return ""
    return scene.override(field, usual) or scene.macros.as_field(usual)


def _anchor(position: int, scene: Scene, lore: WorldInfo) -> str:
    note = note_at(position, scene, lore)
    return scene.macros.expand(note.text.strip()).strip() if note else ""
