"""What a simulation's inputs use that it leaves out or guesses. Any makes it inexact."""

from collections.abc import Iterator

from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.model.wording import counted, title

_IN_MESSAGES = {
    "attachments": ("file", "files", "image", "video", "media", "append_title"),
    "tool calls": ("tool_invocations",),
    "a summary": ("memory",),
    "a bias": ("bias",),
}
_MOST_NAMED = 3


def doubts(scene: Scene, lore: WorldInfo) -> Iterator[str]:
    """Call it once the prompt is assembled."""
    yield from filter(None, scene.setup.unsimulated.values())
    yield from scene.replacer.warnings
    yield from _of_chat(scene)
    yield from _of_lore(scene, lore)
    counter = scene.counter
    foreign = dict.fromkeys(each for each in counter.more_markers if each not in counter.markers)
    if foreign and not scene.setup.unsimulated.get("tokenizer"):
        yield (
            f"SillyTavern asks the back end to count, whose model is taken to have one token for "
            f"{', '.join(foreign)}. {counter.tokenizer.name} doesn't."
        )
    if counter.is_for_claude and not counter.tokenizer.name.endswith(".json"):
        yield (
            "SillyTavern counts Claude with an older vocabulary of its own, so its cut will "
            "differ. To follow it, give its src/tokenizers/claude.json as the tokenizer."
        )
    if scene.macros.guessed:
        names = ", ".join("{{" + name + "}}" for name in scene.macros.guessed)
        yield (
            f"SillyTavern may give another value for {names}. Here chance takes its costliest "
            "outcome, the clock a sample, and any other such macro counts as it is written."
        )


def _of_chat(scene: Scene) -> Iterator[str]:
    turns, setup = scene.chat.turns, scene.setup
    for what, keys in _IN_MESSAGES.items():
        if any(turn.extra.get(key) for turn in turns for key in keys):
            yield f"The chat holds {what}, which the simulation leaves out."
    continued = turns[-1:] if scene.continuing else ()
    with_reasoning = turns if setup.sends_reasoning else continued
    if any(turn.extra.get("reasoning") for turn in with_reasoning):
        yield "SillyTavern sends the reasoning that the chat holds, which is not simulated."
    if scene.metadata.get("script_injects"):
        yield "The chat holds text from /inject, which is not simulated."
    if setup.persona_file and setup.persona_file not in _personas_of(scene):
        yield "SillyTavern switches this chat to another persona than the one that is simulated."
    is_guided = scene.metadata.get("cfg_guidance_scale", 1) != 1 or any(
        name in setup.guided_cards for name in scene.file_names
    )
    if is_guided and scene.settings.api == "text":
        yield "Classifier-free guidance is in use, and is not simulated."
    is_reply_empty = scene.turns and scene.turns[-1].role != "user" and not scene.continuing
    if scene.settings.api == "chat" and scene.preset.send_if_empty.strip() and is_reply_empty:
        yield "The preset's text for an empty message is not simulated."
    if not scene.group and _looks_like_a_group(scene):
        yield "This looks like a group chat, and is simulated as one card's. Give --group."


def _personas_of(scene: Scene) -> list[str]:
    """Lists those that opening the chat may select: its own, the card's or the default."""
    setup = scene.setup
    if locked := scene.metadata.get("persona"):
        return [locked]
    files = () if scene.group else (f"{name}.png" for name in scene.file_names)
    connected = [each for file in files for each in setup.connected_personas.get(file, ())]
    return connected or [setup.default_persona or setup.persona_file]


def _looks_like_a_group(scene: Scene) -> bool:
    """In a group every reply has its own avatar. With one card, only a guest's line has."""
    replies = [turn for turn in scene.turns if turn.role == "assistant" and turn.name]
    usual = {turn.name for turn in replies if not turn.has_own_avatar}
    return len(usual) > 1 or bool(replies and not usual)


def _of_lore(scene: Scene, lore: WorldInfo) -> Iterator[str]:
    for name in scene.books.missing:
        yield f'The lorebook "{name}" can\'t be found, so it is left out. Give it with --lorebook.'
    for _, key in lore.slow_keys:
        yield f"The key {key} takes too long, so it is taken to let its entry in."
    if any(each.entry.character_filter.get("tags") for each in lore.considered):
        yield "A lore entry is filtered by a card's tags, which is not simulated."
    if drawn := list(scene.drawn):
        names = ", ".join(f'"{title(each)}"' for each in drawn[:_MOST_NAMED])
        if more := len(drawn[_MOST_NAMED:]):
            names += f" and {counted(more, 'other')}"
        yield f"Chance decides on the lore {names}. Here it takes its costliest outcome."
