"""A text's blocks, which are scanned for again only around an edit."""

from bisect import bisect_left
from typing import NamedTuple

from promptsize.base.text.incremental import Change, Incremental
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.blocks import Block, BlockKind, scan


class Blocks(NamedTuple):
    """Blocks in columns, so that moving thousands of them changes only numbers."""

    starts: list[int]
    ends: list[int]
    labels: list[tuple[BlockKind, str, int]]
    """Each one's kind, title and level."""

    def add(self, block: Block) -> None:
        self.starts.append(block.start)
        self.ends.append(block.end)
        self.labels.append((block.kind, block.title, block.level))


def _scan(text: str) -> Blocks:
    blocks = Blocks([], [], [])
    for block in scan(text):
        blocks.add(block)
    return blocks


def _rescan(old: Blocks, change: Change) -> Blocks:
    before = _distant_effects(change.old, change.start, change.old_end)
    if before != _distant_effects(change.new, change.start, change.new_end):
        return _scan(change.new)
    # A fence can end because of the line below it, so one unchanged block is found again.
    kept = max(0, bisect_left(old.ends, change.start) - 1)
    blocks = Blocks(old.starts[:kept], old.ends[:kept], old.labels[:kept])
    for block in scan(change.new, blocks.ends[-1] if kept else 0):
        blocks.add(block)
        old_end = block.end - change.growth
        rest = bisect_left(old.ends, old_end) + 1
        if block.end > change.new_end and old.ends[rest - 1 : rest] == [old_end]:
            blocks.starts.extend(change.shifted(old.starts[rest:]))
            blocks.ends.extend(change.shifted(old.ends[rest:]))
            blocks.labels.extend(old.labels[rest:])
            break
    return blocks


def _distant_effects(text: str, start: int, end: int) -> tuple[int, bool]:
    """Returns what an edit can change far above itself: where front matter or a comment ends."""
    return front_matter_end(text), "-->" in text[max(0, start - 2) : end + 2]


BLOCKS = Incremental(_scan, _rescan)
