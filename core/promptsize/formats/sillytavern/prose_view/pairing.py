"""Finds the stored greeting or entry that each block of the view is an edit of."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from promptsize.formats.sillytavern.prose_view.blocks import Block
from promptsize.formats.sillytavern.prose_view.entries import ShownEntry

Pairs = dict[int, int]
"""From an index in the view to one in the file. A new block has none."""
_LIKELY_UNEDITED = 20


def paired_greetings(blocks: Sequence[Block], stored: Sequence[Block]) -> Pairs:
    """A greeting has no settings, so only its line endings depend on this guess."""
    pairs: Pairs = {}
    for likeness in (
        lambda block: block.text,
        lambda block: block.text[:_LIKELY_UNEDITED],
        lambda block: block.text[-_LIKELY_UNEDITED:],
        lambda _: True,
    ):
        _pair_more(pairs, blocks, stored, likeness)
    return pairs


def paired_entries(blocks: Sequence[Block], entries: Sequence[ShownEntry]) -> Pairs:
    pairs: Pairs = {}
    stored = [each.block for each in entries]
    _pair_more(pairs, blocks, stored, lambda block: block)
    _pair_more(pairs, blocks, stored, lambda block: block.label)
    if len(pairs) < len(blocks):
        # An id that was shared when the view was opened may be an entry's own by now.
        by_fingerprint = [each.block._replace(label=each.fingerprint) for each in entries]
        _pair_more(pairs, blocks, by_fingerprint, lambda block: block.label)
        # An entry that was added in the view and then saved has no label there yet.
        unlabelled = [block._replace(label="") for block in stored]
        _pair_more(pairs, blocks, unlabelled, lambda block: (block.label, block.title, block.keys))
    return pairs


def _pair_more(
    pairs: Pairs,
    blocks: Sequence[Block],
    stored: Sequence[Block],
    likeness: Callable[[Block], Hashable],
) -> None:
    """Pairs, in order, those that are still alone and are alike."""
    taken = set(pairs.values())
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for at, block in enumerate(stored):
        if at not in taken:
            waiting[likeness(block)].append(at)
    for at, block in enumerate(blocks):
        if at not in pairs and (alike := waiting.get(likeness(block))):
            pairs[at] = alike.popleft()
