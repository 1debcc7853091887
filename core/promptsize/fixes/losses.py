"""What a revision lost. It is read from the edits, so no proposal can take text unnamed."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from promptsize.base.lazy import cached_property
from promptsize.base.text.ranges import Range, Ranges
from promptsize.base.text.source import Location
from promptsize.fixes.draft import Draft
from promptsize.fixes.removals import CONTENT, WORD, removals_from
from promptsize.fixes.standing_lines import StandingLines
from promptsize.fixes.trims.examples import example_sections, examples
from promptsize.fixes.trims.live_text import COMMENT
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.fixes.verifier import Revision
from promptsize.model import wording
from promptsize.model.measuring.parts import MeasuredPart

LossKind = Literal[
    "part", "section", "example", "comment", "code block", "repeat", "passage", "wording"
]
"""A passage whose "wording" is lost has other words in its place."""

_NAMED_BY = 200
"""So many characters of a passage are more than its name shows."""


class Loss(NamedTuple):
    kind: LossKind
    name: str
    """Its title, or else its opening words."""
    location: Location
    """Where it stood before any edit."""
    is_inner: bool = False
    """It went with a section or a part that is a loss too."""


class Losses(NamedTuple):
    found: Sequence[Loss]
    """They come in the order of the file."""
    examples: Sequence[int]
    """Where each example of the texts that lost anything started, whether it is gone or not."""


class _Named(NamedTuple):
    """Something in a text that has a name."""

    start: int
    end: int
    kind: LossKind
    name: str = ""


def losses_in(original: Draft, revision: Revision) -> Losses:
    """Finds what a revision took from a prompt's files. `original` is that prompt before."""
    files = revision.files_since(original.revision)
    edited = {
        path: [*removals_from(file, files)] for path, file in files.items() if not file.is_new
    }
    removed = {path: Ranges(each[:2] for each in edits) for path, edits in edited.items()}
    # What stands in for a conversation's text is only a note of the loss.
    may_reword = not any(prompt.parsed.conversation for prompt in original.prompts)
    reworded = {
        path: Ranges(each[:2] for each in edits if may_reword and WORD.search(each.text))
        for path, edits in edited.items()
    }
    found: dict[tuple[Path, Range, LossKind], Loss] = {}
    starts: set[int] = set()
    standing = StandingLines(original, revision)
    waiting = [prompt.body for prompt in original.prompts] if any(removed.values()) else []
    while waiting:
        part = waiting.pop()
        losses = []
        if _is_gone(part, removed):
            losses.append(Loss("part", part.name, part.location))
        else:
            waiting += part.children
        for text in [part.text, *part.text.included] if part.text and not losses else ():
            source, start, end = text.passage.location
            if (in_file := removed.get(source.path)) and in_file.overlaps(start, end):
                trimmable = original.trimmable(text) or Trimmable(text)
                cut = _CutText(trimmable, in_file, reworded[source.path], standing)
                losses += cut.losses()
                starts.update(cut.example_starts() if losses else ())
        found.update(((e.location.source.path, e.location[1:], e.kind), e) for e in losses)
    order = original.paths
    in_order = sorted(
        found.items(), key=lambda e: (order.index(e[0][0]), e[0][1][0], e[1].is_inner)
    )
    return Losses([loss for _, loss in in_order], sorted(starts))


def _is_gone(part: MeasuredPart, removed: Mapping[Path, Ranges]) -> bool:
    source, start, end = part.location
    if source.path not in removed or part.kind in ("file", "group", "text") or start == end:
        return False
    return removed[source.path].covers(start, end)


