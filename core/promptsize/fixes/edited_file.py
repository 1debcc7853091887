"""A file with the edits that were made to it, one step after another."""

from collections.abc import Sequence
from typing import NamedTuple

from promptsize.base.text.edits import Edit, OffsetMap, apply_edits
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Source


class EditedFile(NamedTuple):
    original: Source
    text: str
    steps: Sequence[Sequence[Edit]] = ()
    """The edits that led here, each step's against the text that the last one left."""
    is_new: bool = False

    @property
    def edits(self) -> Sequence[Edit]:
        """The edits as one list against the original, however many steps it took."""
        edits = self.steps[0] if self.steps else ()
        for step in self.steps[1:]:
            edits = composed(self.original.text, edits, step)
        return edits

    def since(self, earlier: "EditedFile | None") -> "EditedFile":
        """Returns the file as edited from an earlier state of it."""
        if earlier is None:
            return self
        original = Source(self.original.path, earlier.text, contained=self.original.contained)
        return EditedFile(original, self.text, self.steps[len(earlier.steps) :])

    def carried(self, ranges: Ranges) -> Ranges:
        """Returns where ranges of the original now stand."""
        for edits in self.steps:
            forward = OffsetMap(edits).forward
            ranges = Ranges((forward(start), forward(end)) for start, end in ranges)
        return ranges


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
