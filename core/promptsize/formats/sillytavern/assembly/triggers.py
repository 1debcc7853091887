"""Which lore entries a chat calls for, before any budget."""

from collections import defaultdict
from collections.abc import Sequence

from promptsize.formats.sillytavern.assembly.keys import Haystack, KeyMatcher
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.stored.lore import Entry

# Lets a pattern anchor itself to the start of a message.
_MESSAGE_START = "\x01"
_ANY, _NOT_ALL, _NONE, _ALL = range(4)


class Triggers:
    def __init__(self, scene: Scene) -> None:
        self.slow_keys: dict[tuple[int, str], tuple[Entry, str]] = {}
        """The patterns that were given up on, in the order met, each with its entry."""
        self.depth = scene.settings.world_info_depth
        self._scene = scene
        self._matcher = KeyMatcher()
        self._recalled: list[str] = []
        self._haystacks: dict[tuple[int, tuple[str, ...]], Haystack] = {}
        self._expanded: dict[str, str] = {}
        self._entry_ids_by_key: dict[str, list[int]] | None = None

    def recall(self, text: str) -> None:
        """Adds active lore to what is searched."""
        self._recalled.append(text)
        self._haystacks.clear()

    def touched_by(self, text: str, entries: Sequence[Entry]) -> list[Entry]:
        """Finds the entries that newly recalled text could affect. A pattern may match anything."""
        if self._entry_ids_by_key is None:
            self._entry_ids_by_key = defaultdict(list)
            for entry in entries:
                for key in filter(None, map(self._key, (*entry.keys, *entry.secondary_keys))):
                    self._entry_ids_by_key["" if key.startswith("/") else key.lower()].append(
                        id(entry)
                    )
        found = filter(text.lower().__contains__, self._entry_ids_by_key)
        touched = {entry_id for key in found for entry_id in self._entry_ids_by_key[key]}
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
        logic = entry.selective_logic
        found = self._matches(entry, entry.secondary_keys, if_slow=logic in (_ANY, _ALL))
        return {
            _ANY: any(found),
            _NOT_ALL: not all(found),
            _NONE: not any(found),
            _ALL: all(found),
        }.get(logic, False)

    def score(self, entry: Entry) -> int:
        """Returns how many of the entry's keys count towards winning an inclusion group."""
        secondary = self._matches(entry, entry.secondary_keys)
        logic = entry.selective_logic
        score = sum(self._matches(entry, entry.keys))
        if logic == _ANY or (logic == _ALL and all(secondary)):
            score += sum(secondary)
        return score

    def _matches(self, entry: Entry, keys: Sequence[str], *, if_slow: bool = True) -> list[bool]:
        """Tells for each key whether it occurs.

        A pattern that takes too long gets `if_slow`: the answer that activates the entry, which is
        the costlier outcome.
        """
        settings, scan = self._scene.settings, self._haystack(entry)
        case = _own_or_usual(entry.case_sensitive, settings.world_info_case_sensitive)
        whole = _own_or_usual(entry.match_whole_words, settings.world_info_match_whole_words)
        answers = []
        for key in map(self._key, keys):
            found = bool(key and scan.text) and self._matcher.matches(
                key, scan, match_case=case, whole_words=whole
            )
            if found is None:
                self.slow_keys[id(entry), key] = entry, key
            answers.append(if_slow if found is None else found)
        return answers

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
            texts = [
                (f"{turn.name}: {turn.text}" if named else turn.text).strip() for turn in recent
            ]
            texts += (
                scene.card.creator_notes if name == "creator_notes" else scene.macros.field(name)
                for name in fields
            )
            text = "\n".join(_MESSAGE_START + text for text in [*texts, *self._recalled] if text)
            self._haystacks[depth, fields] = Haystack(text if depth > 0 else "")
        return self._haystacks[depth, fields]


def _own_or_usual(own: bool | None, usual: bool) -> bool:
    return usual if own is None else own
