"""A file as it would be after some trims. Every figure comes from analysing the edited copy."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from promptsize import formats
from promptsize.base.text.edits import Edit, OffsetMap, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Ranges
from promptsize.base.writing import edit_as_saved
from promptsize.fixes.proposal import Trim
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.prompt import Bundle, MeasuredPrompt
from promptsize.model.measuring.text import MeasuredText
from promptsize.project.project import Project

_CLOSING_BRACKET = re.compile(r"\s*[]}]")


class Draft:
    def __init__(
        self,
        project: Project,
        prompts: Sequence[MeasuredPrompt],
        shielded: Ranges,
        steps: Sequence[Sequence[Edit]] = (),
    ) -> None:
        self.project = project
        self.prompts = prompts
        self.source = prompts[0].source
        self.shielded = shielded
        self.steps = steps
        """The edits that led here, each step's against the text that the last one left."""

    @property
    def tokens(self) -> int:
        return sum(prompt.tokens for prompt in self.prompts)

    @property
    def is_request(self) -> bool:
        """Its text belongs to a conversation, so only the request pipeline may shorten it."""
        return self.prompts[0].format == "request"

    @property
    def texts(self) -> list[Trimmable]:
        return list(self._texts.values())

    @property
    def loaded_texts(self) -> list[Trimmable]:
        """Those that count towards a budget."""
        loaded = (part.text for prompt in self.prompts for part in prompt.body.loaded())
        return list(filter(None, map(self.trimmable, loaded)))

    def trimmable(self, text: MeasuredText | None) -> Trimmable | None:
        """None for text that is generated, or that stands in another file."""
        return self._texts.get(text.passage) if text else None

    @cached_property
    def _protected_length(self) -> int:
        return _protected_length(self.prompts)

    @cached_property
    def _texts(self) -> dict[Passage, Trimmable]:
        return {
            text.passage: Trimmable(text, self.shielded)
            for prompt in ([] if self.is_request else self.prompts)
            for text in prompt.texts()
            if text.passage.editable and text.passage.location.source is self.source
        }

    def after(self, trims: Iterable[Trim]) -> "Draft | None":
        """None if the result doesn't parse, isn't what was meant, or is less protected."""
        edits: list[Edit] = []
        by_passage: defaultdict[Passage, list[Edit]] = defaultdict(list)
        for trim in trims:
            edits += trim.edits
            for passage, text_edits in trim.text_edits.items():
                by_passage[passage] += text_edits
        edits = [_with_dangling_comma(self.source.text, edit) for edit in _merged(edits)]
        meant: Counter[str] = Counter()
        for passage, text_edits in by_passage.items():
            text_edits = self._texts[passage].with_clean_end(_merged(text_edits))
            meant[apply_edits(passage.text, text_edits)] += 1
            edits += (each for edit in text_edits for each in passage.source_edits(edit))
        edits = _merged(edits)

        data = apply_edits(self.source.text, edits).encode()
        prompts = self.project.analyse_as_if(self.source.path, data).prompts
        found = Counter(text.passage.text for prompt in prompts for text in prompt.texts())
        if len(prompts) != len(self.prompts) or any(meant - found):
            return None
        if not self.is_request and _protected_length(prompts) < self._protected_length:
            return None
        moved = OffsetMap(edits).forward
        shielded = Ranges((moved(start), moved(end)) for start, end in self.shielded)
        return Draft(self.project, prompts, shielded, [*self.steps, edits])

    def in_bundle(self, bundle: Bundle) -> Bundle:
        """A bundle that holds the file, with this in its place."""
        path, prompts = self.source.path, self.prompts
        others = [member for member in bundle.members if member.path != path]
        tokenizer = next(each.parsed.tokenizer for each in bundle.members if each.path == path)
        if any(prompt.parsed.tokenizer is not tokenizer for prompt in prompts):
            prompts = self.project.analyse_as_if(path, self.source.text.encode(), tokenizer).prompts
        return Bundle(bundle.name, bundle.settings, [*others, *prompts], bundle.path)

    def saved(self, data: bytes, *, contained: bool) -> bytes:
        """The bytes to write over the original `data`."""
        if contained:
            [container] = formats.candidates(self.source.path, self.prompts[0].format)
            packed: bytes = container.module.embed(data, self.source.text)
            return packed
        for edits in self.steps:
            data = edit_as_saved(data, edits)
        return data


def _protected_length(prompts: Iterable[MeasuredPrompt]) -> int:
    texts = (text for prompt in prompts for text in prompt.texts())
    return sum(end - start for text in texts for start, end in text.protected)


def _with_dangling_comma(text: str, edit: Edit) -> Edit:
    """FieldReader that go together at the end of a list leave a comma that none of them owned."""
    start, end, replacement = edit
    if replacement or not _CLOSING_BRACKET.match(text, end):
        return edit
    before = text[:start].rstrip()
    return Edit(len(before) - 1, end) if before.endswith(",") else edit


def _merged(edits: Iterable[Edit]) -> list[Edit]:
    """In order and apart: deletions that meet join up, and otherwise the wider edit wins."""
    merged: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if merged and edit.start <= merged[-1].end and not (edit.text or merged[-1].text):
            merged[-1] = Edit(merged[-1].start, max(edit.end, merged[-1].end))
        elif not merged or merged[-1].end <= edit.start:
            merged.append(edit)
    return merged
