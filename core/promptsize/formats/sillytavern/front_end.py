"""SillyTavern as the front end of a card or a lorebook. Its assembly loads when it is needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.model.front_end import ContextBreakdown, LoreBudget
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.prompt import Prompt

if TYPE_CHECKING:
    from promptsize.formats.sillytavern.assembly.scene import Scene
    from promptsize.model.deferrals import Deferrals


class SillyTavern(NamedTuple):
    card: Card | None
    lore: Sequence[Entry] = ()

    def context(self, prompt: MeasuredPrompt) -> ContextBreakdown | None:
        if self.card is None:
            return None
        from promptsize.formats.sillytavern.assembly.context import context_breakdown

        return context_breakdown(self._scene(prompt), prompt)

    def lore_budget(self, prompt: MeasuredPrompt) -> LoreBudget:
        from promptsize.formats.sillytavern.assembly.context import lore_budget

        return lore_budget(self._scene(prompt), has_window=bool(prompt.settings.max_context))

    def sets_lore_budget(self, prompt: MeasuredPrompt) -> bool:
        return bool(
            prompt.settings.max_context or prompt.settings.sillytavern.world_info_budget_cap
        )

    def deferrals(self, prompt: MeasuredPrompt) -> "Deferrals":
        from promptsize.formats.sillytavern.deferrals.card import CardDeferrals

        return CardDeferrals(self._scene(prompt), prompt)

    def _scene(self, prompt: MeasuredPrompt) -> "Scene":
        from promptsize.formats.sillytavern.assembly.scene import Scene

        card = self.card or Card({})
        return Scene(card, prompt.parsed.tokenizer, prompt.settings, lore=self.lore)


def card_of(prompt: Prompt) -> Card | None:
    return prompt.front_end.card if isinstance(prompt.front_end, SillyTavern) else None
