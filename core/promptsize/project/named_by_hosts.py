"""The files that only a host's settings, or a plugin's manifest, show to be instructions."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.files import folder_name, folder_path, folders_down_to, way_down
from promptsize.base.memo import remembered
from promptsize.model.hosts.catalogue import HOSTS, FileKind, HostName
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.hosts.record import Place
from promptsize.project.budgets.lookup import Budgets

_TEXT_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_AT_THE_ROOT = [
    name
    for name, host in HOSTS.items()
    if host.searches != "signed" and any(place.named_by for place in host.places)
]
_PACKAGED = [name for name, host in HOSTS.items() if host.searches == "signed"]
# Only below a folder with such a name is it worth looking for a manifest.
_PACKAGE_FOLDERS = frozenset(
    place.pattern.partition("/")[0] for name in _PACKAGED for place in HOSTS[name].places
)


class _NamedPlace(NamedTuple):
    host: HostName
    place: Place
    prefix: str
    """The way to the folder in question, from the one where the place's pattern starts."""


def kind_by_settings(budgets: Budgets, path: Path) -> FileKind | None:
    """Tells the kind of a file whose path doesn't."""
    return None if kind_of(path) else kind_in(budgets, folder_name(path), path.name)


def kind_in(budgets: Budgets, folder: str, name: str) -> FileKind | None:
    places = _places_for(budgets, folder) if name.lower().endswith(_TEXT_ENDINGS) else ()
    if not places:
        return None
    from promptsize.formats.agents.search_paths import holds_file

    holding = (each for each in places if holds_file(each.place, each.prefix + name))
    return next((each.place.kind._replace(host=each.host) for each in holding), None)


@remembered
def _places_for(budgets: Budgets, folder: str) -> Sequence[_NamedPlace]:
    """Lists the places that may hold a folder's files, by the settings at the project's root."""
    path = folder_path(folder)
    root = budgets.top_level(path) or budgets.root(path)
    named = _named_at(budgets, root)
    is_packaged = not _PACKAGE_FOLDERS.isdisjoint(path.parts[len(root.parts) :])
    if not (named or is_packaged):
        return ()
    above = folders_down_to(path, root)
    places = [
        _NamedPlace(host, place, way_down(path, start))
        for host, place in named
        for start in (above[:1] if place.beside_setting else above)
    ]
    for start in reversed(above) if is_packaged else ():
        places += (_NamedPlace(*each, way_down(path, start)) for each in _packaged(budgets, start))
    return places


@remembered
def _named_at(budgets: Budgets, root: Path) -> list[tuple[HostName, Place]]:
    return [
        (name, place)
        for name in _AT_THE_ROOT
        for place in _spelt_out(budgets, name, root)
        if place.named_by
    ]


@remembered
def _packaged(budgets: Budgets, folder: Path) -> list[tuple[HostName, Place]]:
    return [(name, place) for name in _PACKAGED for place in _spelt_out(budgets, name, folder)]


def _spelt_out(budgets: Budgets, name: HostName, folder: Path) -> list[Place]:
    files, host = budgets.memo.files, HOSTS[name]
    if not any(files.is_file(folder / each) for each in host.settings.names):
        return []
    from promptsize.formats.agents.search_paths import Search

    search = Search(name, files, folder, budgets.root(folder))
    return [each for place in host.places for each in search.spelt_out(place, folder)]
