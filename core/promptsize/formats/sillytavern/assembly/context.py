"""How a card shares the context window before any chat, for the rules and the editor."""

from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location
from promptsize.formats.sillytavern.assembly import world_info
from promptsize.formats.sillytavern.assembly.assembling import assemble
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.library import linked_book
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.model.front_end import ContextBreakdown, LoreBudget, LoreEntry
from promptsize.model.measuring.prompt import MeasuredPrompt


def context_breakdown(scene: Scene, prompt: MeasuredPrompt) -> ContextBreakdown:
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


def lore_budget(scene: Scene, prompt: MeasuredPrompt) -> LoreBudget:
    has_window = bool(prompt.settings.max_context)
    cap, count = scene.settings.world_info_budget_cap, scene.counter.count
    lore = world_info.always_on(scene, None if has_window else cap)
    wanted = [each for each in lore.considered if each.dropped in ("", world_info.OVER_BUDGET)]
    largest = max(wanted, key=lambda each: count(each.content), default=None)
    entries = (each.entry for each in wanted if each.dropped)
    dropped = [LoreEntry(entry.title, _place(entry, prompt, scene)) for entry in entries]
    return LoreBudget(
        count("".join(f"{each.content}\n" for each in wanted)),
        count("".join(f"{each.content}\n" for each in lore.active)),
        lore.budget,
        "world_info_budget_cap" if lore.budget == cap else "world_info_budget",
        largest.entry.title if largest else "",
        scene.counter.tokenizer.count(largest.content) if largest else 0,
        dropped,
        Ranges(each.location[1:] for each in dropped),
        outranked=len(lore.considered) - len(wanted),
        exempt=sum(each.entry.ignore_budget for each in lore.active),
        assumed=not (has_window or cap),
    )


def _place(entry: Entry, prompt: MeasuredPrompt, scene: Scene) -> Location:
    """Finds where a finding about an entry stands in the prompt's own file."""
    if entry.node.source is prompt.source:
        return (entry.text or entry.node).member
    link = linked_book(scene.card)
    return link.member if link else prompt.source.at(0)
