"""Each host's listings: which skills, commands and agents appear there, and with what text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptsize.formats.agents.listing import cap_of, describes, entry_for, longest_description
from promptsize.formats.agents.search_paths import Found, Search
from promptsize.model.hosts.entries import Entry, capped, own_entries
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.hosts.record import Cap, Listing
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.analysis import Analysis
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.tokenizers import Tokenizer


class Listed(NamedTuple):
    prompt: MeasuredPrompt
    written: Entry
    offered: Entry
    """With its description cut to the longest that one may be."""
    sent: Entry | None
    """What the cap on all of them leaves."""


class FilledListing(NamedTuple):
    listed: list[Listed]
    cap: Cap | None
    own: list[Entry]
    """Stand-ins for the host's own skills, which draw on the cap first."""


def as_loaded(
    project: Project, search: Search, found: Found, tokenizer: Tokenizer | None = None
) -> Analysis:
    """Analyses a file as this host reads it, which may not be as the file's own host does."""
    usual = kind_of(found.path, project.budgets.configuration(found.path).settings.hosts)
    kind = found.place.kind
    is_usual = usual and usual._replace(host=None) == kind
    theirs = None if is_usual else kind._replace(host=search.name)
    return project.analyse(found.path, Certainty.PROMPT, tokenizer, loaded_as=theirs)


def listings(
    search: Search, waiting: Sequence[tuple[Found, MeasuredPrompt]]
) -> Iterator[FilledListing]:
    """Fills a host's listings from the files that it finds and doesn't load whole."""
    entries: dict[Listing, dict[object, tuple[MeasuredPrompt, Entry]]] = {}
    real_paths = set()
    copies = Counter(prompt.source.text for _, prompt in waiting)
    for found, prompt in waiting:
        # One skill is often linked into several of the folders that a host reads. Following links
        # is slow, and needless for a text that only one file has.
        listing, real_path = found.place.listing, found.path
        if copies[prompt.source.text] > 1:
            real_path = search.files.resolve(found.path)
        if not listing or real_path in real_paths:
            continue
        entry = entry_for(search, found, listing, prompt.parsed)
        if entry and entry.text:
            real_paths.add(real_path)
            identity = entry.name if listing.one_per_name else real_path
            entries.setdefault(listing, {}).setdefault(identity, (prompt, entry))
    for listing, members in entries.items():
        yield _filled(search, listing, list(members.values()))


def _filled(
    search: Search, listing: Listing, members: list[tuple[MeasuredPrompt, Entry]]
) -> FilledListing:
    settings = search.settings
    cap, longest = cap_of(settings, listing), longest_description(settings, listing)
    if cap and cap.past_it == "shortens":
        # Such a host drops the entries that come last by name.
        members.sort(key=lambda member: member[1].name)
    offered = [entry.cut_to(longest) for _, entry in members]
    own = own_entries(listing, cap, described=describes(settings, listing)) if cap else []
    sent = capped([*own, *offered], cap)[len(own) :] if cap else offered
    listed = [
        Listed(prompt, written, offered[index], sent[index] if index < len(sent) else None)
        for index, (prompt, written) in enumerate(members)
    ]
    return FilledListing(listed, cap, own)
