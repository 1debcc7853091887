"""Changes that keep all of a card's text, and have some of it sent only when it is wanted."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Range
from promptsize.model.measuring.text import MeasuredText

DeferralKind = Literal["dialogue", "entry", "paragraph"]
"""Dialogue joins the examples, an entry waits for its keys, and a paragraph becomes an entry.

They are in the order of how little they change what the model sees.
"""


class Deferral(NamedTuple):
    kind: DeferralKind
    name: str
    text: MeasuredText
    """The field or the entry that it takes from."""
    cuts: Sequence[Range] = ()
    """The stretches that leave the text. With none, it is deferred whole, where it stands."""

    @property
    def ranges(self) -> Sequence[Range]:
        return self.cuts or [(0, len(self.text.passage.text))]

    @property
    def place(self) -> Range:
        """Where its first stretch stands in the file, which tells it from any other."""
        return self.text.passage.locate(*self.ranges[0])[1:]

    @property
    def tokens(self) -> int:
        return sum(self.text.tokens_between(*each) for each in self.ranges)


class Additions(NamedTuple):
    """All that some deferrals do to a file besides their cuts."""

    edits: Sequence[Edit] = ()
    text_edits: Mapping[Passage, Sequence[Edit]] = {}


class LoreSettings(NamedTuple):
    values: Mapping[str, Any]
    """They are spelt as in a budget file."""
    budget: str
    """The budget that they give, in words."""


class Deferrals(Protocol):
    @property
    def found(self) -> Sequence[Deferral]:
        """Any of them can be made together."""

    def additions(self, chosen: Sequence[Deferral]) -> Additions: ...

    def phrase(self, chosen: Sequence[Deferral]) -> str:
        """Says what they do, as a command in lower case."""

    def roomier_lore_budget(self) -> LoreSettings | None:
        """Returns None if the always-on lore fits, or no setting can make it."""
