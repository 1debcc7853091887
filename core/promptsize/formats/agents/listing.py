"""What a host says of one skill, command, agent or rule that it doesn't load whole."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.formats.agents.host_settings import HostSettings, read_values
from promptsize.formats.agents.search_paths import Found, Search
from promptsize.model.hosts.entries import Entry
from promptsize.model.hosts.host_file import Keys
from promptsize.model.hosts.kinds import holds
from promptsize.model.hosts.record import Cap, Listing
from promptsize.model.prompt import Prompt
from promptsize.syntax.front_matter import FrontMatterKeys, front_matter_end
from promptsize.syntax.key_path import value_at

_HIDDEN = ("off", "user-invocable-only", "deny")
_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")


def entry_for(search: Search, found: Found, listing: Listing, prompt: Prompt) -> Entry | None:
    """Returns None for a file that the host skips or hides. Its description is still whole."""
    file, keys = prompt.host_file, keys_of(prompt)
    is_refused = file and not {*listing.skips, *listing.passes_over}.isdisjoint(file.flaws)
    if is_refused or not all(holds(each, keys.text) for each in listing.only_if):
        return None
    name = name_of(found, None if listing.named_by_path else keys)
    state = _visibility(search.settings, listing, name)
    if state in _HIDDEN or _is_hidden_by_file(search, found.path, listing):
        return None
    texts = [keys.text(key) for key in listing.keys]
    if listing.first_paragraph and not texts[0]:
        texts[0] = _first_paragraph(prompt.body.location.source.text)
    is_described = state != "name-only" and describes(search.settings, listing)
    description = " ".join(" ".join(texts).split()) if is_described else ""
    path = "/".join(found.path.parts[len(search.root.parts) :])
    return Entry(listing, name, description, path, found.inside)


def keys_of(prompt: Prompt) -> Keys:
    file = prompt.host_file
    return file.keys if file else FrontMatterKeys(prompt.body.location.source)


def name_of(found: Found, keys: Keys | None) -> str:
    path = found.path
    own = keys.text("name").strip() if keys else ""
    return own or (path.parent.name if found.place.kind.self_contained else path.stem)


def describes(settings: HostSettings, listing: Listing) -> bool:
    key = listing.omitting_setting
    return not key or next(settings.values(key), True) is False


def longest_description(settings: HostSettings, listing: Listing) -> int | None:
    return int(settings.number(listing.longest_setting) or 0) or listing.longest


def cap_of(settings: HostSettings, listing: Listing) -> Cap | None:
    if not (cap := listing.cap):
        return None
    for key, factor in cap.settings:
        if value := settings.number(key):
            assuming = cap.assuming if factor > 1 else ""
            return cap._replace(most=round(value * factor), assuming=assuming)
    return cap


def _visibility(settings: HostSettings, listing: Listing, name: str) -> object:
    for value in settings.values(listing.visibility_setting):
        if isinstance(value, list) and name.lower() in (str(each).lower() for each in value):
            return "off"
        states = value if isinstance(value, dict) else {"*": value}
        for pattern in reversed(states):
            if isinstance(states[pattern], str) and fnmatchcase(name, pattern):
                return states[pattern]
    return None


def _is_hidden_by_file(search: Search, path: Path, listing: Listing) -> bool:
    if listing.hidden_by_file:
        name, key = listing.hidden_by_file
        if search.files.is_file(beside := path.parent / name):
            with suppress(Unreadable):
                values = read_values(search.files, beside, search.root)
                return value_at(values, key.split(".")) is False
    return False


def _first_paragraph(text: str) -> str:
    paragraph = _PARAGRAPH.search(text, front_matter_end(text))
    return paragraph[0] if paragraph else ""
