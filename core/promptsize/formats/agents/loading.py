"""Turns an agent's instruction file into what its host sends."""

from typing import NamedTuple

from promptsize.formats.agents.chains import Share, shares
from promptsize.formats.agents.front_matter import FrontMatter
from promptsize.formats.agents.stripping import stripped
from promptsize.model.hosts.catalogue import HOSTS, FileKind
from promptsize.model.prompt import Part, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import Outline, outline


class HostFile(NamedTuple):
    kind: FileKind
    front_matter: FrontMatter
    shares: dict[str, Share | None]

    @property
    def loads_at_start(self) -> bool:
        """If it stands where its host looks. Otherwise only its listing does."""
        value = self.front_matter.text
        match self.kind.name:
            case "claude-rule":
                return value("paths") in ("", "[]")
            case "copilot-rule":
                return value("applyTo") in ("**", "**/*")
            case "cursor-rule":
                return value("alwaysApply").lower() == "true"
            case "windsurf-rule":
                return value("trigger") == "always_on"
        return not self.kind.listed

    @property
    def is_listed(self) -> bool:
        """The model itself decides when to load the rest, going by the description."""
        value = self.front_matter.text
        match self.kind.name:
            case "cursor-rule":
                return not self.loads_at_start and value("globs") in ("", "[]")
            case "windsurf-rule":
                return value("trigger") == "model_decision"
        return value("disable-model-invocation").lower() != "true"


def load(reading: Reading, kind: FileKind, plain: Prompt) -> Prompt:
    """`plain` is the file as it would be with no host."""
    source = reading.source
    file = HostFile(kind, FrontMatter(source), shares(reading))
    model = HOSTS[kind.host].model if kind.host else None
    prompt = plain._replace(tokenizer=reading.tokenizer(model), content=file)
    if kind.imports and "@" in source.text:
        from promptsize.formats.agents.imports import Importer

        importer = Importer(reading, kind)
        body = importer.body()
        return prompt._replace(body=body, unknowns=importer.unknowns, problems=importer.problems)
    has_comments = kind.strips_comments and "<!--" in source.text
    structure = outline(source.text) if has_comments else Outline(source.text, [])
    body = plain.body._replace(rewrites=stripped(kind, structure), parts=_listing(file))
    return prompt._replace(body=body)


def _listing(file: HostFile) -> list[Part]:
    keys = file.kind.listed if file.is_listed else ()
    passages = {key: file.front_matter.passage(key) for key in keys}
    return [Part(key, "listing", each.location, each) for key, each in passages.items() if each]
