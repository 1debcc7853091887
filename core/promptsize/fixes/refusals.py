"""Why a file can't be made to fit, and what would help."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.fixes.deferring.dialogue import how_to_free, room_lacking
from promptsize.fixes.draft import Draft
from promptsize.fixes.edited_file import EditedFile
from promptsize.fixes.goal import BrokenLimit, Goal
from promptsize.fixes.remedies import Option, Remedies, Staying, Way, remedies_for
from promptsize.model import wording
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.parts import MeasuredPart

_MOST_NAMED = 3


class Refusal(NamedTuple):
    path: Path
    reason: str
    ways: Sequence[Way] = ()
    options: Sequence[Option] = ()
    staying: Sequence[Staying] = ()
    attempt: Sequence[EditedFile] = ()
    """The files as a model shortened them, which wasn't enough to be written."""


def for_file(original: Draft, least: Draft, remarks: Sequence[str]) -> Iterator[Refusal]:
    """Explains each prompt that can't fit. `least` is the file with every trim that was allowed."""
    broken = list(Goal().broken(original))
    left = [limit for limit in broken if limit.size(least) > limit.most] or broken
    # One limit of each prompt is enough to explain.
    for limit in sorted({each.holder: each for each in left[::-1]}.values(), key=left.index):
        sentences = [_overshoot(limit, original)]
        if limit.size(least) < limit.size(original):
            sentences.append(_floor(limit, least))
        sentences += *_never_trim(limit, original), *_held_by_others(limit, original), *remarks
        sentences += how_to_free(least)
        ways, options, staying = remedies_for(limit, least)
        unsaid = [each for each in staying if not any(f'"{each.title}"' in r for r in remarks)]
        yield Refusal(original.path, " ".join(sentences), ways, options, unsaid)


def for_crowded(original: Draft, least: Draft) -> Refusal:
    """Explains a card that is within its budgets, but whose fixed content crowds out the chat."""
    short = wording.counted(room_lacking(original), "token")
    sentences = [f"Its fixed content leaves too little room for chat, by {short}."]
    if saving := room_lacking(original) - room_lacking(least):
        sentences.append(f"Moving its example dialogue only frees {saving:,}.")
    return Refusal(original.path, " ".join([*sentences, *how_to_free(least)]))


def for_bundle(least: Bundle, member: Draft) -> Refusal:
    """Explains a bundle that can't fit, with advice about one of its files."""
    sentences = [f'Bundle "{least.name}" is over its budget.']
    limits = (each for each in Goal([least]).broken(member) if each.holder is least)
    if limit := next(limits, None):
        sentences += _floor(limit, member), *_held_by_others(limit, member)
    return Refusal(
        member.path, " ".join(sentences), *(remedies_for(limit, member) if limit else Remedies())
    )


def for_unnamed(bundle: Bundle, unnamed: Sequence[Path], largest: Draft) -> Refusal:
    """Explains a bundle that is over, when none of its files may be edited."""
    reason = f'Bundle "{bundle.name}" is over its budget.{naming(unnamed, largest)}'
    return Refusal(largest.path, reason)


def naming(unnamed: Sequence[Path], draft: Draft) -> str:
    """Returns a sentence to add about the files of a bundle that the user didn't name."""
    return f" Name {_names(unnamed, draft)} too, to let fix take from there." if unnamed else ""


def _overshoot(limit: BrokenLimit, draft: Draft) -> str:
    subject = limit.subject(draft)
    if limit.section is None:
        return wording.overshoot(subject, limit.unit, limit.most)
    size, place = limit.size(draft), f' of "{wording.title(subject.name)}"' if subject.name else ""
    return (
        f'The section "{wording.title(limit.section)}"{place}: {_amount(limit, draft, size)}, '
        f"{size - limit.most:,} over its budget of {limit.most:,}."
    )


def _floor(limit: BrokenLimit, least: Draft) -> str:
    return f"The trims allowed only get it to {_amount(limit, least, limit.size(least))}."


def _amount(limit: BrokenLimit, draft: Draft, size: int) -> str:
    precision = limit.subject(draft).precision.in_unit(limit.unit.name)
    if limit.section is not None:
        precision = precision._replace(floor=False)
    return precision.counted(size, limit.unit.name)


def _never_trim(limit: BrokenLimit, draft: Draft) -> Iterator[str]:
    if limit.unit.is_tokens and limit.section is None:
        parts = (part for part in limit.counted(draft) if isinstance(part, MeasuredPart))
        if protected := sum(part.protected_tokens for part in parts):
            yield f"Never-trim: {protected:,}."


def _held_by_others(limit: BrokenLimit, draft: Draft) -> Iterator[str]:
    """Says when text stays for another prompt's sake, since nothing in the text shows that."""
    texts = filter(None, (draft.trimmable(part.text) for part in limit.counted(draft)))
    holding = (
        text
        for text in texts
        for stretch in text.protected
        for start, end in text.measured.protected.outside(*stretch)
        if text.text[start:end].strip()
    )
    if not (held := next(holding, None)):
        return
    path = held.passage.location.source.path
    claims = draft.revision.claims(path)
    if claims.broken:
        names = _names(claims.broken, draft)
        yield f"Text stays because a broken prompt may protect it: mend {names}."
    elif others := [each for each in claims.protectors if each not in (draft.path, path)]:
        yield f"Text stays because another prompt protects it, through {_names(others, draft)}."
    else:
        yield "Text stays because another prompt protects it."


def _names(paths: Sequence[Path], draft: Draft) -> str:
    root = draft.project.budgets.root_of(draft.path)
    names = [Path(os.path.relpath(path, root)).as_posix() for path in paths[:_MOST_NAMED]]
    if rest := paths[_MOST_NAMED:]:
        names.append(f"{len(rest):,} more")
    return wording.listed(names)
