"""Where the last example ends. Prompts often close with an instruction that has no heading."""

from collections.abc import Sequence

from promptsize.base.text.ranges import Range
from promptsize.fixes.trims.example_shape import Segment, Shape, segments_of
from promptsize.fixes.trims.trimmable import Trimmable

ASKERS = ("user", "human", "customer", "input", "question", "q")
_ANSWERERS = ("assistant", "ai", "bot", "agent", "model", "output", "response", "answer", "a")


def sure_end(text: Trimmable, last: Range, others: Sequence[Range]) -> int | None:
    """Returns where an example ends, or None if it can't be told from the text after it.

    `others` are the examples directly above it, which show what one looks like.
    """
    segments = segments_of(text, last)
    shapes = _shapes(segments)
    patterns = {_shapes(segments_of(text, each)) for each in others}
    labels = {shape.label for pattern in patterns for shape in pattern if not shape.sets_apart}
    turns = labels - {""} if others else _speakers(shapes)
    usual = next(iter(patterns)) if len(patterns) == 1 else ()
    like_the_others = len(usual) if shapes[: len(usual)] == usual else 0
    in_tags = text.inside_tags_between(*last)

    for index, (start, _, shape) in enumerate(segments[like_the_others:], like_the_others):
        if start in in_tags or (shape.kind == "Rule" and index == len(segments) - 1):
            continue
        is_expected = (
            index == 0 or shape.kind == "CodeBlock" or _leads_in(text, segments[index - 1])
        )
        belongs = shape.label in turns or (is_expected and shape.kind != "Heading")
        if belongs and not shape.sets_apart:
            continue
        is_complete = shape.sets_apart or 0 < like_the_others == index
        # Half a block left behind could turn an example's words into an instruction.
        return start if is_complete and shape.kind != "Line" else None
    return last[1]


def _shapes(segments: Sequence[Segment]) -> tuple[Shape, ...]:
    return tuple(segment.shape for segment in segments)


def _speakers(shapes: Sequence[Shape]) -> set[str]:
    """Finds the two sides of a lone dialogue. Any other label may open an instruction."""
    if not shapes or shapes[0].label not in ASKERS:
        return set()
    answerers = [shape.label for shape in shapes if shape.label in _ANSWERERS]
    return {shapes[0].label, *answerers[:1]}


def _leads_in(text: Trimmable, segment: Segment) -> bool:
    written = text.text[segment.start : segment.end]
    return segment.shape.kind == "Heading" or written.rstrip("*_ \r\n").endswith(":")
