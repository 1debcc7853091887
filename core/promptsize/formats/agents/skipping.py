"""The findings for a file that its hosts find, or once did, and don't load."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from promptsize.base.files import folders_down_to
from promptsize.formats.agents.flaws import Cause
from promptsize.formats.agents.in_use import Finder, finders
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.hosts.catalogue import HOSTS, FileKind, program_of
from promptsize.model.hosts.record import Flaw, Place
from promptsize.model.reading import Reading


def retirement(reading: Reading, kind: FileKind) -> Iterator[Problem]:
    for name in reading.settings.hosts if kind.retired and reading.source.text.strip() else ():
        if any(place.kind == kind for place in HOSTS[name].places):
            message = f"{program_of(name)} no longer loads {reading.path.name}. {kind.retired}"
            place = reading.source.whole.first_line()
            yield Problem("not-loaded", place, message, "error", Overshoot(1, "file", "retired"))


def burial(reading: Reading, kind: FileKind) -> Iterator[Problem]:
    """Warns of a skill that lies in a group, in the folder of a host that looks in none."""
    if not (kind.host and kind.self_contained) or reading.path.parts[-3] == "skills":
        return
    if any(finders(reading, lambda place: place.kind.name == kind.name, kind.host)):
        return
    # One that is part of another skill, as a sample say, isn't meant to be found.
    above = folders_down_to(reading.path.parent, reading.root)[:-1]
    if not any(reading.files.is_file(folder / reading.path.name) for folder in above):
        message = (
            f"{program_of(kind.host)} finds no skill here: each must have a folder directly in "
            "skills/. Move its folder there, or link it."
        )
        place = reading.source.whole.first_line()
        yield Problem("not-loaded", place, message, "warning", Overshoot(1, "file", "too-deep"))


def refusals(reading: Reading, kind: FileKind, flaws: Mapping[Flaw, Cause]) -> Iterator[Problem]:
    """Yields one finding for all the hosts that have the same first reason."""
    if not flaws:
        return

    def minds(place: Place) -> bool:
        listing = place.listing
        if not listing or place.kind.name != kind.name or flaws.keys() & listing.passes_over:
            return False
        return bool(flaws.keys() & {*listing.skips, *listing.said_to_reject})

    by_reason: dict[tuple[Flaw, bool], list[Finder]] = {}
    for finder in _concerned(reading, kind, minds):
        assert finder.place.listing
        skips, rumoured = finder.place.listing.skips, finder.place.listing.said_to_reject
        certain = [(flaw, True) for flaw in flaws if flaw in skips]
        reasons = certain or [(flaw, False) for flaw in flaws if flaw in rumoured]
        by_reason.setdefault(reasons[0], []).append(finder)
    for (flaw, is_certain), group in by_reason.items():
        yield _refusal(kind, flaw, flaws[flaw], group, is_certain=is_certain)


def _concerned(reading: Reading, kind: FileKind, minds: Callable[[Place], bool]) -> list[Finder]:
    """Lists the hosts to speak of: those in use, or else one that needs no sign."""
    found = list(finders(reading, minds))
    steps = reading.path.parts[len(reading.root.parts) :]
    if kind.self_contained and not any(step.startswith(".") for step in steps):
        # A skill in a collection is yet to be installed, for the hosts that `hosts` names.
        for name in reading.settings.hosts:
            places = filter(minds, HOSTS[name].places)
            found += (Finder(name, place, True) for place in islice(places, 1))
    in_use = [each for each in found if each.in_use]
    return in_use or [each for each in found if HOSTS[each.host].always_reported]


def _refusal(
    kind: FileKind, flaw: Flaw, cause: Cause, group: Sequence[Finder], *, is_certain: bool
) -> Problem:
    programs = list(dict.fromkeys(program_of(each.host) for each in group))
    who = wording.listed(programs)
    verb = "skips" if len(programs) == 1 else "skip"
    message = f"{who} {verb} this {kind.name}: {cause.what}. {cause.remedy}"
    if not is_certain:
        message = (
            f"{who} may not see this {kind.name}'s description: {cause.what}. "
            f"That is second-hand, from users' reports. {cause.remedy}"
        )
    is_error = is_certain and any(each.in_use for each in group)
    overshoot = Overshoot(1, "file", flaw)
    return Problem(
        "not-loaded", cause.location, message, "error" if is_error else "warning", overshoot
    )
