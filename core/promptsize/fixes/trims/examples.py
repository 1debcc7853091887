"""Finds a text's examples, each as a stretch that can go alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from promptsize.base.text.ranges import Range
from promptsize.fixes.trims.last_example import ASKERS, sure_end
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.never_trim import title_key
from promptsize.syntax.markdown.outline import Section

# A list of qualifiers, since "Add examples" or "Examples folder" heads instructions.
_TITLE = re.compile(
    r"(?:(?:few shot|good|bad|positive|negative|usage|input|output|code|worked|more|some|quick"
    r"|full|complete|additional|concrete|practical|response|conversation|dialogue) )*"
    r"(?:example(?P<many>s)?|sample(?= ))"
    r"(?: (?:output|input|usage|conversation|dialogue|response|interaction|exchange|format"
    r"|session|question|prompt)(?P<many_kinds>s)?)?(?: ?#?\d+\b.*| [a-z]| ?[:(—–].*| of .*)?"
    r"|(?P<cjk>示例|範例|范例|例|使用例|例文|예시)\s*\d*"
)
_NUMBERED = re.compile(r"[*_]*example\b[ #]*\w{0,3}[*_]*(?:[:.)(—–-]| [-—–(]|\s*$)", re.I | re.M)
_SPEAKER = re.compile(rf"[*_]*(?:{'|'.join(ASKERS)})[*_]*:", re.IGNORECASE)


class Example(NamedTuple):
    name: str
    start: int
    end: int
    section: Section | None = None
    """The section that it is, unless it is one of several in a section's own text."""

    @property
    def is_card_block(self) -> bool:
        return bool(self.section and self.section.kind == "example")


def example_sections(text: Trimmable) -> Iterator[Section]:
    done = 0
    for section in text.outline.sections:
        if section.start < done:
            continue
        is_example = section.kind == "example" or _TITLE.fullmatch(title_key(section.title))
        # The only H1 is the whole document, unless the prompt starts above it.
        is_document = section is text.outline.title and not text.text[: section.start].strip()
        if is_example and not is_document:
            done = section.end
            yield section


def anchoring_h1(text: Trimmable, shown: Sequence[Section]) -> Section | None:
    """Finds an example whose heading must stay, unless the author says that it may go.

    Without it a protected H1 would be the only one, whose title protects no subsections.
    """
    top = [section for section in text.outline.sections if section.level == 1]
    staying = [section for section in top if section not in shown]
    if len(staying) == 1 and staying[0].sections and staying[0] in text.measured.protected_sections:
        return next((section for section in top if section in shown), None)
    return None


def examples(text: Trimmable, shown: Sequence[Section]) -> list[Example]:
    """Lists the examples in these sections. Each runs to the next, or to its section's end."""
    return [example for section in shown for example in _in_section(text, section)]


def removable(text: Trimmable, shown: Sequence[Section]) -> list[Example]:
    """Lists the examples that may go, each with the stretch that goes with it."""
    found = examples(text, shown)
    spans = [span if span and text.allows(*span) else None for span in _sure_spans(text, found)]
    holders = (each for top in shown for each in (top, *top.descendants()) if _holds_several(each))
    # A heading goes with the last example to go, which is the first. Inner headings come first.
    for section in list(holders)[::-1]:
        first, last = (bisect_left(found, at, key=_start) for at in (section.start, section.end))
        inside = list(filter(None, spans[first:last]))
        if inside and len(inside) == last - first:
            spans[first] = _with_heading(text, section, inside) or inside[0]
    pairs = zip(found, spans, strict=True)
    return [each._replace(start=span[0], end=span[1]) for each, span in pairs if span]


def _holds_several(section: Section) -> bool:
    match = _TITLE.fullmatch(title_key(section.title))
    return bool(match and (match["many"] or match["many_kinds"] or match["cjk"]))


def _in_section(text: Trimmable, section: Section) -> list[Example]:
    if _holds_several(section) and (found := _subsections(text, section) or _listed(text, section)):
        return found
    return [Example(section.title, section.start, section.end, section)]


def _subsections(text: Trimmable, section: Section) -> list[Example]:
    # A lone heading inside only titles the examples again, unless it says that it is one.
    while len(section.sections) == 1 and section.sections[0].kind == "heading":
        if _TITLE.fullmatch(title_key(section.sections[0].title)):
            break
        section = section.sections[0]
    # Where some say that they are examples, the others are something else.
    if titled := [each for each in section.sections if _TITLE.fullmatch(title_key(each.title))]:
        return examples(text, titled)
    return [Example(each.title, each.start, each.end, each) for each in section.sections]


def _listed(text: Trimmable, section: Section) -> list[Example]:
    end = section.end
    if section.kind == "tag":
        end = text.text.rindex("</", section.body, section.end)
    blocks = text.blocks_between(section.body, end)
    starts: list[int] = []
    for opening in (_NUMBERED, _SPEAKER):
        starts = starts or [b.start for b in blocks if opening.match(text.text, b.start)]
    if not starts and len(blocks) <= 2 and blocks and blocks[-1].kind == "List":
        starts = [item.start for item in text.items[blocks[-1]]]
    if not starts and all(block.kind == "CodeBlock" for block in blocks):
        starts = [block.start for block in blocks]
    return [
        Example(f"{section.title} {number}", *span)
        for number, span in enumerate(pairwise([*starts, end]), 1)
    ]


def _sure_spans(text: Trimmable, found: Sequence[Example]) -> Iterator[Range | None]:
    """Yields each example's stretch, or None where its end is unsure."""
    run: list[Range] = []
    for index, (_, start, end, section) in enumerate(found, 1):
        if index < len(found) and found[index].start == end:
            run.append((start, end))
            yield start, end
            continue
        is_closed = section and section.kind != "heading"
        last = end if is_closed else sure_end(text, (start, end), run)
        yield (start, last) if last else None
        run = []


def _with_heading(text: Trimmable, section: Section, spans: Sequence[Range]) -> Range | None:
    """Widens a section's examples to its heading, if that would mean nothing without them."""
    lead, end = text.text[section.body : spans[0][0]].strip(), spans[-1][1]
    if section.kind == "tag":
        has_more = not text.text[end : section.end].lstrip().startswith("</")
        end = section.end
    else:
        has_more = any(each.start >= end for each in section.sections)
    has_more = has_more or any(text.text[one[1] : two[0]].strip() for one, two in pairwise(spans))
    only_leads_in = not lead or (lead.endswith(":") and "\n" not in lead)
    may_go = only_leads_in and not has_more and text.allows(section.start, end)
    return (section.start, end) if may_go else None


def _start(example: Example) -> int:
    return example.start
