"""The deferrals of one card or lorebook."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from promptsize.base.lazy import cached_property
from promptsize.base.text.edits import Edit
from promptsize.base.text.ranges import Range, Ranges
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.deferrals import destinations
from promptsize.formats.sillytavern.deferrals.destinations import EXAMPLES
from promptsize.formats.sillytavern.deferrals.dialogue import Dialogue
from promptsize.formats.sillytavern.deferrals.lines import Cast
from promptsize.formats.sillytavern.deferrals.named_things import NamedThings
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.model import wording
from promptsize.model.deferrals import Additions, Deferral, DeferralKind, LoreSettings
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.text import MeasuredText

_DEFINITION = ("description", "personality", "scenario")
_LONGEST_NAMES = 80
"""In characters. A title gives the number in place of a longer list."""
_CAP_STEP = 100


class CardDeferrals:
    def __init__(self, scene: Scene, prompt: MeasuredPrompt) -> None:
        self._scene = scene
        self._prompt = prompt
        self._card = scene.card
        self._layout = scene.card.layout
        self._lore = prompt.lore_budget
        self._cast = Cast(scene.macros.char, scene.macros.user)
        fields = (part for part in prompt.body.children if part.kind == "field")
        self._fields = {part.name: part.text for part in fields if part.text}
        definition = (self._fields[name] for name in _DEFINITION if name in self._fields)
        self._dialogues = {text: Dialogue(text.passage.text, self._cast) for text in definition}

    @cached_property
    def found(self) -> list[Deferral]:
        entries = (Deferral("entry", each.title, text) for text, each in self._always_on.items())
        return [*self._dialogue(), *entries, *self._paragraphs()]

    def additions(self, chosen: Sequence[Deferral]) -> Additions:
        card, layout = self._card, self._layout
        edits: list[Edit] = []
        for each in _of_kind("entry", chosen):
            edits += destinations.made_to_wait(self._always_on[each.text], layout)
        contents: defaultdict[str, list[str]] = defaultdict(list)
        for each in _of_kind("paragraph", chosen):
            contents[each.name] += (each.text.passage.text[slice(*cut)] for cut in each.cuts)
        if layout and contents:
            # SillyTavern strips these from a field, and not from an entry.
            joined = {key: "\n".join(texts).replace("\r", "") for key, texts in contents.items()}
            edits += destinations.new_entries(layout, joined)
        dialogue = _of_kind("dialogue", chosen)
        blocks = [self._dialogues[each.text].block(*cut) for each in dialogue for cut in each.cuts]
        if blocks and (examples := self._fields.get(EXAMPLES)):
            passage = examples.passage
            return Additions(edits, {passage: [destinations.after_examples(passage.text, blocks)]})
        if blocks and layout:
            text = destinations.after_examples("", blocks).text
            edits += destinations.new_examples(card, layout, text)
        return Additions(edits)

    def phrase(self, chosen: Sequence[Deferral]) -> str:
        phrases = []
        if dialogue := _of_kind("dialogue", chosen):
            fields = wording.listed([each.name for each in dialogue])
            phrases.append(f"move the example dialogue from {fields} to {EXAMPLES}")
        if entries := _of_kind("entry", chosen):
            keys = "its keys" if len(entries) == 1 else "their keys"
            phrases.append(f"make {_named(entries, 'always-on entries')} wait for {keys}")
            if long := sum(not self._can_be_sent(each) for each in entries):
                which = "it is" if len(entries) == 1 else f"{long} {'is' if long == 1 else 'are'}"
                phrases[-1] += f", though {which} too long for the lore budget even then"
        if paragraphs := list({e.name: e for e in _of_kind("paragraph", chosen)}.values()):
            place = "a lore entry" if len(paragraphs) == 1 else "lore entries"
            phrases.append(f"move the text about {_named(paragraphs, 'named things')} to {place}")
        return ", and ".join(phrases)

    def roomier_lore_budget(self) -> LoreSettings | None:
        if not (lore := self._prompt.lore_overflow):
            return None
        # Lore that reaches the budget is already dropped.
        need, settings, window = lore.tokens + 1, self._scene.settings, self._scene.budget
        values, words = {}, []
        share = math.ceil(100 * need / window) if self._prompt.settings.max_context else 0
        if share > settings.world_info_budget:
            values["world_info_budget"] = share
            words.append(f"{share}% of the context")
        if 0 < settings.world_info_budget_cap < need:
            values["world_info_budget_cap"] = cap = math.ceil(need / _CAP_STEP) * _CAP_STEP
            words.append(f"a cap of {wording.counted(cap, 'token')}")
        return LoreSettings({"sillytavern": values}, " and ".join(words)) if share <= 100 else None

    def _dialogue(self) -> Iterator[Deferral]:
        layout = self._layout
        if layout and destinations.takes_examples(self._card, layout):
            for text, dialogue in self._dialogues.items():
                cuts = [each for each in dialogue.ranges() if _is_plain(text, each)]
                if cuts and not self._scene.settings.strip_examples:
                    yield Deferral("dialogue", text.parsed.name, text, cuts)

    def _paragraphs(self) -> Iterator[Deferral]:
        layout, is_used = self._layout, self._scene.books.has_embedded
        if not (layout and is_used and destinations.takes_entries(layout)):
            return
        texts = [text.passage.text for text in self._prompt.texts()]
        things = NamedThings(self._cast, [text.passage.text for text in self._dialogues], texts)
        for text, dialogue in self._dialogues.items():
            spoken = Ranges(dialogue.ranges())
            by_name: defaultdict[str, list[Range]] = defaultdict(list)
            for name, start, end in things.find(text.passage.text):
                if not spoken.overlaps(start, end) and _is_plain(text, (start, end)):
                    by_name[name].append((start, end))
            found = (Deferral("paragraph", name, text, cuts) for name, cuts in by_name.items())
            yield from filter(self._can_be_sent, found)

    @cached_property
    def _always_on(self) -> dict[MeasuredText, Entry]:
        """The always-on entries that have keys to wait for, and no decorator to overrule them."""
        texts = {text.passage.location.start: text for text in self._prompt.texts()}
        return {
            texts[entry.text.passage().location.start]: entry
            for entry in self._scene.entries
            if entry.node.source is self._prompt.source
            if entry.always_on and "@@activate" not in entry.decorators.split()
            if entry.text and destinations.is_json(entry.node) and any(map(str.strip, entry.keys))
        }

    def _can_be_sent(self, deferral: Deferral) -> bool:
        """Tells whether it would fit the lore budget, if only alone."""
        lore = self._lore
        tokens = deferral.tokens + self._scene.counter.overhead
        return not lore or lore.assumed or tokens < lore.budget


def _is_plain(text: MeasuredText, cut: Range) -> bool:
    """Tells whether a stretch starts and ends outside any macro or code fence."""
    around = [*(each[:2] for each in text.parsed.rewrites), *text.outline.fences]
    # A fence ends after its last line break, and a cut before it.
    return not any(start < edge < end - 1 for start, end in around for edge in cut)


def _of_kind(kind: DeferralKind, chosen: Sequence[Deferral]) -> list[Deferral]:
    return [each for each in chosen if each.kind == kind]


def _named(deferrals: Sequence[Deferral], plural: str) -> str:
    names = wording.listed([f'"{wording.title(each.name)}"' for each in deferrals])
    is_short = len(deferrals) == 1 or len(names) <= _LONGEST_NAMES
    return names if is_short else f"{len(deferrals):,} {plural}"
