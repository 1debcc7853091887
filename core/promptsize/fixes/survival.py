"""The rule at the heart of the verifier: every protected byte survives an edit."""

from collections import Counter
from collections.abc import Sequence

from promptsize.base.text.edits import Edit
from promptsize.base.text.ranges import Ranges


def survives(protected: Ranges, text: str, edits: Sequence[Edit]) -> bool:
    """Tells whether each protected stretch is either left alone or moved whole."""
    moved: Counter[str] = Counter()
    for start, end, _ in edits:
        if protected.overlaps(start, end):
            if protected.straddles(start) or protected.straddles(end):
                return False
            moved.update(text[first:last] for first, last in protected.within(start, end))
    inserted = [edit.text for edit in edits if edit.text] if moved else []
    return all(sum(each.count(piece) for each in inserted) >= n for piece, n in moved.items())
