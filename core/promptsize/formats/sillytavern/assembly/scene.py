"""Everything that one prompt is assembled from."""

import math
from collections.abc import Sequence

from promptsize.base.lazy import cached_property
from promptsize.formats.sillytavern.counting import TokenCounter
from promptsize.formats.sillytavern.macros import Macros
from promptsize.formats.sillytavern.stored.card import PERMANENT, Card
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.formats.sillytavern.stored.preset import Preset
from promptsize.formats.sillytavern.stored.saved_chat import Chat, Turn
from promptsize.model.settings.prompt import Settings
from promptsize.tokenizers import Tokenizer

_DEFAULT_REPLY = 300
_OVERRIDABLE = ("scenario", "mes_example", "system_prompt")
_NO_PRESET = Preset()


class Scene:
    def __init__(
        self,
        card: Card,
        tokenizer: Tokenizer,
        settings: Settings,
        *,
        chat: Chat | None = None,
        lore: Sequence[Entry] = (),
        preset: Preset = _NO_PRESET,
        continuing: bool = False,
    ) -> None:
        """`lore` is what the global lorebooks hold."""
        self.card = card
        self.settings = settings.sillytavern
        self.preset = preset
        self.continuing = continuing
        self.counter = TokenCounter(tokenizer, self.settings.api)
        self.global_lore = lore
        self.card_lore = card.entries if self.settings.import_embedded_lorebook else ()
        self.metadata = chat.metadata if chat else {}
        self._chat = chat

        self.max_context = settings.max_context or preset.openai_max_context
        usual_reply = 0 if settings.max_context else _DEFAULT_REPLY
        self.reply = settings.max_response_tokens or preset.openai_max_tokens or usual_reply
        self.budget = self.max_context - self.reply

        overrides = {name: text for name in _OVERRIDABLE if (text := self.metadata.get(name))}
        self._texts = card.texts | overrides
        if card.fields:
            self._texts["persona"] = self.settings.persona_description
        self.macros = Macros(tokenizer, self.settings.user_name, self._texts)
        # Lore can read the variables that the definition sets.
        for name in PERMANENT:
            self.macros.field(name)

    @property
    def trigger(self) -> str:
        """The kind of generation, as lore entries and preset prompts name it."""
        return "continue" if self.continuing else "normal"

    @property
    def lore_budget(self) -> int:
        share = max(1, math.floor(self.settings.world_info_budget * self.budget / 100 + 0.5))
        return min(share, self.settings.world_info_budget_cap or share)

    @cached_property
    def turns(self) -> list[Turn]:
        """The visible messages. SillyTavern expands the greeting's macros as it opens a chat."""
        turns = list(self._chat.turns) if self._chat else []
        if turns:
            turns[0] = turns[0]._replace(text=self.macros.expand(turns[0].text))
        return [turn for turn in turns if not turn.hidden]

    def prepare_counts(self) -> None:
        """Counts the messages and entries in one batch, which is much faster than one at a time."""
        texts = [turn.text for turn in self.turns]
        texts += (entry.content for entry in (*self.card_lore, *self.global_lore))
        self.counter.tokenizer.prepare(texts)

    def overridden(self, field: str, original: str) -> str:
        """Returns one of the card's prompt overrides, or the prompt that it would replace."""
        original, text = self.macros.expand(original), self._texts.get(field, "").strip()
        return self.macros.expand(text, original).replace("\r", "") or original
