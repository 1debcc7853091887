"""Judges a scope. Every interface gets its verdict here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from promptsize.base.memo import stored
from promptsize.base.progress import track
from promptsize.checks import judging
from promptsize.checks.judging import Mode
from promptsize.checks.result import Result, SharedListing, Skill
from promptsize.checks.verdict import Report, Verdict
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.project.scope import Scope, by_folder
from promptsize.tokenizers import Tally, Tokenizer

_SMALLEST_SAMPLE = 40


def judge(project: Project, scope: Scope, mode: Mode = "check") -> Report:
    results = _results(project, scope, mode)
    counted = {each.path for result in results for each in result.summaries}
    prompts = _read(project, {path: each for path, each in scope.files.items() if path in counted})
    count_together(prompts)
    return Report(project, scope, results, prompts)


def count_only(project: Project, scope: Scope) -> Report:
    """Counts without judging: the only findings are those that make a count wrong or missing."""
    return judge(project, scope, "count")


def verdict(project: Project, scope: Scope, mode: Mode) -> Verdict:
    """Judges without reading a file whose result is known."""
    return Verdict(project, scope, _results(project, scope, mode))


def count_together(prompts: Sequence[MeasuredPrompt]) -> None:
    """Counts in one batch, since a tokenizer is much faster when it knows all that is coming."""
    for tokenizer, tallies in track(_tallies(prompts).items(), "Counting"):
        tokenizer.prepare_tallies(tallies)


def listings_among(project: Project, skills: Iterable[Skill | None]) -> list[SharedListing]:
    found = tuple(filter(None, skills))
    return _listings(project, found) if found else []


@stored
def _listings(project: Project, skills: tuple[Skill, ...]) -> list[SharedListing]:
    from promptsize.checks.crowded_listings import listings_of

    return listings_of(project, skills)


def _results(project: Project, scope: Scope, mode: Mode) -> list[Result]:
    _count_new(project, scope, mode)
    files = track(scope.files.items(), "Checking")
    results = [judging.file_result(project, path, certainty, mode) for path, certainty in files]
    listings = listings_among(project, (each.skill for each in results if mode != "count"))
    results += (judging.link_result(project, *link, mode) for link in scope.links.items())
    results += (judging.bundle_result(project, key, mode) for key in scope.bundles)
    results += _budget_file_results(project, scope, mode)
    for host, folder, _ in listings:
        results += judging.listing_results(project, host, folder, mode)
    return results


def _count_new(project: Project, scope: Scope, mode: Mode) -> None:
    """Reads and counts all that has no result yet."""
    knows = project.memo.knows
    files = {p: c for p, c in scope.files.items() if not knows(judging.file_result, p, c, mode)}
    prompts = _read(project, files)
    keys = (key for key in scope.bundles if not knows(judging.bundle_result, key, mode))
    count_together([*prompts, *(member for key in keys for member in project.bundle(key).members)])


def _budget_file_results(project: Project, scope: Scope, mode: Mode) -> Iterator[Result]:
    at_hand = _by_budget_file(project, tuple(scope.files)) if scope.budget_files else {}
    for path in scope.budget_files:
        yield judging.budget_file_result(project, path, at_hand.get(path, ()), mode)


@stored
def _by_budget_file(project: Project, files: tuple[Path, ...]) -> dict[Path, tuple[Path, ...]]:
    governed: defaultdict[Path, list[Path]] = defaultdict(list)
    for paths in by_folder(files).values():
        if budget_file := project.budgets.for_file(paths[0]):
            governed[budget_file.path] += paths
    return {owner: tuple(paths) for owner, paths in governed.items()}


def _read(project: Project, files: Mapping[Path, Certainty]) -> list[MeasuredPrompt]:
    prompts: list[MeasuredPrompt] = []
    sample = max(_SMALLEST_SAMPLE, len(files) // 20)
    for done, (path, certainty) in enumerate(track(files.items(), "Reading")):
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
