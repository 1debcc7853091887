"""Which of its hosts' limits a file is past, and what text that loses."""

from collections.abc import Iterator
from typing import NamedTuple

from promptsize.base.text.ranges import Range
from promptsize.base.text.source import Location, normalise
from promptsize.model.hosts.host_file import HostFile, Share
from promptsize.model.hosts.limits import LIMITS, HostLimit
from promptsize.model.hosts.recognition import as_hosts_spell
from promptsize.model.measuring.parts import MeasuredPart
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.standing import Usage
from promptsize.model.measuring.text import MeasuredText

_OPENCLAW_MARKER = 78
"""The length of OpenClaw's note of a cut, without the two names and three numbers in it."""


class Breach(NamedTuple):
    limit: HostLimit
    share: Share
    size: int
    """The size, including what the files before it take."""
    place: Location
    """The text from where the limit is crossed, in the prompt's own file."""
    part: MeasuredPart | None = None
    """The file or import that is measured, unless front matter is."""
    lost: Range | None = None
    """The stretch of that part's text that the host drops."""

    @property
    def follows_cut(self) -> bool:
        """Whether an earlier file of its chain is cut already, and has the finding."""
        return self.share.used > self.share.most

    @property
    def usage(self) -> Usage:
        limit = self.limit
        where = f"in {' and '.join(limit.keys)} " if limit.keys else ""
        scope = f"{where}for {limit.owner}"
        return Usage(self.size, self.share.most, limit.unit.name, rule="host-limit", scope=scope)

    def lost_protected(self) -> list[Range]:
        """Lists the protected stretches that lose more than white space, each whole."""
        if not (self.lost and self.part and (text := self.part.text)):
            return []
        (first, last), written = self.lost, text.passage.text
        return [
            (start, end)
            for start, end in text.protected
            if written[max(start, first) : min(end, last)].strip()
        ]


def breaches(prompt: MeasuredPrompt) -> list[Breach]:
    file = prompt.parsed.host_file
    if file is None:
        return []
    found = [
        breach
        for limit in LIMITS
        if (share := file.shares.get(limit.id))
        for breach in _of(prompt, file, limit, share)
    ]
    return [each for each in found if not any(_cuts_first(other, each) for other in found)]


def _of(prompt: MeasuredPrompt, file: HostFile, limit: HostLimit, share: Share) -> Iterator[Breach]:
    if limit.keys:
        return _of_keys(file, limit, share)
    return (
        _as_saved(prompt, file, limit, share) if limit.as_saved else _of_text(prompt, limit, share)
    )


def _as_saved(
    prompt: MeasuredPrompt, file: HostFile, limit: HostLimit, share: Share
) -> Iterator[Breach]:
    room, source = max(0, share.most - share.used), prompt.source
    if len(file.saved) > room and source.text.strip():
        kept = normalise(file.saved[:room].decode(errors="ignore").removesuffix("\r"))
        lost = len(kept), len(source.text)
        size = share.used + len(file.saved)
        yield Breach(limit, share, size, Location(source, *lost), prompt.body, lost)


def _of_keys(file: HostFile, limit: HostLimit, share: Share) -> Iterator[Breach]:
    passages = list(filter(None, map(file.keys.passage, limit.keys)))
    lengths = [len(passage.text.rstrip()) for passage in passages]
    room = share.most
    for passage, length in zip(passages, lengths, strict=True):
        if length > room:
            yield Breach(limit, share, sum(lengths), passage.locate(room, length))
            return
        room -= length


def _of_text(prompt: MeasuredPrompt, limit: HostLimit, share: Share) -> Iterator[Breach]:
    place, room = prompt.body.location, max(0, share.most - share.used)
    for part in prompt.body.loaded() if limit.each_import else [prompt.body]:
        if part.location.source is prompt.source:
            place = part.location
        text = part.text
        if text and (size := limit.unit.size(text)) > room and text.sent.strip():
            span = _stretch_past_limit(text, limit, room, size)
            crossing = text.passage.locate(*span) if part is prompt.body else place
            lost = None if limit.past_it in ("advice", "invalid") else span
            yield Breach(limit, share, share.used + size, crossing, part, lost)


def _stretch_past_limit(text: MeasuredText, limit: HostLimit, room: int, size: int) -> Range:
    def written_offset(index: int) -> int:
        return text.locate_from(limit.unit.start_of(text, index)).start

    if limit.past_it == "skipped":
        return 0, len(text.passage.text)
    if limit.past_it == "middle-cut":
        head, tail = _kept_ends(as_hosts_spell(text.passage.location.source.path.name), room, size)
        return written_offset(head), written_offset(size - tail)
    return written_offset(room), len(text.passage.text)


def _kept_ends(name: str, room: int, size: int) -> tuple[int, int]:
    """Returns how much of a file's head and tail OpenClaw keeps."""
    if name == "AGENTS.md":
        return room * 45 // 100, room * 15 // 100
    numbers = f"{room * 3 // 4}{room // 4}{size}"
    room = max(0, room - _OPENCLAW_MARKER - 2 * len(name) - len(numbers))
    return room * 3 // 4, room // 4


def _cuts_first(one: Breach, other: Breach) -> bool:
    """Tells whether `one` cuts the same text before `other` does.

    A host with two limits on a text cuts it once. A rumour doesn't hide a known cut.
    """
    if not (one.lost and other.lost) or one.limit.second_hand:
        return False
    is_same_cut = one.limit.host == other.limit.host and one.part is other.part
    return is_same_cut and (one.lost[0], one.limit.id) < (other.lost[0], other.limit.id)
