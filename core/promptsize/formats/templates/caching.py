"""Where a filled template stops being the same from one request to the next."""

import re
from collections.abc import Sequence

from promptsize.formats.templates.run import Run
from promptsize.model.caching import CacheBreak
from promptsize.tokenizers import Tokenizer

_CHANGING_WORDS = {
    *("now", "today", "date", "time", "datetime", "timestamp", "random", "uuid", "nonce"),
    *("question", "query", "input", "message", "messages", "history", "conversation"),
    *("request", "session", "user", "username"),
}


def cache_break(runs: Sequence[Run], tokenizer: Tokenizer) -> CacheBreak | None:
    """Finds the first variable that changes between requests. `runs` are in the order sent."""
    spans = [(run, span) for run in runs for span in run.spans]
    changing = (at for at, (run, span) in enumerate(spans) if _changes(span.variable, run))
    if (first := next(changing, None)) is None:
        return None
    before, behind = (
        tokenizer.count("".join(s.text for run, s in side if not _changes(s.variable, run)))
        for side in (spans[:first], spans[first:])
    )
    run, span = spans[first]
    place = run.passage.locate(span.start, span.end)
    return CacheBreak(span.variable, place, _has_changing_name(span.variable), before, behind)


def _changes(variable: str, run: Run) -> bool:
    is_setting = variable in run.variables.samples or variable.isupper()
    return bool(variable) and (not is_setting or _has_changing_name(variable))


def _has_changing_name(variable: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", variable)
    return not _CHANGING_WORDS.isdisjoint(map(str.lower, words))
