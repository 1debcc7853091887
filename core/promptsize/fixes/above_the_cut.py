"""Quick fixes that move protected text to where its host won't cut it."""

from collections.abc import Sequence

from promptsize.base.text.edits import Edit
from promptsize.base.text.ranges import Range, Ranges
from promptsize.checks.host_findings import protected_name, sections_in
from promptsize.fixes.offer import QuickFix, offer
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.verifier import Revision
from promptsize.model.hosts.breaches import breaches
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.text import MeasuredText
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.outline import after_blank_lines

_MOST_SINGLE_MOVES = 3
_DEEPEST = 6


def moves_above_the_cut(start: Revision, prompt: MeasuredPrompt) -> list[QuickFix]:
    """Offers to move all the cut text at once, then each stretch alone, where that works."""
    text, cut = prompt.body.text, _cut(prompt)
    if not (text and cut):
        return []
    choices = [cut]
    if len(cut) > 1:
        choices += ([each] for each in cut[:_MOST_SINGLE_MOVES])
    fixes: list[QuickFix] = []
    for moved in choices:
        edits = _move(text, moved)
        staying = _without_whitespace(prompt, sorted({*cut} - {*moved}))
        name = protected_name(text, *moved[0]) if len(moved) == 1 else "all never-trim text"
        title = f"Move {name} above the cut"
        if edits and (revision := start.after(Proposal(title, {prompt.source: edits}))):
            [after] = revision.analyse(prompt.path).prompts
            if _without_whitespace(after, _cut(after)) in staying:
                fixes.append(offer(title, revision, "never-trim-cut", preferred=not fixes))
    return fixes


def _cut(prompt: MeasuredPrompt) -> list[Range]:
    own = (each for each in breaches(prompt) if each.part is prompt.body)
    return list(Ranges(stretch for each in own for stretch in each.lost_protected()))


def _without_whitespace(prompt: MeasuredPrompt, stretches: Sequence[Range]) -> str:
    return "".join("".join(prompt.source.text[start:end].split()) for start, end in stretches)


def _move(text: MeasuredText, moved: Sequence[Range]) -> list[Edit]:
    written = text.passage.text
    levels = [_level(text, *each) for each in moved]
    destination = _destination(text, min(levels))
    if destination >= moved[0][0]:
        return []
    # Text with no heading goes first, and deep headings next, so that none joins another's section.
    order = sorted(zip(levels, moved, strict=True), key=lambda each: -each[0])
    pieces = [written[start:end] for _, (start, end) in order]
    block = "".join(p if p.endswith("\n\n") else p.rstrip("\n") + "\n\n" for p in pieces)
    return [Edit(destination, destination, block), *(Edit(*each) for each in moved)]


def _level(text: MeasuredText, start: int, end: int) -> int:
    """Returns the level of a stretch's highest heading.

    Tags and marked regions close themselves, so they fit anywhere.
    """
    levels = [each.level for each in sections_in(text, start, end)]
    return min(filter(None, levels)) if levels and levels[0] else _DEEPEST + 1


def _destination(text: MeasuredText, level: int) -> int:
    """Finds the first unprotected heading that would end a section of this level."""
    outline = text.outline
    siblings = outline.title.sections if outline.title else outline.root.sections
    for section in siblings:
        ends_it = level > _DEEPEST or 0 < section.level <= level
        is_free = not text.protected.covers(section.start, section.body)
        if ends_it and is_free and section.kind != "front-matter":
            return section.start
    return after_blank_lines(outline.text, front_matter_end(outline.text))
