"""The settings of one prompt."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from promptsize import tokenizers
from promptsize.model.hosts.catalogue import HOSTS, HostName
from promptsize.model.settings.shapes import (
    AMOUNT,
    SHARE,
    TEXT,
    TEXTS,
    WHOLE,
    Choice,
    ListOf,
    Shape,
    Table,
    Text,
    keys_of,
    map_of,
)
from promptsize.model.settings.sillytavern import SillyTavernSettings

SIZE_LIMITS = ("max_input_tokens", "max_context", "max_bytes", "max_chars", "max_lines")


class Window(NamedTuple):
    """A context window and the part of it that is kept for the reply. 0 is unset."""

    context: int = 0
    reply: int = 0


class Settings(NamedTuple):
    """A limit of 0 is no limit.

    Only the formats know their own names, so the budget file's schema narrows `parse_as` and
    `template` to those.
    """

    model: Annotated[
        str | None, Text(tokenizers.known_models), "The model whose tokenizer does the counting."
    ] = None
    tokenizer: Annotated[
        str | None, Text(tokenizers.names), "A tokenizer's name, or the path of a tokenizer.json."
    ] = None
    max_input_tokens: Annotated[int, WHOLE, "The most tokens allowed."] = 0
    max_context: Annotated[
        int, WHOLE, "The context window. The prompt must fit in it with the reply."
    ] = 0
    max_response_tokens: Annotated[int, WHOLE, "The part of max_context kept for the reply."] = 0
    max_permanent_tokens: Annotated[int, WHOLE, "The most tokens that a card always sends."] = 0
    min_history_tokens: Annotated[int, WHOLE, "The least room that a card must leave for chat."] = 0
    max_bytes: Annotated[int, WHOLE, "The most UTF-8 bytes allowed."] = 0
    max_chars: Annotated[int, WHOLE, "The most characters (code points) allowed."] = 0
    max_lines: Annotated[int, WHOLE, "The most lines allowed."] = 0
    warn_at: Annotated[float, SHARE, "The share of a limit at which near-budget warns."] = 0.9
    never_trim: Annotated[
        Sequence[str], TEXTS, 'More section titles to protect. "!Title" releases a default.'
    ] = ()
    sections: Annotated[
        Mapping[str, int], map_of(WHOLE), "Token limits for sections and card fields, by title."
    ] = {}
    by_name: Annotated[
        Mapping[str, int],
        map_of(WHOLE),
        "Token limits that replace max_input_tokens for single prompts in a file, by name.",
    ] = {}
    parse_as: Annotated[
        str | None,
        TEXT,
        "The file's format, if its name is misleading.",
    ] = None
    select: Annotated[
        Sequence[str], TEXTS, "The keys or constants that hold prompts in a data or source file."
    ] = ()
    template: Annotated[
        str | None,
        TEXT,
        "The template language that the text is written in.",
    ] = None
    variables: Annotated[
        Mapping[str, Any],
        map_of(Shape()),
        "For each variable, a sample value, or a whole number of tokens to set aside for it.",
    ] = {}
    hosts: Annotated[
        Sequence[HostName],
        ListOf(Choice(lambda: HOSTS)),
        "The coding agents that you use. Breaking a limit that they enforce is an error.",
    ] = ()
    cache_efficiency: Annotated[
        float | None, SHARE, "The recent share of input tokens read from the provider's cache."
    ] = None
    cache_guard_min_eff: Annotated[
        float, SHARE, "The cache guard holds above this cache efficiency. 0 turns it off."
    ] = 0.5
    cache_guard_max_overshoot: Annotated[
        float, AMOUNT, "The guard holds if the excess is below this share of the budget."
    ] = 0.15
    sillytavern: Annotated[
        SillyTavernSettings, Table(keys_of(SillyTavernSettings)), "SillyTavern's own settings."
    ] = SillyTavernSettings()

    def for_prompt(self, name: str | None) -> "Settings":
        if name is None or name not in self.by_name:
            return self
        return self._replace(max_input_tokens=self.by_name[name])

    @property
    def budget(self) -> int | None:
        """The smallest token limit."""
        window = self.max_context and self.max_context - self.max_response_tokens
        return min(filter(None, (self.max_input_tokens, window)), default=None)

    def within(self, own: Window) -> "Settings":
        """Adds a request's own window: the smaller one holds, and its reply where none is set."""
        context = min(filter(None, (self.max_context, own.context)), default=0)
        if not context:
            return self
        # A reply that fills the window must leave a limit, and 0 would be none.
        reply = min(self.max_response_tokens or own.reply, context - 1)
        return self._replace(max_context=context, max_response_tokens=reply)
