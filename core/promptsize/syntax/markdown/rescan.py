"""Scans a long text again only around an edit, which is what a keystroke costs."""

from bisect import bisect_left
from operator import attrgetter

from promptsize.base.text.edits import shared_ends
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.blocks import Block, scan

_LONG = 65_536
_END = attrgetter("end")
_last_long: tuple[str, list[Block]] | None = None


def blocks_of(text: str) -> list[Block]:
    global _last_long
    if len(text) < _LONG:
        return list(scan(text))
    last = _last_long
    blocks = rescan(text, *last, *shared_ends(text, last[0])) if last else list(scan(text))
    _last_long = text, blocks
    return blocks


def rescan(text: str, old_text: str, old: list[Block], head: int, tail: int) -> list[Block]:
    """Returns the blocks of `text`, reusing those of `old_text` that the edit left alone.

    The texts are equal in their first `head` characters and their last `tail`.
    """
    if _distant_effects(text, head, tail) != _distant_effects(old_text, head, tail):
        return list(scan(text))
    # A fence can end because of the line below it, so one unchanged block is found again.
    blocks = old[: max(0, bisect_left(old, head, key=_END) - 1)]
    growth = len(text) - len(old_text)
    for block in scan(text, blocks[-1].end if blocks else 0):
        blocks.append(block)
        index = bisect_left(old, block.end - growth, key=_END)
        if (
            block.end > len(text) - tail
            and index < len(old)
            and old[index].end + growth == block.end
        ):
            return blocks + [
                Block(kind, start + growth, end + growth, title, level)
                for kind, start, end, title, level in old[index + 1 :]
            ]
    return blocks


def _distant_effects(text: str, head: int, tail: int) -> tuple[int, bool]:
    """Returns what an edit can change far above itself: where front matter or a comment ends."""
    return front_matter_end(text), "-->" in text[max(0, head - 2) : len(text) - tail + 2]
