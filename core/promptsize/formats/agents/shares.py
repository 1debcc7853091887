"""Which limits apply to a file, and what the files before it have left of those that it shares."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.base.files import folders_down_to, require_inside
from promptsize.base.text.source import normalise
from promptsize.formats.agents.in_use import finders
from promptsize.formats.agents.search_paths import Search, home_of
from promptsize.model.hosts.catalogue import FileKind
from promptsize.model.hosts.host_file import Keys, Share
from promptsize.model.hosts.limits import (
    CLAUDE_LISTING,
    CODEX_CHAIN,
    LIMITS,
    OPENCLAW_FILE,
    OPENCLAW_TOTAL,
    utf16_size,
)
from promptsize.model.hosts.recognition import as_hosts_spell
from promptsize.model.hosts.records.claude_code import SKILLS
from promptsize.model.hosts.records.openclaw import OPENCLAW_FILES
from promptsize.model.reading import Reading

_OUTSIDE_GIT = (
    "That holds once the project is in git: until then, Codex reads only the folder where it "
    "starts."
)


def shares(reading: Reading, kind: FileKind, keys: Keys) -> dict[str, Share]:
    has_openclaw = "openclaw" in (kind.host, *reading.settings.hosts)
    found: dict[str, Share | None] = {
        limit.id: Share(limit.most)
        for limit in LIMITS
        if kind.name in limit.kinds and (has_openclaw or limit.host != "openclaw")
    }
    if OPENCLAW_TOTAL.id in found:
        found[OPENCLAW_TOTAL.id] = _openclaw(reading)
    if CLAUDE_LISTING.id in found:
        found[CLAUDE_LISTING.id] = _claude_listing(reading, keys)
    elif not kind.text_key:
        # Its settings may name a file of any kind.
        found[CODEX_CHAIN.id] = _codex(reading)
    return {name: share for name, share in found.items() if share}


def _codex(reading: Reading) -> Share | None:
    own = reading.path.parent
    search = Search("codex", reading.files, own, reading.root)
    search.inherit_settings()
    chained = (place for place in search.host.places if place.kind.chained)
    names = tuple(each.pattern for place in chained for each in search.spelt_out(place, own))
    name = as_hosts_spell(reading.path.name)
    if name not in names or _first_in(reading, own, names[: names.index(name)]):
        return None
    setting = search.settings.number("project_doc_max_bytes")
    most = int(setting or CODEX_CHAIN.most)
    *above, _ = folders_down_to(own, reading.root)
    chain = filter(None, (_first_in(reading, folder, names) for folder in above))
    share = Share(most, _sizes(reading, chain, len))
    if share.earlier and search.folders == [own]:
        share = Share(most) if len(reading.data) > most else share._replace(proviso=_OUTSIDE_GIT)
    # Listing the folder is slow, and matters only if this file may be cut.
    below = reading.files.named(own, names) if share.used + len(reading.data) > most else []
    return share._replace(later=[name for name in below if "/" in name])


def _first_in(reading: Reading, folder: Path, names: Iterable[str]) -> Path | None:
    return next(filter(reading.files.is_file, (folder / name for name in names)), None)


def _openclaw(reading: Reading) -> Share | None:
    name = as_hosts_spell(reading.path.name)
    if name not in OPENCLAW_FILES:
        return None

    def size(data: bytes) -> int:
        return min(utf16_size(normalise(data.decode(errors="replace"))), OPENCLAW_FILE.most)

    earlier = map(reading.path.with_name, OPENCLAW_FILES[: OPENCLAW_FILES.index(name)])
    return Share(OPENCLAW_TOTAL.most, _sizes(reading, earlier, size))


def _claude_listing(reading: Reading, keys: Keys) -> Share | None:
    search = Search("claude-code", reading.files, home_of(reading.path, reading.root), reading.root)
    most = int(search.settings.number(SKILLS.longest_setting) or CLAUDE_LISTING.most)
    if sum(len(keys.text(key)) for key in CLAUDE_LISTING.keys) > most:
        # A skill that is installed only for other hosts isn't Claude Code's to cut.
        hosts = {each.host for each in finders(reading, lambda place: place.kind.name == "skill")}
        if hosts - {"openclaw"} and not hosts & {"claude-code", "claude-plugin"}:
            return None
    return Share(most)


def _sizes(
    reading: Reading, paths: Iterable[Path], size: Callable[[bytes], int]
) -> dict[Path, int]:
    """Measures the files but for blank ones, as hosts do. An unreadable one has its own finding."""
    sizes = {}
    for path in filter(reading.files.is_file, paths):
        with suppress(Unreadable):
            require_inside(reading.files, path, reading.root)
            if (data := reading.files.read(path)).strip():
                sizes[path] = size(data)
    return sizes
