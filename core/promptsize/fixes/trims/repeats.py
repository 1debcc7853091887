"""Trims that take out the second copy of a section, a paragraph or a bullet."""

import re
from collections import ChainMap
from collections.abc import Iterator
from itertools import pairwise

from promptsize.base.progress import checkpoint
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.never_trim import title_key
from promptsize.syntax.markdown.links import heading_anchors
from promptsize.syntax.markdown.outline import Section

_SHORTEST_PROSE = 40
_LONGEST_REPEAT = 4000
_CASE = re.compile(r"(?:if|when|unless|otherwise|else|for|case|while)\b")


def repeats(text: Trimmable, shown: Ranges) -> Iterator[Proposal]:
    """`shown` is text that shows a format, as examples do."""
    # The copy that stays must not be in something else that may go.
    may_go = Ranges([*shown, *((section.start, section.end) for section in text.offered)])
    gone = []
    for section in _repeated_sections(text, text.outline.root, may_go, ChainMap()):
        if not _is_linked_to(text, section) and (edits := text.section_removal(section)):
            gone.append((section.start, section.end))
            yield text.trim(edits)
    yield from _repeated_blocks(text, Ranges([*may_go, *gone]))


def _repeated_sections(
    text: Trimmable, parent: Section, may_go: Ranges, said: ChainMap[tuple[str, str], Section]
) -> Iterator[Section]:
    """Finds the sections that say again, title and all, what was `said` at their level or above.

    The same "Setup" below "Linux" and below "Windows" says two things.
    """
    said = said.new_child()
    for before, section in pairwise([None, *parent.sections]):
        checkpoint()
        if section is None or section.start in may_go:
            continue
        copy = section.title, _content(text, section)
        # A heading with nothing below it heads the next section, whatever their levels.
        if copy in said and copy[1] and (before is None or _content(text, before)):
            yield section
        else:
            yield from _repeated_sections(text, section, may_go, said)
            said[copy] = section


def _is_linked_to(text: Trimmable, copy: Section) -> bool:
    """Tells whether a link leads to a numbered anchor that would be lost or renumbered."""
    names = heading_anchors([copy, *copy.descendants()]).values()
    return any(re.search(rf"#{re.escape(name)}-\d", text.text) for name in names)


def _content(text: Trimmable, section: Section) -> str:
    """Returns a section's lines without the blank ones. Indentation may have a meaning."""
    lines = text.text[section.body : section.end].split("\n")
    return "\n".join(filter(None, map(str.rstrip, lines)))


def _repeated_blocks(text: Trimmable, may_go: Ranges) -> Iterator[Proposal]:
    # What holds "if the user is an admin" must be said again for an owner.
    cases = Ranges(
        (s.start, s.end) for s in text.outline.sections if _CASE.match(title_key(s.title))
    )
    bodies = {text.removal(s.body, s.end)[:2] for s in text.outline.sections if s.body < s.end}
    seen = set()
    paragraphs = (each for each in text.elements["Paragraph"] if each.parent is None)
    for block in sorted([*paragraphs, *text.elements["Item"]], key=lambda each: each.start):
        checkpoint()
        if block.end - block.start > _LONGEST_REPEAT:
            continue
        words = " ".join(text.text[block.start : block.end].split())
        if block.kind == "Item":
            can_repeat = words[0] in "-*+" and any(map(str.isalnum, words))
        else:
            leads_in = words.rstrip("*_").endswith(":")
            can_repeat = len(words) >= _SHORTEST_PROSE and not leads_in and block.start not in cases
        if not can_repeat or block.start in may_go:
            continue
        if (block.parent, words) in seen:
            edit = text.removal(*block.range)
            # A section whose only paragraph went would seem to say nothing.
            if text.allows(edit.start, edit.end) and edit[:2] not in bodies:
                yield text.trim([edit])
        seen.add((block.parent, words))
