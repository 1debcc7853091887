"""What a prompt and a bundle have in common: sizes, and limits to stand against."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location
from promptsize.model.measuring.standing import Standing, Usage, tightest
from promptsize.model.measuring.units import TOKENS, Limit, Unit, limits_of
from promptsize.model.settings.prompt import Settings
from promptsize.model.wording import Precision

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import MeasuredPrompt


class Budgeted(ABC):
    """A prompt or a bundle. Its public attributes are named as in the JSON."""

    path: Path
    name: str | None
    settings: Settings
    tokenizer: str
    precision: Precision
    is_bundle = False
    former_names: Sequence[str] = ()
    _limiting_settings: Settings

    @property
    def budget(self) -> int | None:
        return self._limiting_settings.budget

    @cached_property
    def limits(self) -> Sequence[Limit]:
        return limits_of(self._limiting_settings)

    @abstractmethod
    def size(self, unit: Unit) -> int: ...

    @abstractmethod
    def beyond(self, unit: Unit, allowed: int) -> Location:
        """Returns the place from the first unit past `allowed` to the end of its text."""

    @property
    @abstractmethod
    def never_trim_tokens(self) -> int: ...

    @property
    @abstractmethod
    def members(self) -> "Sequence[MeasuredPrompt]":
        """The prompts that it is the sum of."""

    @property
    def permanent_tokens(self) -> int | None:
        return None

    @property
    def lore_usage(self) -> Usage | None:
        """The always-on lore of a book, which says more than a total that is never sent whole."""
        return None

    @property
    def paths(self) -> Collection[Path]:
        """Its own file, and any other in which one of its parts stands."""
        return [self.path]

    @property
    def tokens(self) -> int:
        return self.size(TOKENS)

    @property
    def exact(self) -> bool:
        return self.precision.exact

    @property
    def floor(self) -> bool:
        return self.precision.floor

    @cached_property
    def usages(self) -> Mapping[Unit, Usage]:
        """Its usage of each of its size limits."""
        warn_at = self.settings.warn_at
        return {
            unit: Usage.of(self.size(unit), most, unit.name, warn_at) for unit, most in self.limits
        }

    @cached_property
    def limit(self) -> Usage | None:
        """The tightest of all the limits that apply."""
        return tightest([*self.usages.values(), *self._other_limits()])

    @property
    def broken_limits(self) -> list[Usage]:
        over = (each for each in self.usages.values() if each.standing == "over")
        return [*over, *(each for each in self._other_limits() if each.standing == "over")]

    @property
    def standing(self) -> Standing:
        return self.limit.standing if self.limit else "fine"

    def _other_limits(self) -> Sequence[Usage]:
        return ()
