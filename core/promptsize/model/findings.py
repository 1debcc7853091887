"""What the rules report."""

from pathlib import Path
from typing import Literal, NamedTuple, get_args

from promptsize.base.errors import Unreadable
from promptsize.base.text.source import Location

Severity = Literal["warning", "error"]
RuleName = Literal[
    "grew",
    "host-limit",
    "incomplete-count",
    "invalid-config",
    "invalid-field",
    "missing-import",
    "near-budget",
    "never-trim-cut",
    "never-trim-marker",
    "never-trim-over-budget",
    "never-trim-unmatched",
    "no-room-for-history",
    "not-loaded",
    "over-budget",
    "section-over-budget",
    "section-unmatched",
    "unreadable",
    "unused-pattern",
    "volatile-prefix",
    "world-info-over-budget",
]
"""The registry of rules. Each has a module of its name in `checks/rules/`."""
RULE_NAMES: tuple[RuleName, ...] = get_args(RuleName)
ALWAYS_ERRORS: tuple[RuleName, ...] = ("invalid-config", "unreadable")
"""These make a count wrong or missing, so no budget file can lower them."""


class Overshoot(NamedTuple):
    """A size that is past a limit. A baseline can record it, and then it passes until it grows."""

    size: int
    """The whole size, not the excess."""
    unit: str
    """The unit's name in the singular, such as "token" or "byte"."""
    limit: str = ""
    """Tells apart one rule's limits on one prompt. It is saved, so it holds no figure."""


class Problem(NamedTuple):
    """Something wrong, before the budget file has had its say on how much it matters."""

    rule: RuleName
    location: Location
    message: str
    severity: Severity | None = None
    """Replaces the rule's default."""
    overshoot: Overshoot | None = None

    @classmethod
    def unreadable(cls, error: Unreadable, path: Path) -> "Problem":
        return cls("unreadable", error.location or Location.of_file(path), str(error))

    def finding(self, severity: Severity) -> "Finding":
        source, start, end = self.location
        lines_and_columns = *source.position(start), *source.position(end)
        offsets = start, end, source.contained
        return Finding(self.rule, severity, self.message, source.path, *lines_and_columns, *offsets)


class Finding(NamedTuple):
    """A problem with its severity settled, as plain data.

    Lines and columns start at 1, and columns and offsets count code points.
    """

    rule: RuleName
    severity: Severity
    message: str
    path: Path
    line: int
    column: int
    end_line: int
    end_column: int
    start: int
    end: int
    contained: bool
    """The place is in a document inside the file, such as the card in a PNG."""
