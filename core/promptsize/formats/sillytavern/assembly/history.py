"""The chat with what is injected into it, and the example blocks. Both APIs start from these."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.stored.card import EXAMPLE_START
from promptsize.formats.sillytavern.stored.preset import ROLES
from promptsize.formats.sillytavern.stored.saved_chat import Turn

CHAT_MESSAGE = "chat message"
_NOTE_TOP, _NOTE_BOTTOM, _AT_DEPTH, _BEFORE_EXAMPLES, _AFTER_EXAMPLES = range(2, 7)


class Injection(NamedTuple):
    source: str
    text: str
    depth: int
    role: str
    order: int = 100


class Item(NamedTuple):
    block: str
    """What the trace calls it."""
    turn: Turn
    injected: bool = False


def injections(scene: Scene, lore: WorldInfo) -> Iterator[Injection]:
    metadata, card = scene.metadata, scene.card
    note = scene.macros.expand(metadata.get("note_prompt", ""))
    note = "\n".join([lore.text_at(_NOTE_TOP), note, lore.text_at(_NOTE_BOTTOM)])
    depth, role = metadata.get("note_depth", 4), _role(metadata.get("note_role", 0))
    yield Injection("Author's Note", note, depth, role)
    role = card.role if card.role in ROLES else "system"
    yield Injection("depth prompt", scene.macros.field("depth_prompt"), card.depth, role)
    places = defaultdict(list)
    for entry, content, _ in lore.at(_AT_DEPTH):
        places[entry.depth, _role(entry.role)].append(content)
    for (depth, role), contents in places.items():
        yield Injection("lore", "\n".join(contents), depth, role)


def with_injections(turns: Sequence[Turn], injected: Iterable[Injection]) -> list[Item]:
    """Returns the chat with its injections, oldest first.

    Injections that share a depth, role and order become one message.
    """
    merged = defaultdict(list)
    for each in injected:
        if each.text.strip():
            merged[max(0, each.depth), each.order, each.role].append(each)
    # An injection at depth 1 stands before the newest message and after the one before that.
    placed = [
        ((at - len(turns), 1, 0, 0), Item(CHAT_MESSAGE, turn)) for at, turn in enumerate(turns)
    ]
    for (depth, order, role), group in merged.items():
        sources = " + ".join(dict.fromkeys(each.source for each in group))
        turn = Turn("", role, "\n".join(each.text.strip() for each in group))
        place = -depth, 0, order, -ROLES.index(role)
        placed.append((place, Item(f"{sources} at depth {depth}", turn, injected=True)))
    return [item for _, item in sorted(placed, key=lambda each: each[0])]


def example_blocks(scene: Scene, lore: WorldInfo) -> list[str]:
    if scene.settings.strip_examples:
        return []
    texts = [
        *(each.content for each in lore.at(_BEFORE_EXAMPLES)),
        scene.macros.field("mes_example"),
        *(each.content for each in lore.at(_AFTER_EXAMPLES)),
    ]
    return [
        block.strip().replace("\r", "")
        for text in texts
        if text not in ("", "<START>")
        for block in EXAMPLE_START.split(text.removeprefix("<START>"))
    ]


def _role(number: int) -> str:
    return dict(enumerate(ROLES)).get(number, "system")
