"""Prompts that are sent together, with their sum."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.text.source import Location
from promptsize.model.findings import Problem
from promptsize.model.hosts.catalogue import HostName
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.portion import Portion
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import Unit
from promptsize.model.prompt import Omission
from promptsize.model.settings.prompt import Settings
from promptsize.model.wording import Precision
from promptsize.syntax.key_path import KeyPath


class BundleKey(NamedTuple):
    budget_file: Path
    table: KeyPath


class Bundle(Budgeted):
    name: str
    is_bundle = True

    def __init__(
        self,
        key: BundleKey,
        name: str,
        settings: Settings,
        portions: Sequence[Portion],
        host: HostName | None = None,
        failures: Sequence[Problem] = (),
        omissions: Sequence[Omission] = (),
    ) -> None:
        """`failures` are of files that belong in it, and `omissions` are no member's own."""
        self.key = key
        self.path = key.budget_file
        self.name = name
        self.settings = settings
        self.portions = portions
        self.host = host
        self.failures = failures
        self.omissions = omissions
        self.tokenizer = ", ".join(dict.fromkeys(member.tokenizer for member in self.members))
        own = Precision(floor=bool(failures or omissions))
        self.precision = Precision.of_sum([own, *(member.precision for member in self.members)])
        self._limiting_settings = settings

    @property
    def members(self) -> Sequence[MeasuredPrompt]:
        return list(dict.fromkeys(portion.prompt for portion in self.portions))

    @property
    def places(self) -> Iterator[Location]:
        """Yields where each text that it counts is written, which may be in an imported file."""
        texts = (part.text for portion in self.portions for part in portion.parts if part.text)
        for text in texts:
            yield from (each.passage.location for each in (text, *text.included))

    @property
    def fits(self) -> bool:
        return self.standing != "over"

    @property
    def never_trim_tokens(self) -> int:
        return sum(portion.never_trim_tokens for portion in self.portions)

    def tokens_from(self, path: Path) -> int:
        return sum(portion.tokens for portion in self.portions if portion.prompt.path == path)

    def size(self, unit: Unit) -> int:
        return sum(portion.size(unit) for portion in self.portions)

    def beyond(self, unit: Unit, allowed: int) -> Location:
        for portion in self.portions:
            if allowed < portion.size(unit):
                return portion.beyond(unit, allowed)
            allowed -= portion.size(unit)
        return Location.of_file(self.path)
