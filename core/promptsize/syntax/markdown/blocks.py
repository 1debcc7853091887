"""Finds the lines that give Markdown its structure.

CommonMark parsers hide a heading that stands directly below `<instructions>`, which prompts do all
the time, so this scans for headings, tags and fences itself.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from promptsize.base.text.source import line_end, line_start
from promptsize.syntax.front_matter import front_matter_end

_LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])[ \t]+"
# The leading newline is a literal that the engine can skip to, which `^` is not.
_STRUCTURE = re.compile(
    r"\n(?=[-#=<`~ \t>*+\d])(?:"
    r" {0,3}(?P<hashes>#{1,6})(?:[ \t](?P<heading>.*))?$"
    rf"|(?P<margin>[ \t>]*+(?:{_LIST_MARK})?)(?P<fence>`{{3,}}+(?=[^`\n]*$)|~{{3,}})"
    r"| {0,3}(?P<underline>=+|-+)[ \t]*$"
    r"| {0,3}(?P<comment><!--)"
    r"|[ \t]*+<(?P<slash>/?)(?P<tag>[^\W\d][\w:.-]*+)(?:[ \t][^<>\n]*)?(?<!/)>"
    r"[ \t]*(?:<!--.*-->[ \t]*)?$)",
    re.MULTILINE,
)
_NOT_A_PARAGRAPH = re.compile(rf"[ \t]*(?:{_LIST_MARK}|[>|]|(?:[*_][ \t]*){{3,}}$)")

BlockKind = Literal["front-matter", "heading", "open", "close", "fence"]


class Block(NamedTuple):
    kind: BlockKind
    start: int
    end: int
    """The offset past its last line break."""
    title: str = ""
    level: int = 0


def scan(text: str, done: int = 0) -> Iterator[Block]:
    """Yields the blocks from `done` on, which is the start of the text or the end of a block."""
    if not done and (done := front_matter_end(text)):
        yield Block("front-matter", 0, done, "(front matter)")
    # A match starts at a newline of `padded`, which is that line's own offset in `text`.
    padded = f"\n{text}"
    closing = 0
    while match := _STRUCTURE.search(padded, done):
        start, previous, kind = match.start(), done, match.lastgroup
        done = min(match.end(), len(text))
        if kind in ("heading", "hashes"):
            yield Block(
                "heading", start, done, _title(match["heading"] or ""), len(match["hashes"])
            )
        elif kind == "tag":
            yield Block("close" if match["slash"] else "open", start, done, match["tag"])
        elif kind == "fence":
            done = _fence_end(text, line_end(text, start), match["margin"], match["fence"])
            yield Block("fence", start, done)
        elif kind == "comment":
            # Once one comment is never closed, neither is any below it.
            if closing >= 0:
                closing = text.find("-->", start)
            done = min(line_end(text, max(start, closing)) + 1, len(text))
        elif (first := _paragraph_start(text, previous, start)) < start:
            level = 1 if "=" in match["underline"] else 2
            yield Block("heading", first, done, _title(text[first:start]), level)


def _title(line: str) -> str:
    before, *comments = line.split("<!--")
    words = "".join([before, *(comment.partition("-->")[2] for comment in comments)]).split()
    return " ".join(words[:-1] if words and not words[-1].strip("#") else words)


def _fence_end(text: str, after_opening: int, margin: str, fence: str) -> int:
    width = len(margin.expandtabs(4))
    quote = ">" if ">" in margin else ""
    closing = rf"[ \t{quote}]{{0,{width + 3}}}{fence[0]}{{{len(fence)},}}[ \t]*(?:\n|\Z)"
    if margin.strip() or width > 3:
        # Inside a list or a quote, a line that leaves it ends the fence too.
        closing += r"|(?![ \t]*>)" if quote else r"|(?=\S)"
    match = re.compile(rf"\n(?:{closing})").search(text, after_opening)
    return match.end() if match else len(text)


def _paragraph_start(text: str, floor: int, end: int) -> int:
    """Returns where the plain paragraph that ends at `end` starts, or `end` if there is none."""
    start = end
    while start > floor:
        above = line_start(text, start - 1)
        line = text[above : start - 1]
        if not line.strip():
            break
        if _NOT_A_PARAGRAPH.match(line):
            return end
        start = above
    return end if text.startswith(("    ", "\t", "<"), start) else start
