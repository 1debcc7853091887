"""Turns an agent's instruction file into what its host sends."""

from promptsize.formats.agents.chains import shares
from promptsize.formats.agents.search_paths import has_folder
from promptsize.formats.agents.stripping import stripped
from promptsize.model.hosts.catalogue import HOSTS, FileKind, HostName
from promptsize.model.hosts.host_file import HostFile
from promptsize.model.hosts.limits import LIMITS
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.front_matter import FrontMatterKeys
from promptsize.syntax.markdown.outline import Outline, outline


def load(reading: Reading, kind: FileKind, plain: Prompt) -> Prompt:
    """Returns what the host sends. `plain` is the file as it would be with no host."""
    source = reading.source
    file = HostFile(kind, FrontMatterKeys(source), shares(reading), _enforced(reading, kind))
    model = HOSTS[kind.host].model if kind.host else None
    prompt = plain._replace(tokenizer=reading.tokenizer(model), host_file=file)
    if kind.imports and "@" in source.text:
        from promptsize.formats.agents.imports import Importer

        return Importer(reading, kind).follow(prompt)
    has_comments = kind.strips_comments and "<!--" in source.text
    structure = outline(source.text) if has_comments else Outline(source.text, [])
    body = plain.body._replace(rewrites=stripped(kind, structure), parts=_listing(file))
    return prompt._replace(body=body)


def _enforced(reading: Reading, kind: FileKind) -> set[str]:
    limits = (each for each in LIMITS if kind.name in each.kinds)
    certain = [each for each in limits if each.past_it != "advice" and not each.second_hand]
    hosts = dict.fromkeys(each.host for each in certain)
    in_use = {host for host in hosts if _is_in_use(host, reading, kind)}
    return {each.id for each in certain if each.host in in_use}


def _is_in_use(host: HostName | None, reading: Reading, kind: FileKind) -> bool:
    named = {kind.host, *reading.settings.hosts}
    if host is None:
        # A specification binds nobody until some host is there to load the file.
        return any(named) or any(_is_in_use(each, reading, kind) for each in HOSTS)
    return host in named or has_folder(host, reading.files, reading.path.parent, reading.root)


def _listing(file: HostFile) -> list[Part]:
    keys = file.kind.listed if file.is_listed else ()
    passages = {key: file.front_matter.passage(key) for key in keys}
    return [Part(key, "listing", each.location, each) for key, each in passages.items() if each]
