"""What is known about a file that an agent's host loads."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from promptsize.base.text.passage import Passage
from promptsize.model.findings import Problem
from promptsize.model.hosts.kinds import FileKind, holds
from promptsize.model.hosts.record import Flaw


class Share(NamedTuple):
    """A file's part of a limit, which others may draw on too."""

    most: int
    earlier: Mapping[Path, int] = {}
    """The files that load first, with what each takes."""
    later: Sequence[str] = ()
    """The files below this one's folder, which are lost whole if it is cut."""
    proviso: str = ""
    """Why the earlier files don't take their part yet, in a sentence."""

    @property
    def used(self) -> int:
        return sum(self.earlier.values())


class Keys(Protocol):
    """What a file says about itself, in its front matter or in TOML."""

    def text(self, key: str) -> str: ...

    def passage(self, key: str) -> Passage | None: ...


class HostFile(NamedTuple):
    kind: FileKind
    keys: Keys
    saved: bytes
    """The file as it is stored, with any BOM and CRLF."""
    shares: Mapping[str, Share] = {}
    """The limits that apply to it, by their ids."""
    enforced: Collection[str] = ()
    """The ids of the limits that are certain, and whose host is known to be in use."""
    flaws: Collection[Flaw] = ()
    not_loaded: Sequence[Problem] = ()

    @property
    def loads_at_start(self) -> bool:
        """Whether all of it loads, and not just its listing, if it stands where its host looks."""
        return holds(self.kind.loads_if, self.keys.text)

    @property
    def is_listed(self) -> bool:
        """Whether the model itself decides when to load the rest, going by the description."""
        return not self.loads_at_start and holds(self.kind.listed_if, self.keys.text)
