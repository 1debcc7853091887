"""Where a filled template stops being the same from one request to the next."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptsize.base.text.source import Location
from promptsize.formats.templates.run import Run
from promptsize.tokenizers import Tokenizer

# The shortest prefix that is cached, from each provider's caching page in August 2026.
_MINIMUMS = {
    r"(opus|fable)-5": 512,
    r"opus-4[-.]7|gemini-2": 2048,
    r"opus-4[-.][56]|haiku-4[-.]5|gemini": 4096,
}
_USUAL_MINIMUM = 1024
_CHANGING = {
    *("now", "today", "date", "time", "datetime", "timestamp", "random", "uuid", "nonce"),
    *("question", "query", "input", "message", "messages", "history", "conversation"),
    *("request", "session", "user", "username"),
}


class CacheBreak(NamedTuple):
    variable: str
    location: Location
    surely: bool
    """Its name says that it changes."""
    before: int
    behind: int


class Filled(NamedTuple):
    """The `content` of a prompt that is made from templates."""

    model: str | None
    runs: Sequence[Run]
    """In the order in which their text is sent."""

    def stranded(self, tokenizer: Tokenizer) -> CacheBreak | None:
        spans = [(run, span) for run in self.runs for span in run.spans]
        changing = (at for at, (run, span) in enumerate(spans) if _changes(span.variable, run))
        if (first := next(changing, None)) is None:
            return None
        before, behind = (
            tokenizer.count("".join(c.text for run, c in side if not _changes(c.variable, run)))
            for side in (spans[:first], spans[first:])
        )
        model = (self.model or "").lower()
        minimums = (size for name, size in _MINIMUMS.items() if re.search(name, model))
        if behind < next(minimums, _USUAL_MINIMUM):
            return None
        run, (_, start, end, _, variable, *_) = spans[first]
        return CacheBreak(
            variable, run.passage.locate(start, end), _says_so(variable), before, behind
        )


def _changes(variable: str, run: Run) -> bool:
    is_setting = variable in run.variables.samples or variable.isupper()
    return bool(variable) and (not is_setting or _says_so(variable))


def _says_so(variable: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", variable)
    return not _CHANGING.isdisjoint(map(str.lower, words))
