"""Tells from a path which kind of host's file it is, going by the catalogue."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.model.hosts.catalogue import HOSTS, FileKind

_PLAIN_ENDINGS = (".md", ".txt", ".toml")
_PLACES = [
    (name, place)
    for name, host in HOSTS.items()
    for place in host.places
    if place.claim != "borrowed"
]


class _Sign(NamedTuple):
    folder: str
    """A folder somewhere in the path. With none, the file is known by its name anywhere."""
    ending: str
    """The end of the path, so a leading slash makes it a whole name."""
    kind: FileKind
    discovered: bool

    @property
    def rank(self) -> int:
        """A folder with a name says most, then a telling name, then a folder."""
        if self.folder:
            return 2 if self.ending in _PLAIN_ENDINGS else 0
        return 1 if self.discovered and self.ending.startswith("/") else 3


def _signs() -> Iterator[_Sign]:
    by_ending: defaultdict[str, list[_Sign]] = defaultdict(list)
    for host, place in _PLACES:
        kind = place.kind._replace(host=host) if place.claim == "own" else place.kind
        folder, star, rest = place.pattern.partition("*")
        if not star:
            folder, _, name = folder.rpartition("/")
            folder, rest = f"{folder}/", f"/{name}"
        sign = _Sign(f"/{folder}", rest.lstrip("*"), kind, place.discovered)
        is_telling = place.known_by_name and sign.ending not in _PLAIN_ENDINGS
        if is_telling:
            by_ending[sign.ending].append(sign)
        if not is_telling or (star and kind.host):
            yield sign
    for ending, signs in by_ending.items():
        is_one_hosts = len({sign.kind.host for sign in signs}) == 1
        kind = signs[0].kind if is_one_hosts else signs[0].kind._replace(host=None)
        yield _Sign("", ending, kind, all(sign.discovered for sign in signs))


_SIGNS = sorted(_signs(), key=lambda sign: sign.rank)
_ANYWHERE = tuple(sign.ending for sign in _SIGNS if not sign.folder)
_DISCOVERED_ANYWHERE = tuple(s.ending for s in _SIGNS if s.discovered and not s.folder)


def kind_of(path: Path, named_hosts: Sequence[str] = ()) -> FileKind | None:
    spelt = as_hosts_spell(f"/{path.as_posix()}")
    # Every host's folder is hidden, so most prompts are ruled out at once.
    if "/." not in spelt and not spelt.endswith(_ANYWHERE):
        return None
    kind = next((s.kind for s in _SIGNS if spelt.endswith(s.ending) and s.folder in spelt), None)
    # Both hosts keep a MEMORY.md, and only Claude Code strips it.
    is_openclaws = "openclaw" in named_hosts and "claude-code" not in named_hosts
    if is_openclaws and kind and kind.name == "memory" and not kind.host:
        return FileKind("workspace", sends_front_matter=True)
    return kind


def discovered_endings(folder: str = "") -> tuple[str, ...]:
    """Lists the endings that make a file a prompt in a folder, given with a slash at each end."""
    if "/." not in folder:
        return _DISCOVERED_ANYWHERE
    return tuple(sign.ending for sign in _SIGNS if sign.discovered and sign.folder in folder)


def is_searched(folder: str) -> bool:
    """Tells whether a folder, given with a slash at each end, is, holds or lies in a host's own."""
    searched = (place.pattern for _, place in _PLACES if place.discovered and "*" in place.pattern)
    owns = ["/" + pattern.partition("*")[0] for pattern in searched]
    return any(own in folder or folder.endswith(own[: own.index("/", 1) + 1]) for own in owns)


def as_hosts_spell(name: str) -> str:
    """Puts a name's extension in lower case, since its case doesn't matter to hosts."""
    stem, dot, extension = name.rpartition(".")
    return f"{stem}{dot}{extension.lower()}" if dot else name
