"""Which lore entries a chat calls for, before any budget."""

from collections import defaultdict
from collections.abc import Sequence

from promptsize.formats.sillytavern.assembly.injections import searched_for_keys
from promptsize.formats.sillytavern.assembly.keys import Haystack, KeyMatcher
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.formats.sillytavern.stored.saved_chat import Turn

# Lets a pattern anchor itself to the start of a message.
_MESSAGE_START = "\x01"
ANY, NOT_ALL, NONE, ALL = range(4)
"""How many of an entry's secondary keys must occur."""


class Triggers:
    def __init__(self, scene: Scene) -> None:
        self.slow_keys: dict[tuple[int, str], tuple[Entry, str]] = {}
        """The patterns that were given up on, in the order met, each with its entry."""
        self.depth = scene.settings.world_info_depth
        self.searches_lore = True
        """False where only the chat counts, as in a pass that looks further back."""
        self._scene = scene
        self._injected = searched_for_keys(scene)
        self.matcher = KeyMatcher()
        self._recalled: list[str] = []
        self._haystacks: dict[tuple[int, tuple[str, ...], bool], Haystack] = {}
        self._expanded: dict[str, str] = {}
        self._entry_ids_by_key: dict[str, list[int]] | None = None

    def recall(self, text: str) -> None:
        """Adds active lore to what is searched."""
        self._recalled.append(text)
        self._haystacks.clear()

    def touched_by(self, text: str, entries: Sequence[Entry]) -> set[int]:
        """Returns the identities of the entries that newly recalled text could affect."""
        if self._entry_ids_by_key is None:
            self._entry_ids_by_key = defaultdict(list)
            for entry in entries:
                for key in filter(None, map(self.expanded, (*entry.keys, *entry.secondary_keys))):
                    # A pattern may match anything, as the empty text does.
                    plain = "" if key.startswith("/") else key.lower()
                    self._entry_ids_by_key[plain].append(id(entry))
        found = filter(text.lower().__contains__, self._entry_ids_by_key)
        return {entry_id for key in found for entry_id in self._entry_ids_by_key[key]}

    def calls_for(self, entry: Entry) -> bool:
        if self._scene.timers.holds_back(entry):
            return False
        if entry.always_on or self._scene.timers.is_sticky(entry):
            return True
        return self.finds_key(entry) and self.accepts_secondary_keys(entry)

    def finds_key(self, entry: Entry) -> bool:
        return any(self._matches(entry, entry.keys))

    def accepts_secondary_keys(self, entry: Entry) -> bool:
        if not (entry.selective and entry.secondary_keys):
            return True
        logic = entry.selective_logic
        found = self._matches(entry, entry.secondary_keys, if_slow=logic in (ANY, ALL))
        return {
            ANY: any(found),
            NOT_ALL: not all(found),
            NONE: not any(found),
            ALL: all(found),
        }.get(logic, False)

    def score(self, entry: Entry) -> int:
        """Returns how many of the entry's keys count towards winning an inclusion group."""
        secondary = self._matches(entry, entry.secondary_keys)
        logic = entry.selective_logic
        score = sum(self._matches(entry, entry.keys))
        if logic == ANY or (logic == ALL and all(secondary)):
            score += sum(secondary)
        return score

    def depth_of(self, entry: Entry) -> int:
        return self.depth if entry.scan_depth is None else entry.scan_depth

    def strictness(self, entry: Entry) -> dict[str, bool]:
        """Returns how its keys must match, as arguments for `KeyMatcher.matches`."""
        settings = self._scene.settings
        return {
            "match_case": _own_or_usual(entry.case_sensitive, settings.world_info_case_sensitive),
            "whole_words": _own_or_usual(
                entry.match_whole_words, settings.world_info_match_whole_words
            ),
        }

    def searched_text(self, turn: Turn) -> str:
        named = self._scene.settings.world_info_include_names
        return _MESSAGE_START + (f"{turn.name}: {turn.text}" if named else turn.text).strip()

    def _matches(self, entry: Entry, keys: Sequence[str], *, if_slow: bool = True) -> list[bool]:
        """Tells for each key whether it occurs.

        A pattern that takes too long gets `if_slow`: the answer that activates the entry, which is
        the costlier outcome.
        """
        scan, strictness = self._haystack(entry), self.strictness(entry)
        answers = []
        for key in map(self.expanded, keys):
            found = bool(key and scan.text) and self.matcher.matches(key, scan, **strictness)
            if found is None:
                self.slow_keys[id(entry), key] = entry, key
            answers.append(if_slow if found is None else found)
        return answers

    def expanded(self, written: str) -> str:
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
        depth = self.depth_of(entry)
        fields = tuple(name for name, wanted in flags.items() if wanted)
        key = depth, fields, self.searches_lore
        if key not in self._haystacks:
            recalled = self._recalled if self.searches_lore else []
            others = [*map(scene.macros.field, fields), *self._injected, *recalled]
            texts = [*map(self.searched_text, scene.turns[: -depth - 1 : -1])]
            texts += (_MESSAGE_START + text for text in others if text)
            self._haystacks[key] = Haystack("\n".join(texts) if depth > 0 else "")
        return self._haystacks[key]


def _own_or_usual(own: bool | None, usual: bool) -> bool:
    return usual if own is None else own