class _CutText:
    """A text from which some stretches were removed."""

    def __init__(
        self, text: Trimmable, removed_from_file: Ranges, reworded: Ranges, standing: StandingLines
    ) -> None:
        self._text = text
        self._reworded = text.passage.part_of(reworded)
        passage = text.passage
        # Nothing tells which of a generated text's words an edit to the file took.
        cut = passage.part_of(removed_from_file) if passage.editable else [(0, len(text.text))]
        cut = [each for each in cut if CONTENT.search(text.text, *each)]
        self._cut = Ranges(each for each in cut if not standing.has_moved(text.text, *each))

    def losses(self) -> Iterator[Loss]:
        yield from (self._loss(_Named(*each, "wording")) for each in self._reworded)
        for start, end in (gap for each in self._cut for gap in self._reworded.outside(*each)):
            named: list[Range] = []
            for piece in self._within(self._outline, start, end):
                is_inner = bool(named) and piece.start < named[-1][1]
                if not is_inner:
                    named.append(piece[:2])
                yield self._loss(piece, is_inner)
            for gap in Ranges(named).outside(start, end):
                yield from self._in_running_text(*gap)

    def example_starts(self) -> Iterator[int]:
        pieces = (each for each in self._outline if each.kind == "example")
        return (self._text.passage.locate(each.start, each.end).start for each in pieces)

    def _in_running_text(self, start: int, end: int) -> Iterator[Loss]:
        if not CONTENT.search(self._text.text, start, end):
            return
        done = start
        for piece in self._within(self._blocks, start, end):
            if piece.start >= done:
                yield from self._passage(done, piece.start)
                yield self._loss(piece)
                done = piece.end
        yield from self._passage(done, end)

    def _passage(self, start: int, end: int) -> Iterator[Loss]:
        if CONTENT.search(self._text.text, start, end):
            yield self._loss(_Named(start, end, "passage"))

    def _loss(self, piece: _Named, is_inner: bool = False) -> Loss:
        start, end, kind, name = piece
        if not name:
            words = self._text.text[start:end].strip()
            words = words.removeprefix("<!--").removesuffix("-->") if kind == "comment" else words
            name = wording.title(" ".join(words[:_NAMED_BY].split()))
        return Loss(kind, name, self._text.passage.locate(start, end), is_inner)

    @staticmethod
    def _within(pieces: Sequence[_Named], start: int, end: int) -> Iterator[_Named]:
        """Yields the pieces that start in a stretch, each as far as it lies in it."""
        first, last = (bisect_left(pieces, at, key=lambda each: each.start) for at in (start, end))
        return (each._replace(end=min(each.end, end)) for each in pieces[first:last])

    @cached_property
    def _outline(self) -> list[_Named]:
        """The examples, and all other sections, in an example or not."""
        text = self._text
        found = examples(text, list(example_sections(text)))
        are_examples = {each.section for each in found}
        pieces = [_Named(each.start, each.end, "example", each.name) for each in found]
        spans = ((each.start, each.end) for each in text.outline.sections)
        staying = {self._words(each) for each in spans if not self._cut.overlaps(*each)}
        for section in text.outline.sections:
            if section not in are_examples:
                is_repeat = self._words((section.start, section.end)) in staying
                kind: LossKind = "repeat" if is_repeat else "section"
                pieces.append(_Named(section.start, section.end, kind, section.title))
        return sorted(pieces, key=_outer_first)

    @cached_property
    def _blocks(self) -> list[_Named]:
        """The code blocks, the comments, and the blocks whose words still stand elsewhere."""
        text = self._text
        pieces = [_Named(*fence, "code block") for fence in text.outline.fences]
        pieces += (_Named(*match.span(), "comment") for match in COMMENT.finditer(text.text))
        blocks = [each.range for kind in ("Paragraph", "Item") for each in text.elements[kind]]
        staying = {self._words(each) for each in blocks if each[0] not in self._cut}
        gone = (each for each in blocks if each[0] in self._cut)
        pieces += (_Named(*each, "repeat") for each in gone if self._words(each) in staying)
        return sorted(pieces, key=_outer_first)

    def _words(self, block: Range) -> str:
        return " ".join(self._text.text[block[0] : block[1]].split())


def _outer_first(piece: _Named) -> tuple[int, int]:
    return piece.start, -piece.end
