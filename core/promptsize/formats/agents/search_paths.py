"""Where each host looks for instructions, inside the project."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from promptsize.base import git
from promptsize.base.files import Files, folders_down_to, is_inside
from promptsize.base.lazy import cached_property
from promptsize.base.listing import Lister
from promptsize.formats.agents.host_settings import HostSettings
from promptsize.model.hosts.catalogue import HOSTS, HostName
from promptsize.model.hosts.globs import fixed_folder, matches
from promptsize.model.hosts.recognition import as_hosts_spell
from promptsize.model.hosts.record import Place

_ELSEWHERE = re.compile(r"[/~]|\w+:[/\\]")
_ADDRESS = re.compile(r"(\w+://)(?:[^/?#]*@)?([\w.-]+)(?::\d+)?(?:[/?#]|\Z)")


class Found(NamedTuple):
    path: Path
    place: Place
    inside: str
    """Its path from the folder where the place's wildcards begin."""


class Search:
    """A host that starts in a folder."""

    def __init__(
        self, name: HostName, files: Files, folder: Path, root: Path, *, ignored: bool = False
    ) -> None:
        """With `ignored`, wildcards also match the files that git ignores, as a host's do."""
        self.name = name
        self.host = HOSTS[name]
        self.files = files
        self.folder = folder
        self.root = root
        self.beyond_reach: dict[str, None] = {}
        """The files and addresses outside the project that a link or a setting leads it to."""
        self._ignored = ignored

    @cached_property
    def folders(self) -> list[Path]:
        """The folders that it searches, from the top down."""
        above, how = folders_down_to(self.folder, self.root), self.host.searches
        if how == "above" or (how == "above-in-git" and git.top_level(self.folder)):
            return above
        if how in ("start", "above-in-git"):
            return [self.folder]
        signed = [each for each in above if _has_sign(self.name, self.files, each)]
        return signed[-1:] or (above[:1] if how == "workspace" else [])

    @cached_property
    def settings(self) -> HostSettings:
        wanted = self.host.settings
        folders = self.folders if wanted.inherited else self.folders[-1:]
        return HostSettings(wanted, self.files, folders, self.root)

    def inherit_settings(self) -> None:
        """Takes the settings of the folders above too, whether or not the host does."""
        above = folders_down_to(self.folder, self.root)
        self.settings = HostSettings(self.host.settings, self.files, above, self.root)

    def found(self, wanted: Callable[[Place], object] = bool) -> list[Found]:
        """Lists what it finds in some of its places, in the order in which it loads them."""
        places = [place for place in self.host.places if place.at_start and wanted(place)]
        found: dict[Path, Found] = {}
        for folder in self.folders:
            for place in (spelt for each in places for spelt in self.spelt_out(each, folder)):
                if not self._has_better(place, folder):
                    for each in self._at(place, folder):
                        found.setdefault(each.path, each)
        return [each for each in found.values() if not self._is_excluded(each)]

    def is_named_by_settings(self, path: Path) -> bool:
        """Tells whether its settings would lead it to a file, which needn't exist yet."""
        named = [place for place in self.host.places if place.named_by]
        return any(
            holds_file(spelt, Path(os.path.relpath(path, folder)).as_posix())
            for place in named
            for folder in self.folders
            for spelt in self.spelt_out(place, folder)
        )

    def spelt_out(self, place: Place, folder: Path) -> Iterator[Place]:
        """Yields what the host's settings make of a place in one of its folders."""
        if place.start_folder_only and folder != self.folder:
            return
        if place.replaced_by and self.settings.strings(place.replaced_by):
            return
        if place.turned_off_by and next(self.settings.values(place.turned_off_by), True) == 0:
            return
        if not place.named_by:
            yield place
            return
        for owner, value in self.settings.strings(place.named_by):
            if "{}" in place.pattern and _ELSEWHERE.match(value):
                self.beyond_reach[_without_secrets(value)] = None
            elif owner == folder or not place.beside_setting:
                pattern = posixpath.normpath(place.pattern.replace("{}", value))
                yield place._replace(pattern=pattern)
                if place.unless:
                    place = place._replace(unless=(*place.unless, pattern))

    def _has_better(self, place: Place, folder: Path) -> bool:
        folders = self.folders if self.host.falls_back_once else [folder]
        preferred = (place._replace(pattern=pattern) for pattern in place.unless)
        return any(any(self._at(better, each)) for better in preferred for each in folders)

    def _at(self, place: Place, folder: Path) -> Iterator[Found]:
        files, fixed = self.files, fixed_folder(place.pattern)
        start = Path(os.path.normpath(folder / (place.pattern if fixed is None else fixed)))
        if not start.is_relative_to(self.root):
            if folder == self.folder:
                self.beyond_reach[place.pattern] = None
        elif fixed is None:
            if files.is_file(start) and self._is_inside(start):
                yield Found(start, place, start.name)
        elif files.is_folder(start) and self._is_inside(start):
            # Skills are often shared between hosts by links, which git doesn't look behind.
            real = self.root / files.resolve(start).relative_to(files.resolve(self.root))
            for name in Lister(files, self.root, ignored=self._ignored).below(real):
                if name.endswith("/"):
                    self._is_inside(start / name)
                elif holds_file(place, fixed + name):
                    path = start / name
                    if files.is_file(path) and (not files.is_link(path) or self._is_inside(path)):
                        yield Found(path, place, name)

    def _is_inside(self, path: Path) -> bool:
        if is_inside(self.files, path, self.root):
            return True
        self.beyond_reach[path.relative_to(self.root).as_posix()] = None
        return False

    def _is_excluded(self, found: Found) -> bool:
        key = self.host.excluding_setting
        if not key or not found.place.kind.imports:
            return False
        path = found.path.as_posix()
        return any(matches(pattern, path) for _, pattern in self.settings.strings(key))


def found_by(host: HostName, files: Files, folder: Path, root: Path) -> list[Path]:
    return [each.path for each in Search(host, files, folder, root).found()]


def holds_file(place: Place, path: str) -> bool:
    """Tells whether a path, from a folder that the host searches, is in one of its places."""
    if not (matches(place.pattern, path) or matches(place.pattern, as_hosts_spell(path))):
        return False
    inside = path.removeprefix(fixed_folder(place.pattern) or "")
    return not (place.without and re.search(place.without, inside))


def home_of(path: Path, root: Path) -> Path:
    """Returns the folder that a skill, a command or an agent is kept for.

    That is the one above its host's folder, or above `skills/` and the like. Else it is the root.
    """
    steps = path.parts[len(root.parts) : -1]
    own = [depth for depth, name in enumerate(steps) if name.startswith(".")]
    own = own or [d for d, name in enumerate(steps) if name in ("skills", "commands", "agents")]
    return root.joinpath(*steps[: own[-1]]) if own else root


def has_sign(host: HostName, files: Files, folder: Path, root: Path) -> bool:
    """Tells whether the host keeps a folder or a file of its own here or above."""
    return any(_has_sign(host, files, each) for each in folders_down_to(folder, root))


def _without_secrets(place: str) -> str:
    """Keeps only the server of an address, since a key may stand in any other part."""
    if "://" not in place:
        return place
    address = _ADDRESS.match(place)
    return address[1] + address[2] if address else "an address"


def _has_sign(host: HostName, files: Files, folder: Path) -> bool:
    paths = (folder / name for name in HOSTS[host].signs)
    return any(files.is_file(path) or files.is_folder(path) for path in paths)
