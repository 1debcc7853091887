"""Of the entries in one inclusion group, only one is sent. A draw takes its costliest outcome."""

from collections import defaultdict
from collections.abc import Sequence

from promptsize.formats.sillytavern.assembly.lore import Lore
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.triggers import Triggers
from promptsize.formats.sillytavern.stored.lore import Entry


class InclusionGroups:
    def __init__(self, scene: Scene, triggers: Triggers | None) -> None:
        self._scene = scene
        self._triggers = triggers
        self._taken: set[str] = set()

    def losers(self, called: Sequence[Lore]) -> dict[int, str]:
        """Says why each entry that its inclusion group keeps out is kept out."""
        timers, groups = self._scene.timers, defaultdict(list)
        for at, lore in enumerate(called):
            for name in _groups(lore.entry):
                groups[name].append(at)
        losers: dict[int, str] = {}
        for name, members in groups.items():
            if winners := [at for at in members if timers.is_sticky(called[at].entry)]:
                # In a group, SillyTavern drops even a sticky entry while its cooldown runs.
                cooling = (at for at in winners if timers.cooldown_end(called[at].entry))
                losers |= dict.fromkeys(cooling, f'it is on cooldown in the group "{name}"')
            elif name not in self._taken:
                winners = self._winner({at: called[at] for at in members if at not in losers})
            for at in members:
                if at not in winners:
                    losers.setdefault(at, f'another entry of the group "{name}" won')
        return losers

    def _winner(self, members: dict[int, Lore]) -> list[int]:
        ranked = sorted(
            self._best_scoring(members), key=lambda at: self._rank(members[at]), reverse=True
        )
        rivals = [members[at].entry for at in ranked]
        if len(rivals) > 1 and not rivals[0].group_override and rivals[1].group_weight > 0:
            self._scene.drawn[rivals[0].title] = None
        return ranked[:1]

    def _best_scoring(self, rivals: dict[int, Lore]) -> list[int]:
        if not self._triggers:
            return list(rivals)
        usual = self._scene.settings.world_info_use_group_scoring
        scores = {at: self._triggers.score(lore.entry) for at, lore in rivals.items()}
        best = max(scores.values(), default=0)
        return [
            at
            for at, (entry, _, _) in rivals.items()
            if scores[at] == best
            or not (usual if entry.use_group_scoring is None else entry.use_group_scoring)
        ]

    def _rank(self, lore: Lore) -> tuple[int, float]:
        entry = lore.entry
        if entry.group_override:
            return 2, entry.order
        tokens = 0 if _has_no_chance(entry) else self._scene.counter.count(lore.content)
        return (1 if entry.group_weight > 0 else 0), tokens

    def admit(self, admitted: Sequence[Lore]) -> None:
        # SillyTavern compares the whole field, so the winner of several groups holds none.
        self._taken.update(lore.entry.group for lore in admitted)

    def is_closed_to(self, entry: Entry) -> bool:
        """Tells whether one of its groups has a winner, so that no later pass can let it in."""
        return not self._taken.isdisjoint(_groups(entry))


def _has_no_chance(entry: Entry) -> bool:
    return entry.use_probability and entry.probability <= 0


def _groups(entry: Entry) -> list[str]:
    return [name for written in entry.group.split(",") if (name := written.strip())]
