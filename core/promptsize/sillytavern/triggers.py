"""Which lore entries a chat calls for, before any budget."""

from collections import defaultdict
from collections.abc import Sequence

from promptsize.cards.lore import Entry
from promptsize.sillytavern.keys import Haystack, KeyMatcher
from promptsize.sillytavern.scene import Scene

# Lets a pattern anchor itself to the start of a message.
_MARK = "\x01"


class Triggers:
    def __init__(self, scene: Scene) -> None:
        self.matcher = KeyMatcher()
        self.depth = scene.settings.world_info_depth
        self._scene = scene
        self._recalled: list[str] = []
        self._haystacks: dict[tuple[int, tuple[str, ...]], Haystack] = {}
        self._expanded: dict[str, str] = {}
        self._holders: dict[str, list[int]] | None = None

    def recall(self, text: str) -> None:
        """Adds active lore to what is searched."""
        self._recalled.append(text)
        self._haystacks.clear()

    def touched_by(self, text: str, entries: Sequence[Entry]) -> list[Entry]:
        """Those whose outcome newly recalled text could change. A pattern may match anything."""
        if self._holders is None:
            self._holders = defaultdict(list)
            for entry in entries:
                for key in filter(None, map(self._key, (*entry.keys, *entry.secondary_keys))):
                    self._holders["" if key.startswith("/") else key.lower()].append(id(entry))
        found = filter(text.lower().__contains__, self._holders)
        touched = {holder for key in found for holder in self._holders[key]}
        return [entry for entry in entries if id(entry) in touched]

    def calls_for(self, entry: Entry) -> bool:
        if len(self._scene.turns) < entry.delay:
            return False
        if entry.always_on:
            return True
        if not any(self._matches(entry, entry.keys)):
            return False
        if not (entry.selective and entry.secondary_keys):
            return True
        found = self._matches(entry, entry.secondary_keys)
        outcomes = any(found), not all(found), not any(found), all(found)
        return dict(enumerate(outcomes)).get(entry.selective_logic, False)

    def score(self, entry: Entry) -> int:
        """How many of its keys count towards winning an inclusion group."""
        secondary = self._matches(entry, entry.secondary_keys)
        counts = entry.selective_logic == 0 or (entry.selective_logic == 3 and all(secondary))
        return sum(self._matches(entry, entry.keys)) + counts * sum(secondary)

    def _matches(self, entry: Entry, keys: Sequence[str]) -> list[bool]:
        settings, scan = self._scene.settings, self._haystack(entry)
        case = _either(entry.case_sensitive, settings.world_info_case_sensitive)
        whole = _either(entry.match_whole_words, settings.world_info_match_whole_words)
        return [
            bool(key and scan.text)
            and self.matcher.matches(key, scan, match_case=case, whole_words=whole)
            for key in map(self._key, keys)
        ]

    def _key(self, written: str) -> str:
        if written not in self._expanded:
            self._expanded[written] = self._scene.macros.expand(written).strip()
        return self._expanded[written]

    def _haystack(self, entry: Entry) -> Haystack:
        scene = self._scene
        flags = {
            "persona": entry.match_persona_description,
            "description": entry.match_character_description,
            "personality": entry.match_character_personality,
            "depth_prompt": entry.match_character_depth_prompt,
            "scenario": entry.match_scenario,
            "creator_notes": entry.match_creator_notes,
        }
        depth = self.depth if entry.scan_depth is None else entry.scan_depth
        fields = tuple(name for name, wanted in flags.items() if wanted)
        if (depth, fields) not in self._haystacks:
            named = scene.settings.world_info_include_names
            recent = scene.turns[: -depth - 1 : -1]
            texts = [(f"{turn.name}: " * named + turn.text).strip() for turn in recent]
            texts += (
                scene.card.creator_notes if name == "creator_notes" else scene.macros.field(name)
                for name in fields
            )
            text = "\n".join(_MARK + text for text in [*texts, *self._recalled] if text)
            self._haystacks[depth, fields] = Haystack(text if depth > 0 else "")
        return self._haystacks[depth, fields]


def _either(own: bool | None, usual: bool) -> bool:
    return usual if own is None else own
