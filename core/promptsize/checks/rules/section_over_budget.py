"""A section or a card's field is past its own limit in `sections`.

A section includes its heading and subsections. Sections with the same title are judged separately.
"""

from collections.abc import Iterator

from promptsize.base.text.source import Location
from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.broken_limits import oversized_sections
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.parts import Measured, MeasuredSection
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterator[Problem]:
    for part, _, most in oversized_sections(prompt):
        size = prompt.precision.counted(part.tokens, "token")
        over = prompt.precision.over(part.tokens - most)
        message = (
            f'"{wording.title(part.name)}": {size}, {over} its own '
            f"budget of {most:,} ({prompt.tokenizer})."
        )
        overshoot = Overshoot(part.tokens, "token", title_key(part.name))
        yield Problem(RULE.name, _beyond(part, most), message, overshoot=overshoot)


def _beyond(part: Measured, most: int) -> Location:
    text = part.text
    if text is None:
        return part.location
    start, end = 0, len(text.passage.text)
    if isinstance(part, MeasuredSection):
        start, end = part.section.start, part.section.end
    index = (text.tokens_between(0, start) if start else 0) + max(0, most - part.overhead)
    crossing = text.locate_from(text.tally.start_of(index))
    return crossing._replace(end=max(crossing.start, text.passage.locate(start, end).end))


RULE = Rule("section-over-budget", "error", __doc__, check_prompt=check)
