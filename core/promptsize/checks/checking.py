"""Runs the rules over a scope. Every interface gets its verdict here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.progress import track
from promptsize.checks import rules
from promptsize.checks.ceilings import Verdicts, size_of
from promptsize.checks.rules import Rule
from promptsize.model.findings import Finding, Problem
from promptsize.model.measuring.prompt import Budgeted, Bundle, MeasuredPrompt
from promptsize.project.analysis import Analysis
from promptsize.project.baseline import Ceiling, CeilingKey, Ceilings
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.project.scope import Scope
from promptsize.tokenizers import Tally, Tokenizer

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile

# A link is counted under its target's name, but its own name may bring another host's limits.
_HOST_RULES = ("host-limit", "never-trim-cut")
_SMALLEST_SAMPLE = 40


class Report(NamedTuple):
    prompts: Sequence[MeasuredPrompt]
    bundles: Sequence[Bundle]
    findings: Sequence[Finding]
    overshoots: Ceilings
    """Every size that is past a limit, whether or not a baseline excuses it."""
    excused: int
    """How many of those a baseline lets pass."""

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)


def judge(project: Project, scope: Scope, *, baseline: bool = True) -> Report:
    return _report(project, scope, rules.ALL, Verdicts(project) if baseline else None)


def count_only(project: Project, scope: Scope) -> Report:
    """Counts without judging: the only findings are those that make a count wrong or missing."""
    return _report(project, scope, [rule for rule in rules.ALL if rule.always_error], None)


def _report(
    project: Project, scope: Scope, applied: Sequence[Rule], verdicts: Verdicts | None
) -> Report:
    analyses = _read(project, scope)
    prompts = [prompt for analysis in analyses for prompt in analysis.prompts]
    bundles = [project.bundle(*each) for each in scope.bundles]
    count_together([*prompts, *(member for bundle in bundles for member in bundle.members)])
    # A bundle's sum is wrong without a member, whether or not that member was asked for.
    members = (path for each in scope.bundles for path in project.members(*each))
    analyses += (
        project.analyse(path, Certainty.PROMPT) for path in members if path not in scope.files
    )

    docket = _Docket(verdicts)
    docket.add([each.failure for each in analyses if each.failure], None)
    checks = [rule.check_prompt for rule in applied if rule.check_prompt]
    for prompt in track(prompts, "Checking"):
        found = [each for check in checks for each in check(prompt, project)]
        docket.add_about(
            prompt, [*prompt.parsed.problems, *found], project.budget_file(prompt.path)
        )
    for prompt in (one for each in scope.links.items() for one in project.analyse(*each).prompts):
        by_host = (rule.check_prompt for rule in applied if rule.name in _HOST_RULES)
        found = [each for check in by_host if check for each in check(prompt, project)]
        docket.add_about(prompt, found, project.budget_file(prompt.path))
    bundle_checks = [rule.check_bundle for rule in applied if rule.check_bundle]
    for bundle, (owner, _) in zip(bundles, scope.bundles, strict=True):
        found = [each for check in bundle_checks for each in check(bundle, project)]
        docket.add_about(bundle, found, owner)
    for check in (rule.check_budget_file for rule in applied if rule.check_budget_file):
        for owner in scope.budget_files:
            docket.add(check(owner, project), owner)
    docket.add(verdicts.baselines.problems() if verdicts else (), None)

    distinct = {
        (each.path, each.location.start, each.rule, each.message): each for each in docket.findings
    }
    findings = [distinct[key] for key in sorted(distinct)]
    excused = len(verdicts.excused) if verdicts else 0
    return Report(prompts, bundles, findings, docket.overshoots, excused)


def _read(project: Project, scope: Scope) -> list[Analysis]:
    analyses: list[Analysis] = []
    sample = max(_SMALLEST_SAMPLE, len(scope.files) // 20)
    for path, certainty in track(scope.files.items(), "Reading"):
        if len(analyses) == sample:
            so_far = [prompt for analysis in analyses for prompt in analysis.prompts]
            for tokenizer, tallies in _tallies(so_far).items():
                tokenizer.warm_up(tallies)
        analyses.append(project.analyse(path, certainty))
    return analyses


class _Docket:
    """Turns problems into findings, as the budget file and the baseline would have them."""

    def __init__(self, verdicts: Verdicts | None) -> None:
        self.findings: list[Finding] = []
        self.overshoots: dict[CeilingKey, Ceiling] = {}
        self._verdicts = verdicts

    def add(self, problems: Iterable[Problem], owner: "BudgetFile | None") -> None:
        for rule, location, message, severity, _ in problems:
            chosen = owner.severities.get(rule) if owner else None
            if chosen != "off":
                severity = chosen or severity or rules.BY_NAME[rule].severity
                self.findings.append(Finding(rule, severity, location, message))

    def add_about(
        self, subject: Budgeted, problems: Iterable[Problem], owner: "BudgetFile | None"
    ) -> None:
        self.add(self._after_baseline(subject, problems, owner), owner)

    def _after_baseline(
        self, subject: Budgeted, problems: Iterable[Problem], owner: "BudgetFile | None"
    ) -> Iterator[Problem]:
        severities = owner.severities if owner else {}
        # With `grew` off nothing would hold a ceiling, so none may excuse anything.
        verdicts = None if severities.get("grew") == "off" else self._verdicts
        for problem in problems:
            if problem.overshoot is None or severities.get(problem.rule) == "off":
                yield problem
                continue
            path = problem.location.source.path
            gauge, size = sized = size_of(subject, problem.rule, path, problem.overshoot)
            self.overshoots[gauge] = max(size, self.overshoots.get(gauge, size))
            yield from verdicts.instead_of(problem, subject, sized) if verdicts else [problem]
        if verdicts:
            yield from verdicts.on_whole(subject)


def count_together(prompts: Sequence[MeasuredPrompt]) -> None:
    """A tokenizer is much faster when it knows all that is coming."""
    for tokenizer, tallies in track(_tallies(prompts).items(), "Counting"):
        tokenizer.prepare_tallies(tallies)


def _tallies(prompts: Sequence[MeasuredPrompt]) -> dict[Tokenizer, list[Tally]]:
    tallies: defaultdict[Tokenizer, list[Tally]] = defaultdict(list)
    for prompt in prompts:
        tallies[prompt.parsed.tokenizer] += [text.tally for text in prompt.texts()]
    return tallies
