"""SillyTavern as the front end of a card or a lorebook. Its assembly loads when it is needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.parts import with_unused_lore
from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.model.findings import Problem
from promptsize.model.front_end import ContextBreakdown, LoreBudget
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.model.settings.sillytavern import SillyTavernSettings
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.formats.sillytavern.assembly.scene import Scene
    from promptsize.formats.sillytavern.library import Books
    from promptsize.model.deferrals import Deferrals


class SillyTavern(NamedTuple):
    card: Card | None
    lore: Sequence[Entry] = ()
    books: "Books | None" = None
    """The lorebooks that SillyTavern's settings give a card."""

    def context(self, prompt: MeasuredPrompt) -> ContextBreakdown | None:
        if self.card is None:
            return None
        from promptsize.formats.sillytavern.assembly.context import context_breakdown

        return context_breakdown(self._scene(prompt), prompt)

    def lore_budget(self, prompt: MeasuredPrompt) -> LoreBudget:
        from promptsize.formats.sillytavern.assembly.context import lore_budget

        return lore_budget(self._scene(prompt), prompt)

    def sets_lore_budget(self, prompt: MeasuredPrompt) -> bool:
        # A global book that is too large by itself is no fault of every card's.
        if self.books and not any(entry.always_on for entry in self.books.own):
            return False
        return bool(
            prompt.settings.max_context or prompt.settings.sillytavern.world_info_budget_cap
        )

    def deferrals(self, prompt: MeasuredPrompt) -> "Deferrals":
        from promptsize.formats.sillytavern.deferrals.card import CardDeferrals

        return CardDeferrals(self._scene(prompt), prompt)

    def _scene(self, prompt: MeasuredPrompt) -> "Scene":
        from promptsize.formats.sillytavern.assembly.scene import Scene
        from promptsize.formats.sillytavern.library import Books

        card = self.card or Card({})
        is_imported = prompt.settings.sillytavern.import_embedded_lorebook
        own = card.entries if is_imported else ()
        books = self.books or Books(self.lore, own=own, has_embedded=is_imported)
        return Scene(card, prompt.parsed.tokenizer, prompt.settings, books)


def editor_macros(card: Card, tokenizer: Tokenizer, settings: SillyTavernSettings) -> Macros:
    texts = {"persona": settings.persona_description, "creator_notes": card.creator_notes}
    return Macros(tokenizer, settings.user_name, card.texts | texts)


def in_setup(prompt: Prompt, reading: Reading) -> Prompt:
    """Gives a card the books that SillyTavern's settings name, and says what can't be read."""
    settings, card = reading.settings.sillytavern, card_of(prompt)
    if not settings.setup:
        return prompt
    from promptsize.formats.sillytavern.library import books_for

    failure = settings.setup.get("failure")
    try:
        if card:
            books = books_for(card, settings, reading.files)
            prompt = prompt._replace(front_end=SillyTavern(card, books=books))
            if not books.has_embedded:
                prompt = prompt._replace(body=with_unused_lore(prompt.body))
    except Unreadable as error:
        failure = str(error)
    start = prompt.body.location.source.at(0)
    problems = [Problem("invalid-field", start, each) for each in settings.setup["mistakes"]]
    if failure:
        problems.append(Problem("unreadable", start, failure))
    return prompt._replace(problems=[*prompt.problems, *problems])


def card_of(prompt: Prompt) -> Card | None:
    return prompt.front_end.card if isinstance(prompt.front_end, SillyTavern) else None
