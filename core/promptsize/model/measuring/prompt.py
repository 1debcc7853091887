"""A prompt with its counts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base.errors import Unreadable
from promptsize.base.lazy import cached_property
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location
from promptsize.model.findings import RuleName
from promptsize.model.measuring.broken_limits import broken_outside_limits, broken_section_limits
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.never_trim import protected_names
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection
from promptsize.model.measuring.portion import Portion, size_of
from promptsize.model.measuring.standing import Usage
from promptsize.model.measuring.text import MeasuredText, Measurer
from promptsize.model.measuring.units import PERMANENT_TOKENS, TOKENS, Limit, Unit, limits_of
from promptsize.model.prompt import Part, Prompt
from promptsize.model.settings.prompt import Settings
from promptsize.model.wording import Precision
from promptsize.syntax.markdown.outline import Section, may_nest_too_deep

if TYPE_CHECKING:
    from promptsize.model.front_end import ContextBreakdown, LoreBudget
    from promptsize.model.measuring.sources import SourceLines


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
