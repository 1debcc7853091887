"""Finds a text's examples, each as a stretch that can go alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.never_trim import title_key
from promptsize.syntax.markdown.outline import Section
from promptsize.syntax.markdown.prose import Element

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
_SPEAKER = re.compile(r"[*_]*(?:user|human|customer|input|question|q)[*_]*:", re.IGNORECASE)
_TURN = re.compile(r"[*_]*\w+(?: \w+)?[*_]*:")
_CLOSING = re.compile(
    r"(?i)[*_]*(?:now|remember|important|note|always|never|do not|don't|finally|make sure)\b"
)


class Example(NamedTuple):
    name: str
    start: int
    end: int


def example_sections(text: Trimmable) -> Iterator[Section]:
    done = 0
    for section in text.outline.sections:
        is_example = section.kind == "example" or _TITLE.fullmatch(title_key(section.title))
        # The only H1 is the whole document, unless the prompt starts above it.
        is_document = section is text.outline.title and not text.text[: section.start].strip()
        if is_example and section.start >= done and not is_document:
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


def examples(text: Trimmable, section: Section) -> list[Example]:
    """Lists the examples in a section that may go, in the order of the text."""
    match = _TITLE.fullmatch(title_key(section.title))
    whole = _without_closing_words(text, Example(section.title, section.start, section.end))
    holds_several = match and (match["many"] or match["many_kinds"] or match["cjk"])
    found = (_subsections(text, section) or _listed(text, section)) if holds_several else []
    if found:
        found[-1] = _without_closing_words(text, found[-1])
    if not found or (len(found) == 1 and _is_mere_heading(text, section, found)):
        found = [whole]
    elif _is_mere_heading(text, section, found) and text.allows(section.start, section.end):
        # The heading goes with the last example to go, which is the first.
        found[0] = whole._replace(name=found[0].name)
    return [each for each in found if text.allows(each.start, each.end)]


def _subsections(text: Trimmable, section: Section) -> list[Example]:
    # A lone heading inside only titles the examples again.
    while len(section.sections) == 1 and section.sections[0].kind == "heading":
        section = section.sections[0]
    # Where some say that they are examples, the others are something else.
    if titled := [each for each in section.sections if _TITLE.fullmatch(title_key(each.title))]:
        return [example for each in titled for example in examples(text, each)]
    return [Example(each.title, each.start, each.end) for each in section.sections]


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
    if len(starts) > 1:
        # Nothing marks the end of the last, so it is taken to be no longer than the others.
        longest = max(len(text.blocks_between(*span)) for span in pairwise(starts))
        rest = text.blocks_between(starts[-1], end)[longest:]
        end = next((b.start for b in rest if not _continues(text, b)), end)
    return [
        Example(f"{section.title} {number}", *span)
        for number, span in enumerate(pairwise([*starts, end]), 1)
    ]


def _continues(text: Trimmable, block: Element) -> bool:
    return block.kind == "CodeBlock" or bool(_TURN.match(text.text, block.start))


def _without_closing_words(text: Trimmable, example: Example) -> Example:
    """Ends an example before a closing instruction, which in prompts often has no heading."""
    if text.text[example.start : example.end].lstrip().startswith("<"):
        return example
    blocks = [b for b in text.blocks_between(example.start, example.end) if b.kind != "Heading"]
    for block in blocks[1:]:
        is_divider = block.kind == "Rule" and block is not blocks[-1]
        if is_divider or (block.kind == "Paragraph" and _CLOSING.match(text.text, block.start)):
            return example._replace(end=block.start)
    return example


def _is_mere_heading(text: Trimmable, section: Section, found: list[Example]) -> bool:
    """Tells whether nothing else in a section would mean anything without its examples."""
    lead = text.text[section.body : found[0].start].strip()
    between = "".join(text.text[one.end : two.start] for one, two in pairwise(found))
    rest = text.text[found[-1].end : section.end].strip()
    only_closes = not rest or (section.kind == "tag" and "\n" not in rest)
    return (
        (not lead or (lead.endswith(":") and "\n" not in lead))
        and only_closes
        and not between.strip()
    )
