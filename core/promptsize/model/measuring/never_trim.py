"""Which titles and markers protect text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from promptsize.base.lazy import cached_property
from promptsize.base.text.ranges import Ranges
from promptsize.model.prompt import PartKind
from promptsize.syntax.markdown.outline import Outline, Section

if TYPE_CHECKING:
    from promptsize.syntax.markdown.markers import Markers

_DEFAULT_TITLES = (
    *("Identity", "Role", "Persona", "Safety", "Guardrails", "Boundaries", "Constraints"),
    *("Audience", "Working state", "約束", "约束", "受眾", "受众", "角色", "身份", "安全"),
    *("アイデンティティ", "安全境界", "ワークステート"),
)
_DEFAULT_FIELDS = (
    *("name", "description", "personality", "scenario"),
    *("system_prompt", "post_history_instructions", "depth_prompt"),
)

_SPELLING = str.maketrans("_-", "  ", "*`~\u2139")
_ORNAMENT = re.compile(
    r"(?:\W|\d+(?:\.\d+)*(?!\w)|(?:[ivx]+|[a-z])[.)] |[一二三四五六七八九十]+、)*+"
)
_ASIDE = re.compile(r"\([^()]*\)$")
_SECOND_SUBJECT = re.compile(r" and |&|:")
_QUALIFIERS = re.compile(r"^(?:(?:your|core|critical|important|key) )+| (?:rules|boundaries)$")


@lru_cache(maxsize=1 << 15)
def title_key(title: str) -> str:
    """Returns one key for titles that differ only in case, emphasis, ornament or punctuation."""
    plain = unicodedata.normalize("NFKC", title.translate(_SPELLING)).casefold()
    return " ".join(_ORNAMENT.sub("", plain, count=1).rstrip(": ").split()) or title


def _subject(title: str) -> str:
    subject = _SECOND_SUBJECT.split(_ASIDE.sub("", title_key(title)))[0].strip()
    return _QUALIFIERS.sub("", _ASIDE.sub("", subject).strip())


class ProtectedNames:
    def __init__(self, configured: Sequence[str]) -> None:
        freed = {title_key(name[1:]) for name in configured if name.startswith("!")}
        self._freed = freed
        self._whole = {title_key(name) for name in configured if not name.startswith("!")} - freed
        self.has_section = lru_cache(maxsize=1 << 15)(self._has_section)

    @cached_property
    def _loose(self) -> set[str]:
        return set(map(title_key, _DEFAULT_TITLES)) - self._freed

    @cached_property
    def _fields(self) -> set[str]:
        return set(map(title_key, _DEFAULT_FIELDS)) - self._freed

    def _has_section(self, title: str) -> bool:
        key = title_key(title)
        return key in self._whole or (_subject(title) in self._loose and key not in self._freed)

    def has_part(self, name: str, kind: PartKind) -> bool:
        names = self._whole | self._fields if kind == "field" else self._whole
        return bool(names) and title_key(name) in names


class NeverTrim:
    """What the titles and markers in one text protect."""

    def __init__(self, outline: Outline, names: ProtectedNames) -> None:
        self._outline = outline
        self._names = names

    @cached_property
    def markers(self) -> "Markers":
        from promptsize.syntax.markdown.markers import Markers

        return Markers(self._outline)

    @cached_property
    def sections(self) -> set[Section]:
        """The sections protected in their own right, and not by a section around them."""
        has_section = self._names.has_section
        named = {section for section in self._outline.sections if has_section(section.title)}
        return named | self.markers.never_trim_sections

    @cached_property
    def ranges(self) -> Ranges:
        ranges = list(self.markers.regions)
        marked = self.markers.never_trim_sections
        for section in self.sections:
            if section is self._outline.title and section not in marked:
                ranges += section.gaps()
            else:
                ranges.append((section.start, section.end))
        return Ranges(ranges)


@lru_cache(maxsize=64)
def protected_names(*configured: str) -> ProtectedNames:
    return ProtectedNames(configured)
