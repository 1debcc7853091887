"""Tells text that went from one of a prompt's texts to another from text that is lost."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import line_end, line_start
from promptsize.fixes.draft import Draft
from promptsize.fixes.verifier import Revision
from promptsize.model.measuring.prompt import MeasuredPrompt

# Dialogue names its speakers and its blocks as its new place wants them.
_SPEAKER = re.compile(r"[^:：]{1,40}[:：][*_\s]*(?=\S)")
_BLOCK_MARK = re.compile(r"<\w+>")


class StandingLines:
    def __init__(self, original: Draft, revision: Revision) -> None:
        self._original = original
        self._revision = revision

    def has_moved(self, text: str, start: int, end: int) -> bool:
        """Tells whether a cut is of whole lines, each of which the prompt still has as often."""
        if not self._original.prompts[0].parsed.front_end:
            return False
        cut = text[start:end]
        first, last = start + len(cut) - len(cut.lstrip()), start + len(cut.rstrip())
        is_whole = text[line_start(text, first) : line_end(text, last)].strip() == cut.strip()
        lines = set(_lines(cut))
        return is_whole and bool(lines) and lines.isdisjoint(self._fewer)

    @cached_property
    def _fewer(self) -> Counter[str]:
        after = self._revision.analyse(self._original.path).prompts
        return _count(self._original.prompts) - _count(after)


def _count(prompts: Sequence[MeasuredPrompt]) -> Counter[str]:
    texts = (text.passage.text for prompt in prompts for text in prompt.texts())
    return Counter(line for text in texts for line in _lines(text))


def _lines(text: str) -> Iterator[str]:
    for line in map(str.strip, text.splitlines()):
        if line and not _BLOCK_MARK.fullmatch(line):
            speaker = _SPEAKER.match(line)
            yield line[speaker.end() :] if speaker else line
