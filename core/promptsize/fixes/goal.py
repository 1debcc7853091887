"""What a file must fit, and which of its text counts towards the limits that it breaks."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.fixes.draft import Draft
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.broken_limits import oversized_sections
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.parts import Measured, MeasuredPart, walk
from promptsize.model.measuring.portion import Portion
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import PERMANENT_TOKENS, TOKENS, Unit


class BrokenLimit(NamedTuple):
    """A limit that one draft of a file breaks. It can be held against any other draft."""

    holder: int | Bundle
    """The index of one of the file's prompts, or a bundle that holds the file."""
    unit: Unit
    most: int
    section: str | None = None
    """The title of the section, if the limit is that section's own."""

    def subject(self, draft: Draft) -> MeasuredPrompt | Bundle:
        holder = self.holder
        return draft.in_bundle(holder) if isinstance(holder, Bundle) else draft.prompts[holder]

    def size(self, draft: Draft) -> int:
        if self.section is None:
            return self.subject(draft).size(self.unit)
        return max((part.tokens for part in self.counted(draft)), default=0)

    def prompts(self, draft: Draft) -> list[MeasuredPrompt]:
        """Lists the file's prompts that it limits."""
        if not isinstance(self.holder, Bundle):
            return [draft.prompts[self.holder]]
        names = {portion.prompt.name for portion in self._portions(draft)}
        return [prompt for prompt in draft.prompts if prompt.name in names]

    def counted(self, draft: Draft) -> list[Measured]:
        """Lists the parts whose own text counts towards it."""
        prompts = self.prompts(draft)
        if isinstance(self.holder, Bundle):
            held = {_label(part, draft) for each in self._portions(draft) for part in each.parts}
            return [
                p for each in prompts for p in each.body.descendants() if _label(p, draft) in held
            ]
        if self.section is None:
            loaded = (part for prompt in prompts for part in prompt.body.loaded())
            return [p for p in loaded if self.unit is not PERMANENT_TOKENS or p.parsed.permanent]
        parts = (part for prompt in prompts for part in walk(prompt.parts))
        return [part for part in parts if title_key(part.name) == title_key(self.section)]

    def _portions(self, draft: Draft) -> list[Portion]:
        bundle = self.subject(draft)
        assert isinstance(bundle, Bundle)
        resolve = draft.project.files.resolve
        return [
            each for each in bundle.portions if resolve(each.prompt.path) == resolve(draft.path)
        ]


class Goal(NamedTuple):
    """A file's own limits, and those of some bundles that hold it."""

    bundles: Sequence[Bundle] = ()

    def is_met(self, draft: Draft | None) -> bool:
        return (
            draft is not None
            and draft.fits
            and all(draft.in_bundle(bundle).fits for bundle in self.bundles)
        )

    def broken(self, draft: Draft) -> Iterator[BrokenLimit]:
        silenced = draft.silenced
        for index, prompt in enumerate(draft.prompts):
            if "over-budget" not in silenced:
                yield from _broken_sizes(index, prompt)
            if "section-over-budget" not in silenced:
                sections = {name: most for _, name, most in oversized_sections(prompt)}
                yield from (BrokenLimit(index, TOKENS, n, name) for name, n in sections.items())
        for bundle in self.bundles:
            yield from _broken_sizes(bundle, draft.in_bundle(bundle))

    def most_broken(self, draft: Draft) -> BrokenLimit | None:
        broken = self.broken(draft)
        return max(broken, key=lambda limit: limit.size(draft) / max(1, limit.most), default=None)

    def prompts(self, draft: Draft) -> list[MeasuredPrompt]:
        """Lists the prompts that are over, or in a bundle that is."""
        return list(dict.fromkeys(p for limit in self.broken(draft) for p in limit.prompts(draft)))

    def texts(self, draft: Draft) -> list[Trimmable]:
        """Lists the texts that count towards a broken limit."""
        counted = (part for limit in self.broken(draft) for part in limit.counted(draft))
        texts = {
            each.text
            for part in counted
            for each in (part.loaded() if isinstance(part, MeasuredPart) else [part])
        }
        included = [each for text in filter(None, texts) for each in text.included]
        wanted = set(map(draft.trimmable, [*texts, *included]))
        return [text for text in draft.texts if text in wanted]


def _label(part: MeasuredPart, draft: Draft) -> tuple[str, Path, int]:
    """Tells a part from the others, though a bundle read its file anew, or by a link."""
    return part.kind, draft.project.files.resolve(part.location.source.path), part.location.start


def _broken_sizes(holder: int | Bundle, subject: MeasuredPrompt | Bundle) -> Iterator[BrokenLimit]:
    for unit, usage in subject.usages.items():
        if usage.standing == "over":
            yield BrokenLimit(holder, unit, usage.most)
