"""What a chat front end does with a card or a lorebook before any chat has begun."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location

if TYPE_CHECKING:
    from promptsize.model.deferrals import Deferrals
    from promptsize.model.measuring.prompt import MeasuredPrompt


class ContextBreakdown(NamedTuple):
    """How a context window is shared out.

    The first five fields add up to `max_context`, unless fixed content overflows it.
    """

    permanent: int
    """The card's permanent tokens, as the editor counts them."""
    other: int
    """The rest of what is always sent: main prompt, overrides, persona, framing or padding."""
    lore: int
    """What always-on lore takes."""
    room_for_chat: int
    reply: int
    max_context: int
    assumed: bool
    """No max_context is set, so this is the front end's default window."""
    fixed: int
    """All that is sent whatever the chat: `permanent`, `other` and `lore`."""


class LoreEntry(NamedTuple):
    title: str
    location: Location


class LoreBudget(NamedTuple):
    """Always-on lore beside the budget that it must stay below."""

    tokens: int
    sent: int
    """The tokens of the entries that aren't dropped."""
    budget: int
    setting: str
    """The name of the setting that sets the budget."""
    largest: str
    largest_tokens: int
    dropped: Sequence[LoreEntry]
    places: Ranges
    """Where the dropped entries stand."""
    outranked: int
    """How many entries are outside `tokens`, since they lose in their group or have no chance."""
    exempt: int
    """How many are sent whatever the budget."""
    assumed: bool
    """No setting says what the budget is, so this is the one in the front end's default window."""


class FrontEnd(Protocol):
    """A chat front end. Each method raises `Unreadable` if the prompt can't be assembled."""

    def context(self, prompt: "MeasuredPrompt") -> ContextBreakdown | None:
        """Says how the prompt shares the context window, if it is one that a chat is built on."""

    def lore_budget(self, prompt: "MeasuredPrompt") -> LoreBudget: ...

    def deferrals(self, prompt: "MeasuredPrompt") -> "Deferrals":
        """Finds the text that is always sent, and needn't be."""

    def sets_lore_budget(self, prompt: "MeasuredPrompt") -> bool:
        """Tells, without assembling anything, whether a setting says what that budget is."""
