"""A card's examples, as blocks and as turns."""

from typing import NamedTuple

from promptsize.formats.sillytavern.assembly import lore_positions
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.stored.card import EXAMPLE_START


class ExampleTurn(NamedTuple):
    is_user: bool
    name: str
    text: str


def example_blocks(scene: Scene, lore: WorldInfo | None = None) -> list[str]:
    macros = scene.macros
    before = lore.at(lore_positions.BEFORE_EXAMPLES)[::-1] if lore else []
    after = lore.at(lore_positions.AFTER_EXAMPLES) if lore else []
    texts = [
        *(macros.as_field(each.content) for each in before),
        macros.field("mes_example"),
        *(macros.as_field(each.content) for each in after),
    ]
    return [
        block.strip()
        for text in texts
        if text not in ("", "<START>")
        for block in EXAMPLE_START.split(text.removeprefix("<START>"))
    ]


def example_turns(scene: Scene, block: str) -> list[ExampleTurn]:
    """Splits a block where the side that speaks changes. Narration before the first joins it."""
    user, character = scene.macros.user, scene.macros.char
    members = tuple(f"{name}:" for name in scene.member_names)
    turns: list[tuple[bool, str, list[str]]] = []
    lines: list[str] = []
    # Once another member has spoken, SillyTavern gives that name to the speaker's turns too.
    name = character
    for line in block.split("\n"):
        is_user = line.startswith(f"{user}:")
        is_speaker = line.startswith(f"{character}:")
        if is_user or is_speaker or line.startswith(members):
            if not (is_user or is_speaker):
                name = line.partition(":")[0]
            if turns and turns[-1][0] == is_user:
                turns.pop()
            elif turns:
                lines = []
            turns.append((is_user, user if is_user else name, lines))
        lines.append(line)
    return [
        ExampleTurn(is_user, name, "\n".join(lines).replace(f"{name}:", "", 1).strip())
        for is_user, name, lines in turns
    ]
