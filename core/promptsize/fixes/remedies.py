"""What would make a prompt fit, when the means that were allowed don't."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from promptsize.base.text.source import Location
from promptsize.fixes.deferring.dialogue import dialogue_moved
from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import BrokenLimit, Goal
from promptsize.fixes.moving.ranking import is_critical, is_stressed
from promptsize.fixes.moving.search import all_moved
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.rewriting.excerpts import USUAL_SHARE, counted_excerpts
from promptsize.fixes.trims.chosen import removal, why_it_stays
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection, walk
from promptsize.model.measuring.protection import by_file

_MOST_OPTIONS = 8
_MOST_TRIED = 32
_MOST_STAYING = 3


class Way(NamedTuple):
    """A means that keeps every instruction. What a rewrite saves is only an estimate."""

    means: Literal["move", "rewrite"]
    size: int
    unit: str
    is_enough: bool


class Option(NamedTuple):
    """A section that could be dropped."""

    title: str
    tokens: int
    size: int
    """How much that lowers what the broken limit measures."""
    unit: str
    is_enough: bool
    """The prompt or the bundle would then fit."""
    inside: str | None
    """The title of another option that holds it, so that their savings don't add up."""
    trims: Sequence[Proposal]


class Staying(NamedTuple):
    """A large section that is no option."""

    title: str
    tokens: int
    reason: str


class Remedies(NamedTuple):
    ways: Sequence[Way] = ()
    options: Sequence[Option] = ()
    staying: Sequence[Staying] = ()


class _Placed(NamedTuple):
    part: Measured
    around: Sequence[Measured]
    """The parts that hold it, outermost first."""


def remedies_for(limit: BrokenLimit, draft: Draft) -> Remedies:
    by_title: defaultdict[str, list[tuple[_Placed, Proposal]]] = defaultdict(list)
    staying: dict[str, Staying] = {}
    for placed in _counted(limit, draft):
        if _is_essential(placed.part):
            continue
        part, trim = placed.part, removal(draft, placed.part)
        if trim and not _is_critical(placed):
            by_title[part.name].append((placed, trim))
        elif isinstance(part, MeasuredSection) and not _is_the_document(part):
            reason = "it is marked as critical" if trim else why_it_stays(draft, part)
            # Of sections within sections, the outermost says it all.
            if staying.keys().isdisjoint(each.name for each in placed.around):
                staying[part.name] = Staying(part.name, part.tokens, reason)
    # Dropping a title drops every section that has it.
    droppable = {title: each for title, each in by_title.items() if title not in staying}
    largest = sorted(staying.values(), key=lambda each: -each.tokens)[:_MOST_STAYING]
    return Remedies(list(_ways(limit, draft)), _options(limit, draft, droppable), largest)


def _ways(limit: BrokenLimit, draft: Draft) -> Iterator[Way]:
    size, unit = limit.size(draft), limit.unit
    goal = Goal([limit.holder] if isinstance(limit.holder, Bundle) else [])
    moved = all_moved(dialogue_moved(draft).draft, goal)
    if (saving := size - limit.size(moved)) > 0:
        yield Way("move", saving, unit.name, size - saving <= limit.most)
    tokens = size if unit.is_tokens else limit.subject(draft).tokens
    prose = sum(each.tokens for each in counted_excerpts(draft, limit))
    if saving := round(USUAL_SHARE * prose * size / max(1, tokens)):
        yield Way("rewrite", saving, unit.name, size - saving <= limit.most)


def _options(
    limit: BrokenLimit, draft: Draft, by_title: dict[str, list[tuple[_Placed, Proposal]]]
) -> list[Option]:
    """Lists the smallest sections that are enough alone, then the largest of the rest.

    Any that stress a rule come after all the others.
    """
    tokens = {
        title: sum(each.part.tokens for each, _ in found) for title, found in by_title.items()
    }
    options, size = [], limit.size(draft)
    for title in sorted(tokens, key=lambda title: -tokens[title])[:_MOST_TRIED]:
        trims = [trim for _, trim in by_title[title]]
        result = draft.after(trims)
        if result and (saving := size - limit.size(result)) > 0:
            fits = limit.subject(result).fits
            options.append(Option(title, tokens[title], saving, limit.unit.name, fits, None, trims))

    def order(option: Option) -> tuple[bool, bool, int]:
        stresses = any(is_stressed(each.part.location.text) for each, _ in by_title[option.title])
        return stresses, not option.is_enough, option.size if option.is_enough else -option.size

    shown = {option.title: option for option in sorted(options, key=order)[:_MOST_OPTIONS]}
    for title, option in shown.items():
        holders = (each.name for each in by_title[title][0][0].around[::-1] if each.name != title)
        shown[title] = option._replace(inside=next(filter(shown.__contains__, holders), None))
    return list(shown.values())


def _counted(limit: BrokenLimit, draft: Draft) -> Iterator[_Placed]:
    """Yields the sections and parts that count towards a limit, each before those inside it."""
    places = by_file(map(_place, (p for p in limit.counted(draft) if p.text or p.overhead)))
    waiting = [_Placed(part, ()) for each in limit.prompts(draft) for part in each.parts][::-1]
    while waiting:
        part, around = placed = waiting.pop()
        if part.loads == "always":
            waiting += (_Placed(each, (*around, part)) for each in part.parts[::-1])
            source, start, end = part.location
            if source.path in places and places[source.path].overlaps(start, end):
                yield placed


def _place(part: Measured) -> Location:
    return (
        part.text.passage.location
        if isinstance(part, MeasuredPart) and part.text
        else part.location
    )


def _is_essential(part: Measured) -> bool:
    """Tells whether it is a part that the prompt can't do without, or all of such a part's text."""
    if not (part.text and part.text.parsed.essential):
        return False
    if isinstance(part, MeasuredPart):
        return True
    written = part.text.passage.text
    return not (written[: part.section.start] + written[part.section.end :]).strip()


def _is_critical(placed: _Placed) -> bool:
    """Tells whether its own title says so, or that of a section around it or inside it."""
    parts = (*placed.around, *walk([placed.part]))
    sections = (each for each in parts if isinstance(each, MeasuredSection))
    return any(is_critical(each.name) for each in sections if not _is_the_document(each))


def _is_the_document(part: MeasuredSection) -> bool:
    return part.kind not in ("heading", "tag") or (
        part.section is part.text.outline.title and bool(part.parts)
    )
