"""A prompt or bundle is past its ceiling in promptsize-baseline.toml.

It takes the place of the finding that the ceiling had excused. Trim the prompt back, or accept the
new size with `promptsize baseline --raise`.
"""

from promptsize import wording
from promptsize.rules import Rule

RULE = Rule("grew", "error", __doc__)
_ACCEPT = "promptsize baseline --raise"


def growth(what: str, size: int, unit: str, exact: bool, ceiling: int) -> str:
    return (
        f"{what}{wording.counted(size, unit, exact)}, {size - ceiling:,} over its baseline ceiling "
        f"of {ceiling:,}. Trim it back, or accept it with {_ACCEPT}."
    )


def other_tokenizer(what: str, then: str, now: str) -> str:
    return (
        f"{what}Its baseline ceiling was counted with {then}, and can't be held against a count "
        f"with {now}. Record it again with {_ACCEPT}."
    )
