"""The entries of a host's listing, and what is left of them once they share its cap."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from promptsize.model.hosts.record import Cap, Listing

_OWN_DESCRIPTION = "x" * 400
"""About as long as the description of one of a host's own skills."""


class Entry(NamedTuple):
    listing: Listing
    name: str
    description: str
    path: str
    inside: str

    @property
    def text(self) -> str:
        layout = self.listing.entry if self.description else self.listing.bare_entry
        return layout.format_map(self._asdict())

    def cut_to(self, length: int | None) -> "Entry":
        return self._replace(description=self.description[:length])


def size_of(entries: Sequence[Entry], cap: Cap) -> int:
    if cap.unit == "character":
        return sum(len(each.text) for each in entries)
    return sum(-(-len(each.text.encode(errors="replace")) // 4) for each in entries)


def own_entries(listing: Listing, cap: Cap, *, described: bool) -> list[Entry]:
    description = _OWN_DESCRIPTION if described else ""
    return [Entry(listing, name, description, "", f"{name}/SKILL.md") for name in cap.own_skills]


def capped(entries: Sequence[Entry], cap: Cap) -> list[Entry]:
    """Returns the entries as they are sent. Those at the end may be missing."""
    entries = entries[: cap.most_entries]
    if size_of(entries, cap) <= cap.most:
        return list(entries)
    if cap.past_it == "drops-descriptions":
        return _with_fewer_descriptions(entries, cap)
    return _shortened(entries, cap)


def _with_fewer_descriptions(entries: Sequence[Entry], cap: Cap) -> list[Entry]:
    bare = [each.cut_to(0) for each in entries]
    room, kept = cap.most - size_of(bare, cap), []
    for whole, name_only in zip(entries, bare, strict=True):
        more = size_of([whole], cap) - size_of([name_only], cap)
        kept.append(whole if more <= room else name_only)
        if more <= room:
            room -= more
    return kept


def _shortened(entries: Sequence[Entry], cap: Cap) -> list[Entry]:
    running = list(accumulate(size_of([each.cut_to(0)], cap) for each in entries))
    fitting = bisect_right(running, cap.most)
    if fitting < len(entries):
        return [each.cut_to(0) for each in entries[:fitting]]

    def size_at(length: int) -> int:
        return size_of([each.cut_to(length) for each in entries], cap)

    longest = cap.longest_shortened or max(len(each.description) for each in entries)
    length = bisect_right(range(longest + 1), cap.most, key=size_at) - 1
    return [each.cut_to(length) for each in entries]
