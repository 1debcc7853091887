"""Places the active lore, and hands a scene to the API that builds its prompt."""

from collections import defaultdict

from promptsize.formats.sillytavern.assembly import (
    chat_completion,
    lore_positions,
    text_completion,
)
from promptsize.formats.sillytavern.assembly.lore import Lore
from promptsize.formats.sillytavern.assembly.replacing import LORE
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo


def assemble(scene: Scene, lore: WorldInfo) -> Assembly:
    lore = as_placed(scene, lore)
    outlets = defaultdict(list)
    for entry, content, _ in reversed(lore.at(lore_positions.IN_OUTLET)):
        outlets[entry.outlet_name].append(content)
    scene.macros.outlets = {name: "\n".join(contents) for name, contents in outlets.items()}
    if scene.settings.api == "chat":
        return chat_completion.assemble(scene, lore)
    return text_completion.assemble(scene, lore)


def as_placed(scene: Scene, lore: WorldInfo) -> WorldInfo:
    """Returns the active lore after regex scripts, which run once its budget is spent."""
    placed = []
    for entry, content, _ in lore.active:
        depth = entry.depth if entry.position == lore_positions.AT_DEPTH else None
        placed.append(Lore(entry, scene.replacer.apply(content, LORE, depth)))
    return lore._replace(considered=placed)
