"""The findings for a breach of a host's limit."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path

from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem, Severity
from promptsize.model.hosts.breaches import Breach, breaches
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.text import MeasuredText
from promptsize.syntax.markdown.outline import Section

_MOST_NAMES = 15
_CONSEQUENCES = {
    "tail-cut": " It drops everything from here on.",
    "middle-cut": " It drops the middle, from here to line {line}.",
    "skipped": " It skips the whole file.",
}


def limit_problems(prompt: MeasuredPrompt) -> Iterator[Problem]:
    for breach in breaches(prompt):
        if not breach.follows_cut:
            message = (
                f"{_size(breach, prompt)}, {_excess(breach)}.{_consequence(breach)}"
                f"{_losses(breach)}{_provisos(breach, prompt)} {breach.limit.remedy}"
            )
            severity, overshoot = _severity_and_overshoot(breach, prompt)
            yield Problem("host-limit", breach.place, message, severity, overshoot)


def protection_problems(prompt: MeasuredPrompt) -> Iterator[Problem]:
    for breach in breaches(prompt):
        severity, overshoot = _severity_and_overshoot(breach, prompt)
        for start, end in breach.lost_protected():
            assert breach.part and breach.part.text and breach.lost
            text, (first, last) = breach.part.text, breach.lost
            share = "all" if first <= start and end <= last else "part"
            advice = "Move it above the cut, or shorten what comes before it."
            if breach.follows_cut:
                advice = f"{_earlier(breach, prompt)} already used up its limit."
            message = (
                f"{breach.limit.owner} drops {share} of {protected_name(text, start, end)}, "
                f"which is never-trim. {advice}"
            )
            own = breach.part is prompt.body
            place = text.passage.locate(start, end).first_line() if own else breach.place
            yield Problem("never-trim-cut", place, message, severity, overshoot)


def protected_name(text: MeasuredText, start: int, end: int) -> str:
    names = [_quoted(s) for s in sections_in(text, start, end) if s in text.protected_sections]
    return _listed(names) or f"the text marked on line {text.passage.locate(start, end).line}"


def sections_in(text: MeasuredText, start: int, end: int) -> list[Section]:
    """Returns the sections that start in a stretch."""
    sections = text.outline.sections
    first, last = (bisect_left(sections, at, key=lambda each: each.start) for at in (start, end))
    return sections[first:last]


def _severity_and_overshoot(breach: Breach, prompt: MeasuredPrompt) -> tuple[Severity, Overshoot]:
    limit, part = breach.limit, breach.part
    name = f"{limit.id} {part.name}" if part and part is not prompt.body else limit.id
    overshoot = Overshoot(breach.size, limit.unit.name, name)
    file = prompt.parsed.host_file
    return "error" if file and limit.id in file.enforced else "warning", overshoot


def _size(breach: Breach, prompt: MeasuredPrompt) -> str:
    limit, part = breach.limit, breach.part
    size = _precision(breach, prompt).counted(breach.size, limit.unit.name)
    if breach.share.earlier:
        return f"{size} together with {_earlier(breach, prompt)}"
    if part is None:
        return f"{' and '.join(limit.keys)}: {size}"
    return size if part is prompt.body else f"{wording.title(part.name)}: {size}"


def _precision(breach: Breach, prompt: MeasuredPrompt) -> wording.Precision:
    """Returns no floor, since a host limits each file alone and not with what it imports."""
    return prompt.precision._replace(floor=False).in_unit(breach.limit.unit.name)


def _earlier(breach: Breach, prompt: MeasuredPrompt) -> str:
    return _listed([_relative(path, prompt) for path in breach.share.earlier])


def _excess(breach: Breach) -> str:
    limit, most = breach.limit, breach.share.most
    over = f"{breach.size - most:,} over"
    if limit.past_it == "advice":
        return f"{over} the {most:,} that {breach.limit.owner} advises"
    kind = "reported limit" if limit.second_hand else "limit"
    return f"{over} {limit.owner}'s {kind} of {most:,}"


def _consequence(breach: Breach) -> str:
    source, _, end = breach.place
    return _CONSEQUENCES.get(breach.limit.past_it, "").format(line=source.position(end)[0])


def _provisos(breach: Breach, prompt: MeasuredPrompt) -> str:
    sentences = [breach.share.proviso]
    file = prompt.parsed.host_file
    if breach.limit.as_saved and file and (ends := file.saved.count(b"\r\n")):
        sentences.append(f"Its CRLF line ends take {wording.counted(ends, 'byte')} more than LF.")
    return "".join(f" {each}" for each in sentences if each)


def _losses(breach: Breach) -> str:
    if not (breach.lost and breach.part and breach.part.text):
        return ""
    names = list(_lost_sections(breach.part.text.outline.root.sections, *breach.lost))
    losses = [_listed(names)]
    if breach.share.later:
        losses.append(f"all of {_listed(breach.share.later)}")
    return f" Lost: {'; '.join(filter(None, losses))}." if any(losses) else ""


def _lost_sections(sections: Sequence[Section], first: int, last: int) -> Iterator[str]:
    """Names the outermost that go whole, and the innermost that the cut runs through."""
    for section in sections:
        if first <= section.start and section.end <= last:
            yield _quoted(section)
        elif first < section.end and section.start < last:
            if any(start < last and first < end for start, end in section.gaps()):
                yield f"{_quoted(section)} (in part)"
            yield from _lost_sections(section.sections, first, last)


def _quoted(section: Section) -> str:
    return f'"{wording.title(section.title)}"'


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMES + 1:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES:,} more", names[-1]]
    return wording.listed(names)


def _relative(path: Path, prompt: MeasuredPrompt) -> str:
    return Path(os.path.relpath(path, prompt.path.parent)).as_posix()
