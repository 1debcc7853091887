"""Finds the edits that turn one text into another."""

from difflib import SequenceMatcher
from itertools import accumulate

from promptsize.base.text.edits import Edit, shared_ends


def edits_between(old: str, new: str) -> list[Edit]:
    """Returns edits in order, which leave alone each line that the texts share."""
    start, end, text = _narrowed(old, Edit(0, len(old), new))
    before, after = old[start:end].splitlines(keepends=True), text.splitlines(keepends=True)
    offsets = list(accumulate(map(len, before), initial=start))
    return [
        _narrowed(old, Edit(offsets[first], offsets[last], "".join(after[new_first:new_last])))
        for kind, first, last, new_first, new_last in SequenceMatcher(
            None, before, after
        ).get_opcodes()
        if kind != "equal"
    ]


def _narrowed(old: str, edit: Edit) -> Edit:
    head, tail = shared_ends(old[edit.start : edit.end], edit.text)
    return Edit(edit.start + head, edit.end - tail, edit.text[head : len(edit.text) - tail])
