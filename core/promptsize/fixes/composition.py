"""Turns edits that were made one after the other into edits against the first text."""

from collections.abc import Sequence

from promptsize.base.text.edits import Edit, apply_edits


def composed(text: str, first: Sequence[Edit], second: Sequence[Edit]) -> list[Edit]:
    """Returns edits to `text` that do what `first` does and then `second`."""
    between = apply_edits(text, first)
    # Each stretch of the text between that either step touches, with the growth that `first`
    # gave it, and the edit that `second` makes to it.
    touched: list[tuple[int, int, int, Edit | None]] = [(*each[:2], 0, each) for each in second]
    growth = 0
    for start, end, replacement in first:
        added = len(replacement) - (end - start)
        touched.append((start + growth, end + growth + added, added, None))
        growth += added
    touched.sort(key=lambda each: each[:2])

    result, growth, index = [], 0, 0
    while index < len(touched):
        start = end = touched[index][0]
        old_start, inside = start - growth, []
        while index < len(touched) and touched[index][0] <= end:
            _, last, added, edit = touched[index]
            end, growth, index = max(end, last), growth + added, index + 1
            if edit:
                inside.append(Edit(edit.start - start, edit.end - start, edit.text))
        result.append(Edit(old_start, end - growth, apply_edits(between[start:end], inside)))
    return result
