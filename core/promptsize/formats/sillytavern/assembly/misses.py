"""Why a lore entry wasn't sent, though one of its keys occurs in the chat."""

from collections.abc import Iterator
from typing import NamedTuple

from promptsize.formats.sillytavern.assembly import injections, lore_positions
from promptsize.formats.sillytavern.assembly.assembling import as_placed
from promptsize.formats.sillytavern.assembly.keys import Haystack
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.triggers import ALL, ANY, NONE, NOT_ALL, Triggers
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo, filtered_out
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.formats.sillytavern.stored.saved_chat import Turn
from promptsize.model.wording import counted

_BESIDE_CHARACTER = lore_positions.BEFORE_CHARACTER, lore_positions.AFTER_CHARACTER
_BESIDE_EXAMPLES = lore_positions.BEFORE_EXAMPLES, lore_positions.AFTER_EXAMPLES
_BESIDE_NOTE = lore_positions.ABOVE_NOTE, lore_positions.BELOW_NOTE
_SECONDARY_KEYS = {
    ANY: "none of its secondary keys occurs",
    NOT_ALL: "all of its secondary keys occur, and one must not",
    NONE: "one of its secondary keys occurs, and none may",
    ALL: "not all of its secondary keys occur",
}
_UNPLACED = {
    **dict.fromkeys(_BESIDE_CHARACTER, "the story string or the preset leaves its place out"),
    **dict.fromkeys(_BESIDE_NOTE, "the Author's Note that it goes with is left out"),
    lore_positions.AT_DEPTH: "the chat is cut before its depth",
    **dict.fromkeys(_BESIDE_EXAMPLES, "the example that it makes is left out"),
    lore_positions.IN_OUTLET: "no {{outlet}} that is sent names it",
}
_LOOSELY = {"match_case": False, "whole_words": False}


class Miss(NamedTuple):
    entry: Entry
    reason: str


def misses(scene: Scene, lore: WorldInfo, triggers: Triggers, assembly: Assembly) -> Iterator[Miss]:
    """Yields each entry that was called for and not sent, then those that weren't called for."""
    placed = {id(entry): content for entry, content, _ in as_placed(scene, lore).considered}
    sent = assembly.prompt or "\n".join(each.content for each in assembly.messages or ())
    for entry, content, dropped in lore.considered:
        if dropped:
            yield Miss(entry, dropped)
        elif entry.position in _BESIDE_NOTE and not injections.note_is_due(scene):
            yield Miss(entry, "it goes with the Author's Note, which isn't due")
        elif content and not placed[id(entry)]:
            yield Miss(entry, "a regex script removes all of its text")
        elif _is_absent(placed[id(entry)], sent):
            cause = _UNPLACED.get(entry.position, "SillyTavern knows no such position")
            if assembly.error:
                cause = "the fixed prompts don't fit"
            yield Miss(entry, f"it fired, but {cause}")
    considered = {id(each.entry) for each in lore.considered}
    search = _Search(scene, triggers, lore)
    for entry in scene.entries:
        if id(entry) not in considered and (reason := search.reason(entry)):
            yield Miss(entry, reason)


def _is_absent(content: str, sent: str) -> bool:
    """Tells whether none of its lines is sent. On the way, a line may lose a speaker's name."""
    lines = [line.split(":", 1)[-1].strip() for line in content.splitlines() if "{{" not in line]
    return any(lines) and not any(line in sent for line in lines if line)


class _Search:
    def __init__(self, scene: Scene, triggers: Triggers, lore: WorldInfo) -> None:
        self._scene = scene
        self._triggers = triggers
        self._overflowed = lore.overflowed
        self._visible = [(t, Haystack(triggers.searched_text(t))) for t in reversed(scene.turns)]
        self._written = [(t, Haystack(triggers.searched_text(t))) for t in scene.chat.turns[::-1]]
        self._whole = Haystack("\n".join(each.text for _, each in self._visible + self._written))
        # A long chat has few distinct words, and most keys are in none of them.
        self._words = " ".join(set(self._whole.lower.split()))

    def reason(self, entry: Entry) -> str:
        scene, triggers = self._scene, self._triggers
        keys = [key for key in map(triggers.expanded, entry.keys) if self._occurs(key)]
        if not (keys or entry.always_on):
            return ""
        if not entry.usable:
            return "it is disabled"
        if barred := filtered_out(entry, scene) or scene.timers.holds_back(entry):
            return barred
        triggers.searches_lore = not entry.exclude_recursion
        if not (entry.always_on or triggers.finds_key(entry)):
            return self._why_unfound(entry, keys)
        if not (entry.always_on or triggers.accepts_secondary_keys(entry)):
            return _SECONDARY_KEYS.get(entry.selective_logic, "its secondary keys rule it out")
        if self._overflowed:
            return "the lore budget was full before its turn"
        if entry.delay_until_recursion:
            return "it waits for a recursive pass, and none reached it"
        return "the scan ended before its turn"

    def _why_unfound(self, entry: Entry, keys: list[str]) -> str:
        depth, strictly = self._triggers.depth_of(entry), self._triggers.strictness(entry)
        near = self._near_miss(keys, self._visible[: max(0, depth)], strictly)
        if found := self._newest(keys, self._visible, strictly):
            key, back, _ = found
            too_old = (
                f'"{key}" is too old for the scan: it is {counted(back, "message")} back, '
                f"and the scan depth is {depth:,}"
            )
            near = near.replace(f'"{key}"', "it")
            return f"{too_old}. Since then {near}" if near else too_old
        if not near and (found := self._newest(keys, self._written, strictly)):
            key, _, turn = found
            if turn.hidden:
                return f'"{key}" is only in a hidden message'
            return f'"{key}" is removed by a regex script or a macro'
        near = near or self._near_miss(keys, self._visible + self._written, strictly)
        return near or f'"{keys[0]}" matches only across messages'

    def _near_miss(
        self, keys: list[str], among: list[tuple[Turn, Haystack]], strictly: dict[str, bool]
    ) -> str:
        if found := self._newest(keys, among, {**strictly, "whole_words": False}):
            return f'"{found[0]}" is only part of a word'
        if found := self._newest(keys, among, _LOOSELY):
            return f'"{found[0]}" occurs only in another case'
        return ""

    def _occurs(self, key: str) -> bool:
        if not key.startswith("/") and not all(w in self._words for w in key.lower().split()):
            return False
        return bool(key and self._triggers.matcher.matches(key, self._whole, **_LOOSELY))

    def _newest(
        self, keys: list[str], among: list[tuple[Turn, Haystack]], strictness: dict[str, bool]
    ) -> tuple[str, int, Turn] | None:
        """Finds the newest message with a key. Returns the key, how far back that is, and it."""
        for back, (turn, text) in enumerate(among, 1):
            for key in keys:
                if self._triggers.matcher.matches(key, text, **strictness):
                    return key, back, turn
        return None
