"""Turns an agent's instruction file into what its host sends."""

from collections.abc import Iterator
from contextlib import suppress

from promptsize.base.errors import Unreadable
from promptsize.formats.agents.in_use import is_in_use
from promptsize.formats.agents.search_paths import Search
from promptsize.formats.agents.shares import shares
from promptsize.formats.agents.stripping import stripped
from promptsize.model.hosts.catalogue import HOSTS, FileKind
from promptsize.model.hosts.host_file import HostFile, Keys
from promptsize.model.hosts.limits import LIMITS
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.front_matter import FrontMatterKeys
from promptsize.syntax.markdown.outline import Outline, outline

_DESCRIBED = ("skill", "command", "subagent")


def load(reading: Reading, kind: FileKind, plain: Prompt) -> Prompt:
    """Returns what the host sends. `plain` is the file as it would be with no host."""
    source = reading.source
    keys = FrontMatterKeys(source)
    file = _with_refusals(reading, host_file(reading, kind, keys), keys)
    has_comments = kind.strips_comments and "<!--" in source.text
    structure = outline(source.text) if has_comments else Outline(source.text, [])
    body = plain.body._replace(rewrites=stripped(kind, structure), parts=listing_parts(file))
    model = HOSTS[kind.host].model if kind.host else None
    prompt = plain._replace(tokenizer=reading.tokenizer(model), body=body)
    problems = [*file.not_loaded]
    if "@" in source.text or "#[[" in source.text:
        prompt = _with_imports(reading, kind, prompt)
        views = [prompt, *_for_other_hosts(reading, kind, plain)]
        problems += (each for view in views for each in view.problems)
        prompt = prompt._replace(inclusions=[each for view in views for each in view.inclusions])
    # The rule reports these, so that a baseline can excuse them.
    file = file._replace(not_loaded=[each for each in problems if each.rule == "not-loaded"])
    return prompt._replace(
        host_file=file, problems=[each for each in problems if each.rule != "not-loaded"]
    )


def host_file(reading: Reading, kind: FileKind, keys: Keys) -> HostFile:
    applying = shares(reading, kind, keys)
    enforced = {
        limit.id
        for limit in LIMITS
        if limit.id in applying and limit.is_certain and not applying[limit.id].proviso
        if limit.host and is_in_use(limit.host, reading)
    }
    return HostFile(kind, keys, reading.data, applying, enforced)


def listing_parts(file: HostFile) -> list[Part]:
    keys = file.kind.listed if file.is_listed else ()
    passages = {key: file.keys.passage(key) for key in keys}
    return [Part(key, "listing", each.location, each) for key, each in passages.items() if each]


def _with_refusals(reading: Reading, file: HostFile, keys: FrontMatterKeys) -> HostFile:
    if file.kind.name not in _DESCRIBED and not file.kind.retired:
        return file
    from promptsize.formats.agents.flaws import flaws_of
    from promptsize.formats.agents.skipping import burial, refusals, retirement

    if file.kind.retired:
        return file._replace(not_loaded=list(retirement(reading, file.kind)))
    flaws = flaws_of(reading, keys)
    problems = [*burial(reading, file.kind), *refusals(reading, file.kind, flaws)]
    return file._replace(flaws=[*flaws], not_loaded=problems)


def _with_imports(reading: Reading, kind: FileKind, prompt: Prompt) -> Prompt:
    if not kind.imports:
        return prompt
    from promptsize.formats.agents.imports import Importer

    return Importer(reading, kind).follow(prompt)


def _for_other_hosts(reading: Reading, kind: FileKind, plain: Prompt) -> Iterator[Prompt]:
    """Yields the file as read by the hosts that borrow it and follow imports in it.

    They add findings and spread its protection, but its count is that of its own host.
    """
    for name, host in HOSTS.items() if kind.loads_if is True else ():
        styles = {each.kind.imports for each in host.places if each.claim == "borrowed"}
        if styles <= {None, kind.imports} or not is_in_use(name, reading):
            continue
        search = Search(name, reading.files, reading.path.parent, reading.root)
        # A host that starts further up comes to this folder with the settings from there.
        search.inherit_settings()
        for found in search.found(lambda place: place.kind.imports):
            if found.path == reading.path:
                with suppress(Unreadable):
                    theirs = found.place.kind._replace(host=name)
                    yield _with_imports(reading, theirs, plain)
