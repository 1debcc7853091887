"""The tables of docs/hosts.md, made from the hosts' records."""

from itertools import groupby

from promptsize.model.hosts.catalogue import HOSTS

_SEARCHES = {
    "above": "Each folder from the root down",
    "above-in-git": "Each folder from the top of git down",
    "start": "The start folder",
    "workspace": "The workspace",
    "signed": "The folder with the sign",
}
_FLAWS = {
    "bom": "a BOM",
    "link": "a symlinked file",
    "no-front-matter": "no front matter",
    "invalid-yaml": "invalid YAML",
    "colon": "an unquoted colon",
    "final-colon": "a value that ends in a colon",
    "bracket": "a stray bracket",
    "tab": "tabs",
    "repeated-key": "a repeated key",
    "not-text": "a number for a name or a description",
    "no-name": "no name",
    "long-name": "a name over 64",
    "other-name": "a name unlike its folder's",
    "no-description": "no description",
    "null-description": "no description",
    "empty-description": "no description",
    "long-description": "a description over 1,024",
}


def signs_table():
    titles = "Host", "Name in `hosts`", "Signs", "Where it looks", "Source"
    return _table(titles, (_signs_row(*each) for each in HOSTS.items()))


def files_table():
    titles = "Host", "Loaded whole at start-up", "Listed by name or description", "Loaded on demand"
    return _table(titles, map(_files_row, HOSTS.values()))


def listings_table():
    rows = [
        _listing_row(host, place)
        for host in HOSTS.values()
        for place in [next((each for each in host.places if each.kind.name == "skill"), None)]
        if place and (place.listing.skips or place.listing.cap)
    ]
    titles = "Host", "It lists", "Limit on the list", "It skips a skill with", "Settings"
    return _table(titles, rows)


def _signs_row(name, host):
    source = f"{host.evidence.capitalize()}, {host.date}: {host.source}"
    return host.title, f"`{name}`", _code(host.signs), _SEARCHES[host.searches], source


def _files_row(host):
    at_start = [place for place in host.places if place.at_start]
    later = [place for place in host.places if not place.at_start and not place.kind.retired]
    loads = _places(place for place in at_start if place.kind.loads_if)
    if host.excluding_setting:
        loads += f"; except *{host.excluding_setting}*"
    return (
        host.title,
        loads,
        _places(place for place in at_start if not place.kind.loads_if),
        _places(place for place in later if place.discovered),
    )


def _places(places):
    """Lists places, each with the setting or the front matter that it depends on."""
    choices = [
        ("else " if unless else "") + ", ".join(dict.fromkeys(map(_place, group)))
        for unless, group in groupby(places, key=lambda place: place.unless)
    ]
    return "; ".join(choices)


def _place(place):
    if place.named_by:
        return f"*{place.named_by}*"
    condition = place.kind.loads_if
    if place.chosen_by:
        return f"`{place.pattern}` by *{place.chosen_by}*"
    by_key = f" by `{condition[0]}`" if isinstance(condition, tuple) else ""
    return f"`{place.pattern}`{by_key}{' with imports' if place.kind.imports else ''}"


def _listing_row(host, place):
    listing, cap = place.listing, place.listing.cap
    entry = ["name", *(f"`{key}`" for key in listing.keys if not listing.omitting_setting)]
    entry += ["path"] if "{path}" in listing.entry or "{inside}" in listing.entry else []
    room = ""
    if cap:
        room = f"{cap.most:,} {cap.unit}s"
        room += f" with {cap.assuming}" if cap.assuming else ""
        room += f", and {cap.most_entries} skills" if cap.most_entries else ""
    settings = [listing.visibility_setting, listing.omitting_setting, listing.longest_setting]
    settings.append(place.turned_off_by)
    settings += (key for key, _ in (cap.settings if cap else ()))
    return (
        host.title,
        ", ".join(entry),
        room,
        ", ".join(dict.fromkeys(text for flaw, text in _FLAWS.items() if flaw in listing.skips)),
        ", ".join(f"*{key}*" for key in settings if key),
    )


def _code(names):
    return ", ".join(f"`{name}`" for name in names)


def _table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
