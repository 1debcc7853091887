"""Asks about the excerpts that promise most, a few at once, until the prompt fits."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event
from typing import NamedTuple

from promptsize.base.progress import checkpoint, track
from promptsize.base.text.source import Location
from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import BrokenLimit, Goal
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.rewriting.excerpts import USUAL_SHARE, Excerpt, counted_excerpts, excerpts_of
from promptsize.fixes.rewriting.questions import check_answer, question
from promptsize.fixes.rewriting.rewriters import POLL_SECONDS, NoAnswer, Rewriter
from promptsize.model.measuring.parts import MeasuredSection
from promptsize.model.wording import counted

_AT_ONCE = 4
_LARGEST_SHARE = 0.5
_MOST_SILENCES = 3
"""After so many excerpts in a row with no answer, the model is taken to be out of reach."""
_CAUTION = "The check compares words and can't judge meaning, so read the changes."


class Kept(NamedTuple):
    """An excerpt whose rewrites were rejected."""

    location: Location
    reason: str


class Rewriting:
    """One run of a model over a file's prompts."""

    def __init__(self, draft: Draft, rewriter: Rewriter) -> None:
        self.original = self.draft = draft
        self.trims: list[Proposal] = []
        self.kept: list[Kept] = []
        self._rewriter = rewriter
        self._share = USUAL_SHARE
        self._silences: list[NoAnswer] = []
        self._is_over = Event()

    @property
    def outcome(self) -> str:
        if sent := len(self.trims) + len(self.kept):
            return f"The model shortened {len(self.trims):,} of {counted(sent, 'passage')}."
        return "No passage can go to a model: all are short, protected, examples or code."

    def remarks(self) -> Iterator[tuple[Path, str]]:
        """Says how it went, each sentence with the file that it is about."""
        for location, reason in sorted(self.kept, key=lambda each: each.location.start):
            yield location.source.path, f"The passage at line {location.line} stays. {reason}"
        yield self.original.path, f"{self.outcome} {_CAUTION}" if self.trims else self.outcome

    def to_fit(self, goal: Goal, is_enough: Callable[[Draft], bool]) -> None:
        """Raises `NoAnswer` if the model never answers."""
        limits = _limits_by_excerpt(self.original, goal)
        if total := sum(excerpt.tokens for excerpt in limits):
            # Some answers will be rejected, so the others must cut more.
            needed = 1.3 * _excess(self.original, goal) / total
            self._share = min(max(needed, USUAL_SHARE), _LARGEST_SHARE)
        self._run(
            list(limits),
            lambda excerpt: any(each.size(self.draft) > each.most for each in limits[excerpt]),
            lambda: 0 if is_enough(self.draft) else max(1, _excess(self.draft, goal)),
        )

    def section(self, section: MeasuredSection) -> None:
        excerpts = excerpts_of(self.original, section)
        self._run(excerpts, lambda _: True, lambda: section.tokens)

    def _run(
        self,
        excerpts: Sequence[Excerpt],
        is_needed: Callable[[Excerpt], bool],
        excess: Callable[[], float],
    ) -> None:
        """Takes the answers in the order of asking, so that timing never changes the result."""
        waiting = deque(sorted(excerpts, key=lambda excerpt: -excerpt.tokens))
        asked: deque[tuple[Excerpt, Future[str]]] = deque()
        with ThreadPoolExecutor(_AT_ONCE + 1) as self._pool:
            try:
                for _ in track(excerpts, "Shortening passages"):
                    if not (left := excess()) or len(self._silences) >= _MOST_SILENCES:
                        break
                    # Nobody should pay for answers that those under way will make needless.
                    while waiting and len(asked) < _AT_ONCE and self._promised(asked) < left:
                        if is_needed(excerpt := waiting.popleft()):
                            asked.append((excerpt, self._ask(excerpt)))
                    if asked:
                        excerpt, answer = asked.popleft()
                        if is_needed(excerpt):
                            self._settle(excerpt, answer)
            finally:
                self._is_over.set()
        if self._silences and len(self._silences) == len(self.kept) and not self.trims:
            raise self._silences[0]

    def _promised(self, asked: Sequence[tuple[Excerpt, Future[str]]]) -> float:
        return self._share * sum(excerpt.tokens for excerpt, _ in asked)

    def _ask(self, excerpt: Excerpt, faults: Sequence[str] = ()) -> Future[str]:
        text = question(excerpt.margin + excerpt.written, self._share, faults)
        return self._pool.submit(self._rewriter, text, self._is_over)

    def _settle(self, excerpt: Excerpt, answer: Future[str]) -> None:
        """Takes an answer that passes, or else the answer to one retry, or keeps the original."""
        try:
            if faults := self._take(excerpt, answer):
                faults = self._take(excerpt, self._ask(excerpt, faults))
        except NoAnswer as silence:
            self._silences.append(silence)
            self.kept.append(Kept(excerpt.location, str(silence)))
            return
        self._silences.clear()
        if faults:
            self.kept.append(Kept(excerpt.location, f"The rewrite {faults[0]}."))

    def _take(self, excerpt: Excerpt, answer: Future[str]) -> Sequence[str]:
        """Returns the answer's faults. If it has none, it is now in the draft."""
        while not wait([answer], POLL_SECONDS).done:
            checkpoint()
        count = self.original.prompts[0].parsed.tokenizer.count
        edits, faults = check_answer(excerpt, answer.result(), count)
        if faults:
            return faults
        trims = [*self.trims, excerpt.text.trim(edits)]
        if not (result := self.original.after(trims)):
            return ["can't be written in this file without changing something else"]
        self.trims, self.draft = trims, result
        return ()


def _limits_by_excerpt(draft: Draft, goal: Goal) -> dict[Excerpt, list[BrokenLimit]]:
    """Finds the excerpts that count towards a broken limit."""
    found: defaultdict[Excerpt, list[BrokenLimit]] = defaultdict(list)
    for limit in goal.broken(draft):
        for excerpt in counted_excerpts(draft, limit):
            found[excerpt].append(limit)
    return found


def _excess(draft: Draft, goal: Goal) -> float:
    """Estimates the tokens that must go, whatever the units of the limits."""
    total = 0.0
    for limit in goal.broken(draft):
        size = limit.size(draft)
        tokens = size if limit.unit.is_tokens else limit.subject(draft).tokens
        total += tokens * (1 - limit.most / size)
    return total
