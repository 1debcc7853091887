"""A prompt with its counts, and a bundle of them with their sum."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.lazy import cached_property
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location
from promptsize.model.findings import Problem, RuleName
from promptsize.model.hosts.catalogue import HostName
from promptsize.model.measuring.broken_limits import broken_outside_limits, broken_section_limits
from promptsize.model.measuring.never_trim import protected_names
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection
from promptsize.model.measuring.portion import Portion, size_of
from promptsize.model.measuring.standing import Standing, Usage, tightest
from promptsize.model.measuring.text import MeasuredText, Measurer
from promptsize.model.measuring.units import PERMANENT_TOKENS, TOKENS, Limit, Unit, limits_of
from promptsize.model.prompt import Omission, Part, Prompt
from promptsize.model.settings.prompt import Settings
from promptsize.model.wording import Precision
from promptsize.syntax.key_path import KeyPath
from promptsize.syntax.markdown.outline import Section, may_nest_too_deep

if TYPE_CHECKING:
    from promptsize.model.front_end import ContextBreakdown, LoreBudget
    from promptsize.model.measuring.sources import SourceLines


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


class MeasuredPrompt(Budgeted):
    def __init__(
        self, prompt: Prompt, settings: Settings, silenced: Collection[RuleName] = ()
    ) -> None:
        """`silenced` are the rules that the budget file turns off."""
        self.parsed = prompt
        settings = settings.for_prompt(prompt.name)
        self.settings = settings = settings.within(prompt.window) if prompt.window else settings
        self.source = prompt.body.location.source
        self.path = self.source.path
        self.name = prompt.name
        self.former_names = prompt.former_names
        self.model = settings.model or prompt.model
        self.format = prompt.format
        self.tokenizer = prompt.tokenizer.name
        self.unknowns = prompt.unknowns
        self.estimates = prompt.estimates
        self.precision = Precision.of(prompt.tokenizer, prompt.unknowns, prompt.estimates)
        self._silenced = silenced
        names, protection = protected_names(*settings.never_trim), None
        parts = prompt.body.parts
        if prompt.inclusions or (parts and any(p.filled and p.filled.continues for p in parts)):
            from promptsize.model.measuring.protection import Protection

            protection = Protection(prompt.inclusions, names)
        self._measurer = Measurer(prompt.tokenizer, names, protection)
        self.body = MeasuredPart(prompt.body, self._measurer)
        if protection:
            protection.texts += self.texts()
        self._loaded = self.body.loaded()
        self._limiting_settings = (
            settings if prompt.sent_whole else settings._replace(max_context=0)
        )

    @cached_property
    def limits(self) -> Sequence[Limit]:
        limits = limits_of(self._limiting_settings)
        if self.settings.max_permanent_tokens and not self._counted(PERMANENT_TOKENS):
            return [each for each in limits if each.unit is not PERMANENT_TOKENS]
        return limits

    @property
    def members(self) -> "Sequence[MeasuredPrompt]":
        return [self]

    @cached_property
    def permanent_tokens(self) -> int | None:
        return self.size(PERMANENT_TOKENS) if self._counted(PERMANENT_TOKENS) else None

    @cached_property
    def never_trim_tokens(self) -> int:
        return sum([part.protected_tokens for part in self._loaded])

    @cached_property
    def protected(self) -> Mapping[Path, Ranges]:
        """The ranges that no fix may change, in its own file and in those that it includes."""
        from promptsize.model.measuring.protection import by_file

        if self._measurer.protection:
            return self._measurer.protection.ranges
        texts = self.texts()
        return by_file(text.passage.locate(*each) for text in texts for each in text.protected)

    @property
    def paths(self) -> Collection[Path]:
        if not self.parsed.inclusions:
            return [self.path]
        return {self.path, *(text.passage.location.source.path for text in self.texts())}

    @property
    def sources(self) -> "list[SourceLines]":
        from promptsize.model.measuring.sources import sources_of

        return sources_of(self._loaded)

    @cached_property
    def parts(self) -> Sequence[Measured]:
        """The top level of the tree. Those that always load add up to `tokens`."""
        body, text = self.body, self.body.text
        parts: list[Measured] = []
        if text:
            root = text.outline.root
            loose = [Section("(text)", "text", start, start, end) for start, end in root.gaps()]
            sections = sorted([*loose, *root.sections], key=lambda section: section.start)
            parts += (MeasuredSection(text, section) for section in sections)
        parts += body.children
        if body.overhead:
            place = body.location._replace(end=body.location.start)
            framing = Part("(framing)", "framing", place, overhead=body.overhead)
            parts.append(MeasuredPart(framing, self._measurer, body.never_trim))
        return parts

    @cached_property
    def context(self) -> "ContextBreakdown | None":
        """How it shares the context window. Raises `Unreadable`, as do the next two."""
        return self.parsed.front_end.context(self) if self.parsed.front_end else None

    @cached_property
    def lore_budget(self) -> "LoreBudget | None":
        return self.parsed.front_end.lore_budget(self) if self.parsed.front_end else None

    @cached_property
    def lore_overflow(self) -> "LoreBudget | None":
        """Its lore, if some is dropped under a budget that a setting gives."""
        lore = self.lore_budget if self.has_lore_limit else None
        return lore if lore and lore.dropped else None

    @property
    def has_lore_limit(self) -> bool:
        return bool(self.parsed.front_end and self.parsed.front_end.sets_lore_budget(self))

    @property
    def lore_usage(self) -> Usage | None:
        if self.parsed.sent_whole:
            return None
        with suppress(Unreadable):
            return self.lore_budget and Usage.of_lore(self.lore_budget)
        return None

    @property
    def fits(self) -> bool:
        """Whether it is within the limits that its settings give it, where those are enforced."""
        usages = *self.usages.values(), *self._broken_section_limits
        return all(each.standing != "over" or each.rule in self._silenced for each in usages)

    def precision_of(self, part: Measured) -> Precision:
        """Returns its tokenizer's precision for a part, unless that part is the whole count."""
        if part.loads == "always" and part.tokens == self.tokens:
            return self.precision
        return Precision.of(self.parsed.tokenizer)

    def texts(self) -> Iterator[MeasuredText]:
        return (part.text for part in self.body.descendants() if part.text)

    def require_readable(self) -> None:
        """Refuses a text that nests too deep now, since outlines otherwise wait until read."""
        for part in self.body.descendants():
            if part.text and may_nest_too_deep(part.text.passage.text):
                part.text.outline  # noqa: B018
        if protection := self._measurer.protection:
            protection.require_readable()

    def size(self, unit: Unit) -> int:
        if unit is TOKENS:
            return self.body.tokens
        return sum(size_of(part, unit) for part in self._counted(unit))

    def beyond(self, unit: Unit, allowed: int) -> Location:
        return Portion(self, self._counted(unit)).beyond(unit, allowed)

    @cached_property
    def _broken_section_limits(self) -> Sequence[Usage]:
        return list(broken_section_limits(self))

    def _other_limits(self) -> Sequence[Usage]:
        sections = self._broken_section_limits if self.settings.sections else ()
        usages = [*sections, *broken_outside_limits(self)]
        if self.has_lore_limit and (lore := self.lore_usage) and lore.standing == "fine":
            usages.append(lore)
        return [each for each in usages if each.rule not in self._silenced]

    def _counted(self, unit: Unit) -> list[MeasuredPart]:
        if unit is PERMANENT_TOKENS:
            return [part for part in self._loaded if part.parsed.permanent]
        return self._loaded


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
