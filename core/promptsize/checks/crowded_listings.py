"""The one finding for skills that together are past the room in their host's listing."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from promptsize.checks.result import SharedListing, Skill
from promptsize.formats.agents.search_paths import Search, has_sign, home_of
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.hosts.catalogue import HOSTS, HostName, program_of
from promptsize.model.hosts.entries import size_of
from promptsize.model.hosts.record import Cap, Place
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.listings import FilledListing, Listed, as_loaded, listings
from promptsize.project.project import Project


def listings_of(project: Project, skills: Sequence[Skill]) -> list[SharedListing]:
    """Lists the hosts in use that cap a listing, each with a folder that has some skills."""
    homes = {home_of(each.path, project.budgets.root_of(each.path)): each for each in skills}
    return [
        SharedListing(name, home, skill.path)
        for home, skill in homes.items()
        for name, host in HOSTS.items()
        if any(map(_is_capped, host.places))
        if name in skill.hosts or has_sign(name, project.files, home, project.budgets.root(home))
    ]


def crowding(
    project: Project, host: HostName, folder: Path
) -> Iterator[tuple[MeasuredPrompt, Problem]]:
    """Yields the skill at which a listing runs out of room, with the problem.

    Skills that git ignores are left out, so that everyone gets the same verdict.
    """
    search = Search(host, project.files, folder, project.budgets.root(folder))
    analysed = ((each, as_loaded(project, search, each)) for each in search.found(_is_capped))
    waiting = [(found, prompt) for found, analysis in analysed for prompt in analysis.prompts]
    for filled in listings(search, waiting):
        if filled.cap and any(each.sent != each.offered for each in filled.listed):
            yield _problem(host, filled, filled.cap)


def _is_capped(place: Place) -> bool:
    return bool(place.listing and place.listing.cap)


def _problem(host: HostName, filled: FilledListing, cap: Cap) -> tuple[MeasuredPrompt, Problem]:
    listed, most = filled.listed, max(0, cap.most - size_of(filled.own, cap))
    running = list(accumulate(size_of([each.offered], cap) for each in listed))
    size, unit = running[-1], str(cap.unit)
    counted = wording.counted(len(listed), "skill")
    excess = f"Listing {counted} takes {wording.counted(size, unit)}, {size - most:,} over"
    if size <= most and cap.most_entries:
        running, size, most = list(range(1, len(listed) + 1)), len(listed), cap.most_entries
        excess, unit = f"{counted}, {size - most:,} over", "skill"
    assuming = f" with {cap.assuming}" if cap.assuming else ""
    message = (
        f"{excess} the {most:,} that {program_of(host)} has room for{assuming}. "
        f"{_losses(listed, cap)} {cap.remedy}"
    )
    prompt = next(each.prompt for each, used in zip(listed, running, strict=True) if used > most)
    description = prompt.parsed.host_file and prompt.parsed.host_file.keys.passage("description")
    place = description.location if description else prompt.source.whole.first_line()
    # The room also depends on the model and on the user's own skills, so this only warns.
    overshoot = Overshoot(size, unit.replace("token", "unit"), f"{host}-listing")
    return prompt, Problem("host-limit", place, message, "warning", overshoot)


def _losses(listed: Sequence[Listed], cap: Cap) -> str:
    cut = [each.sent for each in listed if each.sent and each.sent != each.offered]
    if cap.past_it == "drops-descriptions":
        return f"It drops about {wording.counted(len(cut), 'description')}, the least used first."
    losses = []
    if length := max((len(each.description) for each in cut), default=0):
        losses.append(f"cuts {wording.counted(len(cut), 'description')} to {length:,} characters")
    elif cut:
        losses.append("drops every description")
    if missing := [each.written.name for each in listed if not each.sent]:
        first = wording.title(missing[0])
        losses.append(f'leaves out {wording.counted(len(missing), "skill")}, from "{first}" on')
    return f"It {' and '.join(losses)}."
