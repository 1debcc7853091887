"""What is known about a file that an agent's host loads."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.model.hosts.catalogue import FileKind
from promptsize.syntax.front_matter import FrontMatterKeys


class Share(NamedTuple):
    """A limit that several files draw on."""

    most: int
    earlier: Mapping[Path, int] = {}
    """The files that load first, with what each takes."""
    later: Sequence[str] = ()
    """The files below this one's folder, which are lost whole if it is cut."""

    @property
    def used(self) -> int:
        return sum(self.earlier.values())


class HostFile(NamedTuple):
    kind: FileKind
    front_matter: FrontMatterKeys
    shares: Mapping[str, Share | None]
    """Its shares, by the limit's id. None where that limit's host doesn't load the file at all."""
    enforced: Collection[str]
    """The ids of the limits that are certain, and whose host is known to be in use."""

    @property
    def loads_at_start(self) -> bool:
        """Whether all of it loads, and not just its listing, if it stands where its host looks."""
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
        """Whether the model itself decides when to load the rest, going by the description."""
        value = self.front_matter.text
        match self.kind.name:
            case "cursor-rule":
                return not self.loads_at_start and value("globs") in ("", "[]")
            case "windsurf-rule":
                return value("trigger") == "model_decision"
        return value("disable-model-invocation").lower() != "true"
