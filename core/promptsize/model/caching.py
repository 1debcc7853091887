"""What providers' prompt caches need."""

import re
from typing import NamedTuple

from promptsize.base.text.source import Location

USUAL_SMALLEST_CACHED = 1024
# From the providers' prompt-caching pages, August 2026. Other models' minimums are unconfirmed.
_SMALLEST_CACHED = {
    r"(?:opus|fable)-5": 512,
    r"opus-4-8|sonnet-(?:4-[56]|5)": 1024,
    r"opus-4-7": 2048,
    r"opus-4-[56]|haiku-4-5": 4096,
    r"gpt-(?:4o|4-1(?!\d)|5(?:-[1-5](?!\d))?(?!-?\d\b))|o[134]": 1024,
    r"gemini-2-5-(?:flash|pro)": 2048,
    r"gemini-3-(?:1-pro|[5-9]-flash)": 4096,
}


class CacheBreak(NamedTuple):
    """A value that changes between requests, so that nothing after it is read from the cache."""

    variable: str
    location: Location
    surely: bool
    """Its name says that it changes."""
    before: int
    behind: int
    """The static tokens after it."""


def smallest_cached(model: str) -> int | None:
    """Returns the fewest tokens that a prefix needs to be cached, where the provider says."""
    # Both claude-4.5-haiku and claude-haiku-4-5 are in use.
    name = re.sub(r"claude-(\d(?:-\d)?)-([a-z]+)", r"\2-\1", model.lower().replace(".", "-"))
    sizes = (size for key, size in _SMALLEST_CACHED.items() if re.search(rf"\b(?:{key})\b", name))
    return next(sizes, None)
