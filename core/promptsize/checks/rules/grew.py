"""A prompt or bundle is past its ceiling in promptsize-baseline.toml.

It takes the place of the finding that the ceiling had excused. Trim the prompt back, or accept the
new size with `promptsize baseline --raise`.
"""

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.project.baseline import CeilingKey

RULE = Rule("grew", "error", __doc__)
_ACCEPT = "promptsize baseline --raise"


def growth(gauge: CeilingKey, size: int, exact: bool, ceiling: int) -> str:
    is_plain = gauge.rule in ("over-budget", RULE.name)
    which = "" if is_plain else f" for {gauge.rule}" + f' "{gauge.limit}"' * bool(gauge.limit)
    return (
        f"{_name(gauge)}{wording.counted(size, gauge.unit, exact)}, {size - ceiling:,} over its "
        f"baseline ceiling of {ceiling:,}{which}. Trim it back, or accept it with {_ACCEPT}."
    )


def other_tokenizer(gauge: CeilingKey, then: str, now: str) -> str:
    return (
        f"{_name(gauge)}Its baseline ceiling was counted with {then}, and says nothing about a "
        f"count with {now}. Record it again with {_ACCEPT}."
    )


def maybe_renamed(gauge: CeilingKey, lost: str) -> str:
    return (
        f"{_name(gauge)}It has no baseline ceiling, and {lost}, which has one, is gone. "
        "Run promptsize baseline, which follows a rename."
    )


def _name(gauge: CeilingKey) -> str:
    return gauge.name and f'"{wording.title(gauge.name)}": '
