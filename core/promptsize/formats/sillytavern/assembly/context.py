"""How a card shares the context window before any chat, for the rules and the editor."""

from typing import NamedTuple

from promptsize.formats.sillytavern.assembly import chat_completion, text_completion, world_info
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.lore import Book
from promptsize.model.measuring.prompt import MeasuredPrompt


class ContextBreakdown(NamedTuple):
    """The first five add up to `max_context`, unless fixed content overflows it."""

    permanent: int
    """The card's permanent tokens, as the editor counts them."""
    other: int
    """The rest of what is always sent: main prompt, overrides, persona, framing or padding."""
    lore: int
    """What always-on lore takes."""
    room_for_chat: int
    reply: int
    max_context: int
    assumed: bool
    """No max_context is set, so this is SillyTavern's default window."""
    fixed: int
    """All that is sent whatever the chat: `permanent`, `other` and `lore`."""


def context_breakdown(prompt: MeasuredPrompt) -> ContextBreakdown | None:
    """None for anything but a card."""
    if not isinstance(prompt.parsed.content, Card) or not (scene := scene_of(prompt)):
        return None
    lore = world_info.always_on(scene)
    room = bare = assemble(scene, lore).room_for_history
    if lore.active:
        bare = assemble(scene, WorldInfo(lore.budget, [])).room_for_history
    own = scene.budget - bare
    permanent = min(own, prompt.permanent_tokens or 0)
    return ContextBreakdown(
        permanent,
        own - permanent,
        bare - room,
        max(0, room),
        scene.reply,
        scene.max_context,
        not prompt.settings.max_context,
        scene.budget - room,
    )


def scene_of(prompt: MeasuredPrompt) -> Scene | None:
    """A card or a lorebook on its own."""
    content, tokenizer = prompt.parsed.content, prompt.parsed.tokenizer
    if isinstance(content, Book):
        return Scene(Card({}), tokenizer, prompt.settings, lore=content.entries)
    return Scene(content, tokenizer, prompt.settings) if isinstance(content, Card) else None


def assemble(scene: Scene, lore: WorldInfo) -> Assembly:
    if scene.settings.api == "chat":
        return chat_completion.assemble(scene, lore)
    return text_completion.assemble(scene, lore)
