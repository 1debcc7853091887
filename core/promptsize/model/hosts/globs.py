"""The patterns in which hosts and their settings name files."""

import fnmatch
import re
from functools import lru_cache

_WILDCARD = re.compile(r"\*\*/|\*\*|[*?]|\{[^{}]*,[^{}]*\}|\[[^][/]+\]")
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MOST_WILDCARDS = 8


def fixed_folder(pattern: str) -> str | None:
    """Returns the folders before the first wildcard, each with its slash, if there is one."""
    wildcard = _WILDCARD.search(pattern)
    return pattern[: pattern.rfind("/", 0, wildcard.start()) + 1] if wildcard else None


def matches(pattern: str, path: str) -> bool:
    """Matches a whole path. `*` and `?` stay in one folder, and `{a,b}` or `[ab]` is either."""
    expression = _compiled(pattern)
    return bool(expression and expression.fullmatch(path))


@lru_cache(maxsize=1_000)
def _compiled(pattern: str) -> re.Pattern[str] | None:
    # Each wildcard multiplies the ways in which a path can fail to match.
    if len(re.findall(r"\*+", pattern)) > _MOST_WILDCARDS:
        return None
    return re.compile(_expression(pattern), re.DOTALL)


def _expression(pattern: str) -> str:
    pieces: list[str] = []
    done = 0
    for wildcard in _WILDCARD.finditer(pattern):
        pieces += re.escape(pattern[done : wildcard.start()]), _meaning(wildcard[0])
        done = wildcard.end()
    return "".join([*pieces, re.escape(pattern[done:])])


def _meaning(wildcard: str) -> str:
    if wildcard[0] == "{":
        return f"(?:{'|'.join(map(_expression, wildcard[1:-1].split(',')))})"
    if wildcard[0] == "[":
        one_of = fnmatch.translate(wildcard.replace("[^", "[!"))[: -len(r"\Z")]
        # A folder may well be called [id].
        return f"(?:{one_of}|{re.escape(wildcard)})"
    return _MEANINGS[wildcard]
