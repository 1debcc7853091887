"""Where each host looks for instructions, inside the project."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from promptsize.base.files import Files, folders_down_to, is_inside
from promptsize.formats.agents.chains import codex_file
from promptsize.model.hosts.catalogue import HOSTS, SHARED_AGENTS_MD, HostName, Place


def has_folder(host: HostName, files: Files, folder: Path, root: Path) -> bool:
    """Tells whether the host keeps its own folder here or above."""
    names = HOSTS[host].folders
    folders = folders_down_to(folder, root) if names else []
    return any(files.is_folder(each / name) for each in folders for name in names)


def found_by(host: HostName, files: Files, folder: Path, root: Path) -> list[Path]:
    """Lists what a host finds when it starts in a folder, in the order in which it loads."""
    folders = folders_down_to(folder, root) if HOSTS[host].searches_above else [folder]
    places = [place for place in HOSTS[host].places if place.at_start]

    def at(places: Iterable[Place]) -> list[Path]:
        patterns = [place.pattern for place in places]
        paths = (p for f in folders for each in patterns for p in _matching(files, f, each, root))
        return [path for path in paths if files.is_file(path) and is_inside(files, path, root)]

    if host == "codex":
        chain = filter(None, (codex_file(each, files.is_file) for each in folders))
        return [*chain, *at(place for place in places if not place.kind.chained)]
    if host == "claude-code" and not at(each for each in places if each.kind.name == "claude-md"):
        return [*at([SHARED_AGENTS_MD]), *at(places)]
    return at(places)


def _matching(files: Files, folder: Path, pattern: str, root: Path) -> Iterator[Path]:
    parent, star, rest = pattern.partition("*")
    start = folder / parent
    if not star:
        yield start
    elif files.is_folder(start) and is_inside(files, start, root):
        # Skills are often shared between hosts by links, which git doesn't look behind.
        names = files.below(root / files.resolve(start).relative_to(files.resolve(root)))
        if rest.startswith("*"):
            yield from (start / name for name in names if name.lower().endswith(rest[1:]))
        else:
            children = dict.fromkeys(name.partition("/")[0] for name in names)
            yield from (start / f"{child}{rest}" for child in children)
