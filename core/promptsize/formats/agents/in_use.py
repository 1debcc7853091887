"""Which hosts find one file, and whether they are known to be in use."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from promptsize.base.files import folders_down_to
from promptsize.formats.agents.search_paths import Search, has_sign, holds_file
from promptsize.model.hosts.catalogue import HOSTS, HostName
from promptsize.model.hosts.globs import fixed_folder
from promptsize.model.hosts.record import Place
from promptsize.model.reading import Reading


class Finder(NamedTuple):
    host: HostName
    place: Place
    in_use: bool


def is_in_use(host: HostName, reading: Reading) -> bool:
    if host in reading.settings.hosts or (reading.kind and reading.kind.host == host):
        return True
    return has_sign(host, reading.files, reading.path.parent, reading.root)


def finders(
    reading: Reading, wanted: Callable[[Place], object], only: HostName | None = None
) -> Iterator[Finder]:
    """Yields the hosts that would find a skill, a command or an agent in one of some places."""
    above = folders_down_to(reading.path.parent, reading.root)
    for name in [only] if only else HOSTS:
        places = [each for each in HOSTS[name].places if wanted(each) and not each.named_by]
        folders = above
        if HOSTS[name].searches == "signed" and places:
            folders = Search(name, reading.files, reading.path.parent, reading.root).folders
        holding = (each for each in places for folder in folders if _holds(each, folder, reading))
        if place := next(holding, None):
            yield Finder(name, place, is_in_use(name, reading))


def _holds(place: Place, folder: Path, reading: Reading) -> bool:
    path, files = reading.path, reading.files
    if holds_file(place, path.as_posix().removeprefix(f"{folder.as_posix().rstrip('/')}/")):
        return True
    # A link may bring it there, and is then counted under this name.
    fixed = fixed_folder(place.pattern)
    if not fixed or not place.kind.self_contained or not files.is_folder(folder / fixed):
        return False
    return files.resolve(folder / fixed / path.parent.name / path.name) == files.resolve(path)
