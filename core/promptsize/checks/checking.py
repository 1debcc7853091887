"""Judges a scope. Every interface gets its verdict here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.files import path_order
from promptsize.base.progress import track
from promptsize.checks import judging
from promptsize.checks.judging import Mode
from promptsize.checks.pieces import pieces_among
from promptsize.checks.result import Result, Summary
from promptsize.model.findings import ALWAYS_ERRORS, Finding
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.baseline import Ceiling, CeilingKey, Ceilings
from promptsize.project.project import Project
from promptsize.project.scope import Scope, by_folder
from promptsize.tokenizers import Tally, Tokenizer

if TYPE_CHECKING:
    from promptsize.checks.crowded_listings import SharedListing

_SMALLEST_SAMPLE = 40


class Report(NamedTuple):
    prompts: Sequence[MeasuredPrompt]
    bundles: Sequence[Bundle]
    findings: Sequence[Finding]
    results: Sequence[Result]
    pieces: Collection[MeasuredPrompt] = ()
    """Guesses that a prompt in another file counts, and so are left out of `prompts`.

    They are still judged, since the hook and the editor may see one without the other.
    """

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def summaries(self) -> list[Summary]:
        pieces = {(each.path, each.name) for each in self.pieces}
        summaries = (summary for result in self.results for summary in result.summaries)
        return [each for each in summaries if (each.path, each.name) not in pieces]

    @property
    def obstacles(self) -> list[Finding]:
        """The findings that make a count wrong or missing."""
        return [finding for finding in self.findings if finding.rule in ALWAYS_ERRORS]

    @property
    def overshoots(self) -> Ceilings:
        largest: dict[CeilingKey, Ceiling] = {}
        for key, size in (each for result in self.results for each in result.overshoots):
            largest[key] = max(size, largest.get(key, size))
        return largest

    @property
    def excused(self) -> int:
        """How many overshoots a baseline lets pass."""
        return len({key for result in self.results for key in result.excused})


def judge(project: Project, scope: Scope, *, baseline: bool = True) -> Report:
    return _report(project, scope, "check" if baseline else "no-baseline")


def count_only(project: Project, scope: Scope) -> Report:
    """Counts without judging: the only findings are those that make a count wrong or missing."""
    return _report(project, scope, "count")


def count_together(prompts: Sequence[MeasuredPrompt]) -> None:
    """Counts in one batch, since a tokenizer is much faster when it knows all that is coming."""
    for tokenizer, tallies in track(_tallies(prompts).items(), "Counting"):
        tokenizer.prepare_tallies(tallies)


def listings_among(project: Project, prompts: Iterable[MeasuredPrompt]) -> "list[SharedListing]":
    skills = [each for each in prompts if (file := each.parsed.host_file) and file.kind.listed]
    if not skills:
        return []
    from promptsize.checks.crowded_listings import listings_of

    return listings_of(project, skills)


def _report(project: Project, scope: Scope, mode: Mode) -> Report:
    prompts = _read(project, scope)
    bundles = list(map(project.bundle, scope.bundles))
    count_together([*prompts, *(member for bundle in bundles for member in bundle.members)])
    results = [*_results(project, scope, mode), *_listing_results(project, prompts, mode)]
    distinct = {
        (path_order(each.path), each.start, each.rule, each.message): each
        for result in results
        for each in result.findings
    }
    pieces = pieces_among(prompts, scope.files)
    wholes = [each for each in prompts if each not in pieces]
    return Report(wholes, bundles, [distinct[key] for key in sorted(distinct)], results, pieces)


def _results(project: Project, scope: Scope, mode: Mode) -> Iterator[Result]:
    for path, certainty in track(scope.files.items(), "Checking"):
        yield judging.file_result(project, path, certainty, mode)
    for path, certainty in scope.links.items():
        yield judging.link_result(project, path, certainty, mode)
    for key in scope.bundles:
        yield judging.bundle_result(project, key, mode)
    at_hand: defaultdict[Path, list[Path]] = defaultdict(list)
    for paths in by_folder(scope.files).values():
        if budget_file := project.budgets.for_file(paths[0]):
            at_hand[budget_file.path] += paths
    for path in scope.budget_files:
        yield judging.budget_file_result(project, path, tuple(at_hand[path]), mode)


def _listing_results(
    project: Project, prompts: Sequence[MeasuredPrompt], mode: Mode
) -> Iterator[Result]:
    for host, folder, _ in listings_among(project, prompts) if mode != "count" else ():
        yield from judging.listing_results(project, host, folder, mode)


def _read(project: Project, scope: Scope) -> list[MeasuredPrompt]:
    prompts: list[MeasuredPrompt] = []
    sample = max(_SMALLEST_SAMPLE, len(scope.files) // 20)
    for done, (path, certainty) in enumerate(track(scope.files.items(), "Reading")):
        if done == sample:
            for tokenizer, tallies in _tallies(prompts).items():
                tokenizer.warm_up(tallies)
        prompts += project.analyse(path, certainty).prompts
    return prompts


def _tallies(prompts: Sequence[MeasuredPrompt]) -> dict[Tokenizer, list[Tally]]:
    tallies: defaultdict[Tokenizer, list[Tally]] = defaultdict(list)
    for prompt in prompts:
        tallies[prompt.parsed.tokenizer] += [text.tally for text in prompt.texts()]
    return tallies
