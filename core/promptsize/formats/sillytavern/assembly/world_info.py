"""Activates lore within its own budget. Whatever is left to chance takes its costliest outcome."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from promptsize.formats.sillytavern.assembly.inclusion_groups import InclusionGroups
from promptsize.formats.sillytavern.assembly.lore import Lore
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.triggers import Triggers
from promptsize.formats.sillytavern.stored.lore import Entry

OVER_BUDGET = "past the lore budget"
_NO_ROOM = "no room beside the others"


class WorldInfo(NamedTuple):
    budget: int
    considered: Sequence[Lore]
    """Every entry that was called for, in the order of activation."""
    slow_keys: Sequence[tuple[Entry, str]] = ()

    @property
    def active(self) -> list[Lore]:
        return [lore for lore in self.considered if not lore.dropped]

    @property
    def overflowed(self) -> bool:
        return any(lore.dropped == OVER_BUDGET for lore in self.considered)

    def at(self, position: int) -> list[Lore]:
        """Returns the active lore at a position. The highest priority comes last."""
        placed = (lore for lore in self.active if lore.entry.position == position and lore.content)
        return sorted(placed, key=lambda lore: -lore.entry.order)[::-1]

    def text_at(self, position: int) -> str:
        return "\n".join(lore.content for lore in self.at(position))


def always_on(scene: Scene, budget: int | None = None) -> WorldInfo:
    """Activates only the always-on entries, which is the least lore that a chat can have."""
    activation = _Activation(scene, budget or scene.lore_budget)
    activation.run_pass([entry for entry in _by_priority(scene) if entry.always_on])
    return activation.result()


def fullest(scene: Scene) -> WorldInfo:
    """Activates each entry that there is room for, by priority, as if a chat had triggered it."""
    activation = _Activation(scene, scene.lore_budget)
    entries = [entry for entry in _by_priority(scene) if entry.always_on or entry.keys]
    activation.run_pass(entries, filling=True)
    return activation.result()


def scan(scene: Scene, triggers: Triggers) -> WorldInfo:
    settings, is_sticky = scene.settings, scene.timers.is_sticky
    activation = _Activation(scene, scene.lore_budget, triggers)
    waiting = _by_priority(scene)
    levels = sorted({entry.delay_until_recursion for entry in scene.entries} - {0}) or [0]
    deepest = min(len(scene.turns), settings.world_info_min_activations_depth_max or 1 << 30)
    passes, recursing, text, last_state = 0, False, "", None
    while True:
        level = levels[0] if recursing else 0
        state = recursing, level, triggers.depth
        candidates = waiting
        if state == last_state:
            # Only new lore can call for an entry now, but a group's loser gets another try.
            again = triggers.touched_by(text, waiting) | activation.verdicts.keys()
            candidates = [entry for entry in waiting if id(entry) in again]
        last_state = state
        excluding = recursing and settings.world_info_recursive
        called = [
            entry
            for entry in candidates
            if (is_sticky(entry) or _takes_part(entry, level, excluding))
            and triggers.calls_for(entry)
        ]
        called.sort(key=lambda entry: not is_sticky(entry))
        recalled = [
            lore for lore in activation.run_pass(called) if not lore.entry.prevent_recursion
        ]
        waiting = [entry for entry in waiting if id(entry) not in activation.settled]
        passes += 1
        if activation.overflowed or passes == settings.world_info_max_recursion_steps:
            break
        too_few = activation.admitted < settings.world_info_min_activations
        looked_back, triggers.searches_lore = not triggers.searches_lore, True
        if settings.world_info_recursive and (recalled or (looked_back and activation.earlier)):
            recursing = True
        elif too_few and triggers.depth <= deepest:
            triggers.depth += 1
            recursing = triggers.searches_lore = False
        elif len(levels) > 1:
            del levels[0]
            recursing = True
        else:
            break
        if text := "\n".join(lore.content for lore in recalled):
            activation.earlier = f"{text}\n{activation.earlier}"
            triggers.recall(text)
    return activation.result()._replace(slow_keys=[*triggers.slow_keys.values()])


def _takes_part(entry: Entry, level: int, excluding: bool) -> bool:
    return entry.delay_until_recursion <= level and not (excluding and entry.exclude_recursion)


class _Activation:
    def __init__(self, scene: Scene, budget: int, triggers: Triggers | None = None) -> None:
        self.budget = budget
        self.verdicts: dict[int, Lore] = {}
        """The latest on each entry that was called for, by its identity."""
        self.settled: set[int] = set()
        """Those that no later pass considers again."""
        self.earlier = ""
        self.overflowed = False
        self.admitted = 0
        self._scene = scene
        self._groups = InclusionGroups(scene, triggers)

    def result(self) -> WorldInfo:
        return WorldInfo(self.budget, list(self.verdicts.values()))

    def run_pass(self, entries: Sequence[Entry], *, filling: bool = False) -> list[Lore]:
        """Considers the entries that were called for, and returns those that it admits."""
        called = [Lore(entry, self._scene.macros.expand(entry.content)) for entry in entries]
        losers = self._groups.losers(called)
        reasons = dict(losers)
        for at, (entry, _, _) in enumerate(called):
            if at in reasons or not entry.use_probability or self._scene.timers.is_sticky(entry):
                continue
            if entry.probability <= 0:
                reasons[at] = "its probability is 0"
            elif entry.probability < 100:
                self._scene.drawn[entry.title] = None
        if filling:
            rivals = {at: lore for at, lore in enumerate(called) if at not in reasons}
            reasons |= dict.fromkeys(self._surplus(rivals), _NO_ROOM)
        rest = [at for at in range(len(called)) if at not in reasons]
        for at in rest[self._first_misfit([called[at] for at in rest]) :]:
            if not called[at].entry.ignore_budget:
                reasons[at], self.overflowed = OVER_BUDGET, True
        admitted = [lore for at, lore in enumerate(called) if at not in reasons]
        self.admitted += len(admitted)
        self._groups.admit(admitted)
        for at, lore in enumerate(called):
            self.verdicts.pop(id(lore.entry), None)
            self.verdicts[id(lore.entry)] = lore._replace(dropped=reasons.get(at, ""))
            if at not in losers or self._groups.is_closed_to(lore.entry):
                self.settled.add(id(lore.entry))
        return admitted

    def _surplus(self, called: Mapping[int, Lore]) -> Iterator[int]:
        """Finds the keyed entries that would end the pass early, with budget still unused."""
        counter = self._scene.counter
        room = self.budget - counter.overhead
        for at, (entry, content, _) in called.items():
            tokens = counter.tokenizer.count(f"{content}\n")
            if tokens < room or entry.always_on or entry.ignore_budget:
                room -= tokens
            else:
                yield at

    def _first_misfit(self, called: Sequence[Lore]) -> int:
        """Returns the index of the first entry that is past the budget.

        SillyTavern recounts the text after each entry. It only grows, so we can bisect.
        """
        count, lines = self._scene.counter.count, [f"{lore.content}\n" for lore in called]
        room = self.budget - count(self.earlier) if called else 1
        if count("".join(lines)) < room:
            return len(called)
        return bisect_left(range(len(lines)), room, key=lambda at: count("".join(lines[: at + 1])))


def _by_priority(scene: Scene) -> list[Entry]:
    def ordered(entries: Iterable[Entry]) -> list[Entry]:
        fitting = (e for e in entries if e.usable and not filtered_out(e, scene))
        return sorted(fitting, key=lambda entry: -entry.order)

    books = scene.books
    first = ordered(books.chat) + ordered(books.persona)
    own, shared = ordered(books.own), ordered(books.shared)
    match scene.settings.world_info_character_strategy:
        case 0:
            return first + ordered(shared + own)
        case 2:
            return first + shared + own
    return first + own + shared


def filtered_out(entry: Entry, scene: Scene) -> str:
    """Says which of its filters keeps an entry out, if one does."""
    if entry.triggers and scene.trigger not in entry.triggers:
        return "its triggers leave out this kind of generation"
    names = entry.character_filter.get("names")
    if names and isinstance(names, list) and scene.file_names:
        is_listed = any(name in names for name in scene.file_names)
        if is_listed == bool(entry.character_filter.get("isExclude")):
            return "its character filter leaves out this card"
    return ""
