"""What the rules report."""

from pathlib import Path
from typing import Literal, NamedTuple

from promptsize.base.text.source import Location

Severity = Literal["warning", "error"]


class Overshoot(NamedTuple):
    """A size that is past a limit. A baseline can record it, and then it passes until it grows."""

    size: int
    """The whole size, not the excess."""
    unit: str
    """In the singular, such as "token" or "byte"."""
    limit: str = ""
    """Tells apart one rule's limits on one prompt. It is saved, so it holds no figure."""


class Problem(NamedTuple):
    """Something wrong, before the budget file has had its say on how much it matters."""

    rule: str
    location: Location
    message: str
    severity: Severity | None = None
    """Replaces the rule's default."""
    overshoot: Overshoot | None = None


class Finding(NamedTuple):
    """Lines and columns start at 1, and columns count code points."""

    rule: str
    severity: Severity
    location: Location
    message: str

    @property
    def path(self) -> Path:
        return self.location.source.path

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def column(self) -> int:
        return self.location.source.position(self.location.start)[1]

    @property
    def end_line(self) -> int:
        return self.location.source.position(self.location.end)[0]

    @property
    def end_column(self) -> int:
        return self.location.source.position(self.location.end)[1]
