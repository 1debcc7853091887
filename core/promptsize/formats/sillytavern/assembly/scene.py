"""Everything that one prompt is assembled from."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from promptsize.base.lazy import cached_property
from promptsize.formats.sillytavern.assembly import macro_values
from promptsize.formats.sillytavern.assembly.replacing import (
    OTHER_MESSAGES,
    USER_MESSAGES,
    Replacer,
)
from promptsize.formats.sillytavern.assembly.timers import Timers
from promptsize.formats.sillytavern.counting import TokenCounter, markers_in
from promptsize.formats.sillytavern.library import Books, file_names
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.macros.variables import Variables
from promptsize.formats.sillytavern.stored.card import PERMANENT, Card
from promptsize.formats.sillytavern.stored.instruct import PRESELECTED, Instruct
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.formats.sillytavern.stored.preset import Preset
from promptsize.formats.sillytavern.stored.saved_chat import Chat, Turn
from promptsize.formats.sillytavern.stored.scripts import carried_scripts
from promptsize.formats.sillytavern.stored.setup import FRESH_WINDOWS, CharacterNote, Setup
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.settings.prompt import Settings
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.formats.sillytavern.stored.group import Group

_OVERRIDABLE = ("scenario", "mes_example", "system_prompt")


class Scene:
    def __init__(
        self,
        card: Card,
        tokenizer: Tokenizer,
        settings: Settings,
        books: Books,
        *,
        chat: Chat | None = None,
        group: "Group | None" = None,
        continuing: bool = False,
    ) -> None:
        """In a group, `card` is the speaker's."""
        self.card = card
        self.books = books
        self.chat = chat or Chat([])
        self.metadata = self.chat.metadata
        self.group = group
        self.continuing = continuing
        self.settings = settings.sillytavern
        self.setup = setup = Setup(**self.settings.setup)
        self.preset = Preset.of(setup.preset)
        self.file_names = file_names(card, setup)
        self.member_names = [m.card.texts.get("name", "") for m in group.members] if group else []

        self.instruct: Instruct | None = None
        if setup.instruct_enabled and self.settings.api == "text":
            self.instruct = PRESELECTED._replace(**setup.instruct)
        asked = self.instruct.sequences if self.instruct and setup.asks_back_end else {}
        markers = markers_in("".join(asked.values()))
        self.counter = TokenCounter(tokenizer, self.settings.api, markers, setup.source)

        fresh = FRESH_WINDOWS[self.settings.api]
        self.max_context = settings.max_context or fresh.context
        self.reply = settings.max_response_tokens or (0 if settings.max_context else fresh.reply)
        self.budget = self.max_context - self.reply

        self.macros = self._macros(tokenizer)
        self.reader = FieldReader()
        """Has the problems of what only a simulation reads in the card."""
        scripts = carried_scripts(card.layout and card.layout.holder, self.reader)
        allowed = self.settings.allow_card_regex
        self.replacer = Replacer(setup, self.macros, scripts, self.file_names, allowed)
        self.drawn: dict[str, None] = {}
        """The titles of the lore entries whose fate was left to chance."""

    @property
    def trigger(self) -> str:
        """The kind of generation, as lore entries and preset prompts name it."""
        return "continue" if self.continuing else "normal"

    @property
    def has_persona_in_prompt(self) -> bool:
        # SillyTavern turns the former position 1 into 0.
        return self.setup.persona_position in (0, 1)

    @property
    def character_note(self) -> CharacterNote:
        notes = self.setup.character_notes
        return next((notes[name] for name in self.file_names if name in notes), CharacterNote())

    @property
    def lore_budget(self) -> int:
        share = max(1, math.floor(self.settings.world_info_budget * self.budget / 100 + 0.5))
        return min(share, self.settings.world_info_budget_cap or share)

    @cached_property
    def turns(self) -> list[Turn]:
        """The visible messages, after regex scripts. SillyTavern expands the greeting's macros."""
        turns = list(self.chat.turns)
        if turns:
            turns[0] = turns[0]._replace(text=self.macros.expand(turns[0].text))
        turns = [turn for turn in turns if not turn.hidden]
        oldest_depth = len(turns) - (2 if self.continuing else 1)
        for at, turn in enumerate(turns):
            placement = USER_MESSAGES if turn.role == "user" else OTHER_MESSAGES
            if (text := self.replacer.apply(turn.text, placement, oldest_depth - at)) != turn.text:
                turns[at] = turn._replace(text=text)
        return turns

    @cached_property
    def timers(self) -> Timers:
        return Timers(self.metadata.get("timedWorldInfo", {}), self.entries, len(self.turns))

    @cached_property
    def entries(self) -> Sequence[Entry]:
        return self.books.entries

    def prepare_counts(self) -> None:
        """Counts the messages and entries in one batch, which is much faster than one at a time."""
        texts = [turn.text for turn in self.turns]
        self.counter.tokenizer.prepare([*texts, *(entry.content for entry in self.entries)])

    def override(self, field: str, original: str) -> str:
        """Returns one of the card's prompt overrides, if it has one that the user accepts."""
        return self.macros.expand(self.macros.field(field), original)

    def _macros(self, tokenizer: Tokenizer) -> Macros:
        card, setup = self.card, self.setup
        texts = card.texts | {n: text for n in _OVERRIDABLE if (text := self.metadata.get(n))}
        if card.fields:
            texts |= {"persona": self.settings.persona_description}
            texts |= {"creator_notes": card.creator_notes}
        if not setup.prefer_character_prompt:
            texts.pop("system_prompt", None)
        if not setup.prefer_character_jailbreak:
            texts.pop("post_history_instructions", None)
        macros = Macros(tokenizer, self.settings.user_name, texts)
        macros.collapses_newlines = setup.collapse_newlines
        macros.variables = {
            ".": Variables(self.metadata.get("variables", {})),
            "$": Variables(setup.global_variables),
        }
        macros.values |= macro_values.of_chat(self.chat.turns) | {
            **dict.fromkeys(("maxprompt", "maxprompttokens"), str(self.budget)),
            **dict.fromkeys(("maxcontext", "maxcontexttokens"), str(self.max_context)),
            **dict.fromkeys(("maxresponse", "maxresponsetokens"), str(self.reply)),
            **dict.fromkeys(("exampleseparator", "chatseparator"), self.settings.example_separator),
            "chatstart": self.settings.chat_start,
            "lastgenerationtype": self.trigger,
        }
        macros.values |= macro_values.of_notes(self.metadata, setup, self.character_note)
        if self.group:
            macro_values.introduce(self.group, macros)
            joined = macro_values.joined_fields(self.group, card, macros)
            macros.sent_fields |= {n: text for n, text in joined if not self.metadata.get(n)}
        # Lore can read the variables that the definition sets.
        for name in ("system_prompt", *PERMANENT):
            macros.field(name)
        return macros
