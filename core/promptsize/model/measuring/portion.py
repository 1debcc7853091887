"""As much of one prompt as a bundle holds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.text.source import Location
from promptsize.model.measuring.parts import MeasuredPart
from promptsize.model.measuring.units import TOKENS, Unit

if TYPE_CHECKING:
    from promptsize.model.mcp_cuts import McpCut
    from promptsize.model.measuring.prompt import MeasuredPrompt


class Sent(NamedTuple):
    """What a host makes of some parts, which it may cut or wrap."""

    tokens: int
    texts: Sequence[str]


class Portion(NamedTuple):
    prompt: "MeasuredPrompt"
    parts: Sequence[MeasuredPart]
    """The parts whose own text counts."""
    sent: Sent | None = None
    is_description: bool = False
    cuts: Sequence["McpCut"] = ()

    @classmethod
    def whole(cls, prompt: "MeasuredPrompt", host: str | None = None) -> "Portion":
        """Takes all of a prompt, less what a `host` cuts from an MCP server's texts."""
        cuts = [each for each in prompt.parsed.mcp_cuts if each.limit.host == host]
        return cls(prompt, prompt.body.loaded(), cuts=cuts)

    @classmethod
    def description(cls, prompt: "MeasuredPrompt") -> "Portion":
        """Takes what tells a model when to load the rest, such as a skill's front matter."""
        listed = [part for part in prompt.body.children if part.kind == "listing"]
        return cls(prompt, listed, is_description=True)

    @property
    def tokens(self) -> int:
        return self.size(TOKENS)

    @property
    def never_trim_tokens(self) -> int:
        return min(self.tokens, sum(part.protected_tokens for part in self.parts))

    def size(self, unit: Unit) -> int:
        if self.sent:
            return sum(map(unit.of_string, self.sent.texts)) if unit.of_string else self.sent.tokens
        lost = sum(each.lost_tokens() for each in self.cuts) if unit is TOKENS else 0
        return sum(size_of(part, unit) for part in self.parts) - lost

    def beyond(self, unit: Unit, allowed: int) -> Location:
        """Returns the place in the prompt's own file from the first unit past `allowed`."""
        source, place = self.prompt.source, self.prompt.body.location
        for part in self.parts:
            if part.location.source is source:
                place = part.location
            if allowed < size_of(part, unit):
                if part.text and part.text.passage.location.source is source:
                    index = max(0, allowed - _overhead(part, unit))
                    return part.text.locate_from(unit.start_of(part.text, index))
                break
            allowed -= size_of(part, unit)
        return place


def size_of(part: MeasuredPart, unit: Unit) -> int:
    return _overhead(part, unit) + (unit.size(part.text) if part.text else 0)


def _overhead(part: MeasuredPart, unit: Unit) -> int:
    return part.overhead if unit.is_tokens else 0
