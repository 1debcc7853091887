"""What goes into the chat without being a message: the Author's Note, depth prompts and lore."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from promptsize.formats.sillytavern.assembly import lore_positions
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.stored.group import SWAP
from promptsize.formats.sillytavern.stored.preset import ROLES

if TYPE_CHECKING:
    from promptsize.formats.sillytavern.assembly.world_info import WorldInfo

AFTER_PROMPT, IN_CHAT, BEFORE_PROMPT = range(3)
_PERSONA_ABOVE_NOTE, _PERSONA_BELOW_NOTE, _PERSONA_AT_DEPTH = 2, 3, 4
_NOTE = {"prompt": "", "interval": 1, "position": IN_CHAT, "depth": 4, "role": 0}


class Injection(NamedTuple):
    source: str
    text: str
    depth: int
    role: str
    order: int = 100
    from_preset: bool = False


def note_is_due(scene: Scene) -> bool:
    interval: int = _note_option(scene, "interval")
    said = sum(turn.role == "user" for turn in scene.chat.turns)
    return interval == 1 or (interval > 0 and said > 0 and said % interval == 0)


def note_at(position: int, scene: Scene, lore: "WorldInfo") -> Injection | None:
    """Returns the Author's Note with all that is attached to it, if it is sent at this position."""
    if not (note_is_due(scene) and _note_option(scene, "position") == position):
        return None
    above, below = lore.text_at(lore_positions.ABOVE_NOTE), lore.text_at(lore_positions.BELOW_NOTE)
    text = f"{above}\n{_note(scene)}\n{below}".removeprefix("\n").removesuffix("\n")
    if persona := scene.settings.persona_description:
        if scene.setup.persona_position == _PERSONA_ABOVE_NOTE:
            text = f"{persona}\n{text}"
        elif scene.setup.persona_position == _PERSONA_BELOW_NOTE:
            text = f"{text}\n{persona}"
    depth, role = _note_option(scene, "depth"), role_of(_note_option(scene, "role"))
    return Injection("Author's Note", text, depth, role) if text else None


def injections(scene: Scene, lore: "WorldInfo", story: str = "") -> Iterator[Injection]:
    """Yields them in the order in which those at one place are joined."""
    if note := note_at(IN_CHAT, scene, lore):
        yield note
    yield from _depth_prompts(scene)
    yield from _persona(scene)
    yield Injection("story string", story, scene.setup.story_depth, role_of(scene.setup.story_role))
    places = defaultdict(list)
    for entry, content, _ in lore.at(lore_positions.AT_DEPTH):
        places[entry.depth, role_of(entry.role)].append(content)
    for (depth, role), contents in places.items():
        yield Injection("lore", "\n".join(contents), depth, role)


def searched_for_keys(scene: Scene) -> list[str]:
    texts = []
    if scene.setup.note_is_scanned:
        texts.append(_note(scene) if note_is_due(scene) else "")
        texts += (each.text for each in _depth_prompts(scene))
    texts += (each.text for each in _persona(scene))
    return [scene.macros.expand(text) for text in texts]


def role_of(number: int) -> str:
    return dict(enumerate(ROLES)).get(number, "system")


def _note_option(scene: Scene, name: str) -> Any:
    key = f"note_{name}"
    return scene.metadata.get(key, scene.setup.note.get(key, _NOTE[name]))


def _note(scene: Scene) -> str:
    text: str = _note_option(scene, "prompt")
    own = scene.character_note
    if not own.is_used:
        return text
    joined = {1: f"{own.prompt}\n{text}", 2: f"{text}\n{own.prompt}"}
    return joined.get(own.position, own.prompt)


def _depth_prompts(scene: Scene) -> Iterator[Injection]:
    cards = [scene.card]
    if scene.group and scene.group.mode != SWAP:
        cards = [card for card, muted in scene.group.members if card is scene.card or not muted]
    for card in cards:
        if card is scene.card:
            text = scene.macros.field("depth_prompt")
        else:
            texts = card.texts
            text = scene.macros.as_field(texts.get("depth_prompt", "").strip(), texts.get("name"))
        role = card.role if card.role in ROLES else "system"
        yield Injection("depth prompt", text, card.depth, role)


def _persona(scene: Scene) -> Iterator[Injection]:
    setup, text = scene.setup, scene.settings.persona_description
    if setup.persona_position == _PERSONA_AT_DEPTH:
        yield Injection("persona", text, setup.persona_depth, role_of(setup.persona_role))
