"""Where the last example ends. Prompts often close with an instruction that has no heading."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptsize.base.text.ranges import Range
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.syntax.markdown.prose import Element

_LABEL = re.compile(r"[*_]*(\w+(?: \w+)?)[*_]*:")
_CLOSING = re.compile(
    r"(?i)[*_]*(?:now|remember|important|note|always|never|do not|don't|finally|make sure)\b"
)


class _Shape(NamedTuple):
    kind: str
    label: str
    """What it opens with before a colon, such as the name of a speaker."""
    sets_apart: bool
    """It follows another block, and is a rule line or opens as closing words do."""


def sure_end(text: Trimmable, last: Range, others: Sequence[Range]) -> int | None:
    """Returns where an example ends, or None if it can't be told from the text after it.

    `others` are the examples directly above it, which show what one looks like.
    """
    blocks = _blocks(text, last)
    shapes = _shapes(text, blocks)
    patterns = {_shapes(text, _blocks(text, each)) for each in others}
    labels = {shape.label for pattern in patterns for shape in pattern if not shape.sets_apart}
    usual = next(iter(patterns)) if len(patterns) == 1 else ()
    like_the_others = len(usual) if shapes[: len(usual)] == usual else 0
    in_tags = text.inside_tags_between(*last)

    for index in range(max(1, like_the_others), len(blocks)):
        block, shape, above = blocks[index], shapes[index], blocks[index - 1]
        if block.start in in_tags or (shape.kind == "Rule" and block is blocks[-1]):
            continue
        if shape.sets_apart:
            return block.start
        is_turn = shape.label and (shape.label in labels if others else shapes[0].label)
        is_led_to = above.kind == "Heading" or _leads_in(text, above)
        if not (is_turn or is_led_to or shape.kind in ("CodeBlock", "BlockQuote", "Heading")):
            return block.start if index == like_the_others else None
    return last[1]


def _blocks(text: Trimmable, example: Range) -> list[Element]:
    """Lists an example's blocks, without its own heading."""
    blocks = text.blocks_between(*example)
    return blocks[1:] if blocks and blocks[0].kind == "Heading" else blocks


def _shapes(text: Trimmable, blocks: Sequence[Element]) -> tuple[_Shape, ...]:
    shapes: list[_Shape] = []
    for block in blocks:
        label = _LABEL.match(text.text, block.start)
        name = label[1].lower().rstrip("0123456789") if label else ""
        closes = block.kind == "Paragraph" and _CLOSING.match(text.text, block.start)
        shapes.append(_Shape(block.kind, name, bool(shapes and (closes or block.kind == "Rule"))))
    return tuple(shapes)


def _leads_in(text: Trimmable, block: Element) -> bool:
    return text.text[block.start : block.end].rstrip("*_ \r\n").endswith(":")
