"""What a new version of a text lost, changed or added."""

from collections.abc import Sequence
from pathlib import Path

from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Source
from promptsize.fixes.comparing.alignment import Alignment
from promptsize.fixes.comparing.checks import (
    conditions,
    coverage,
    ending,
    exchanges,
    names,
    negations,
    never_trim,
    opposites,
    places,
    strength,
    values,
)
from promptsize.fixes.comparing.checks.difference import Difference
from promptsize.fixes.comparing.loss import TextLoss
from promptsize.fixes.comparing.sentences import Sentence, Text, letters_of, sentences_in

_CHECKS = (
    values.literals,
    values.numbers,
    values.bare_units,
    names.names,
    names.unspaced_names,
    names.quotations,
    exchanges.exchanges,
    exchanges.traded_words,
    exchanges.crossed_phrases,
    places.blocks,
    places.positional_placeholders,
    negations.negations,
    opposites.opposites,
    opposites.reversed_steps,
    strength.strength,
    conditions.limits,
    conditions.timings,
    coverage.omissions,
    coverage.halves,
    coverage.additions,
    ending.unfinished,
)


def losses_between(before: str, after: str) -> list[TextLoss]:
    """Lists the losses in the order of the old text, and then what was added."""
    old, new = (Text(Passage(Source(Path(), each).whole)) for each in (before, after))
    return [each.as_loss() for each in differences([old], [new])]


def differences(before: Sequence[Text], after: Sequence[Text]) -> list[Difference]:
    """Compares two versions that each have several texts. Words may move between the texts."""
    found = {*never_trim.changes(before, after), *_in_words(before, after)}
    order = {text: index for index, text in enumerate([*before, *after])}
    return sorted(found, key=lambda each: (order[each.text], each.start, -each.end, each.kind))


def _in_words(before: Sequence[Text], after: Sequence[Text]) -> list[Difference]:
    old, new = ([s for text in side for s in sentences_in(text)] for side in (before, after))
    if _without_layout(before, old) == _without_layout(after, new):
        return []
    alignment = Alignment(old, new)
    found = (each for check in _CHECKS for each in check(alignment))
    return [each for each in found if each.start not in each.text.excused]


def _without_layout(texts: Sequence[Text], sentences: Sequence[Sentence]) -> list[str]:
    """Wrapping can change where sentences seem to end. In code, spaces count."""
    code = (e.key for each in sentences for e in each.literals if e.kind in ("block", "code"))
    return ["".join(letters_of(text.written) for text in texts), *code]
