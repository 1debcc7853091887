"""Applies the rules to one file, bundle or budget file."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from promptsize.base.memo import stored
from promptsize.checks.ceilings import CeilingCheck, Size, overshoot_size
from promptsize.checks.fragments import extents_of
from promptsize.checks.result import Result, Skill, SubjectName, Summary
from promptsize.checks.rules import Rule, all_rules, rule_named
from promptsize.model.findings import ALWAYS_ERRORS, Finding, Problem
from promptsize.model.hosts.kinds import HostName
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.bundle import Bundle, BundleKey
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.baseline import Accepted, CeilingKey
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile

Mode = Literal["check", "no-baseline", "count"]
"""To "count" is to apply only the rules that say when a count is wrong or missing."""


class Case(NamedTuple):
    """All that the verdict on a file or a bundle goes by.

    Gathering it reads files and counts nothing. Judging it counts, and reads no file.
    """

    subjects: Sequence[tuple[MeasuredPrompt | Bundle, Accepted | None]]
    failures: Sequence[Problem]
    budget_file: "BudgetFile | None"
    tokenizer_is_a_flag: bool


def file_case(project: Project, path: Path, certainty: Certainty, mode: Mode) -> Case:
    analysis = project.analyse(path, certainty)
    failures = [analysis.failure] if analysis.failure else []
    return _case(project, analysis.prompts, failures, project.budgets.for_file(path), mode)


def bundle_case(project: Project, bundle: Bundle, mode: Mode) -> Case:
    # A bundle's sum is wrong without a member, whether or not that member was asked for.
    return _case(project, [bundle], bundle.failures, project.budgets.load(bundle.path), mode)


@stored
def file_result(project: Project, path: Path, certainty: Certainty, mode: Mode) -> Result:
    prompts = project.analyse(path, certainty).prompts
    return _result(file_case(project, path, certainty, mode), _rules(mode))._replace(
        extents=extents_of(prompts, are_guesses=certainty is Certainty.SCANNED),
        skill=Skill.among(prompts),
    )


def prompt_result(prompt: MeasuredPrompt) -> Result:
    """Judges a prompt that no budget file or baseline governs."""
    return _result(Case([(prompt, None)], [], None, False), all_rules())


@stored
def link_result(project: Project, path: Path, certainty: Certainty, mode: Mode) -> Result:
    """Judges a link by its own name, which may bring another host's limits.

    Its text is counted under its target's name.
    """
    case = file_case(project, path, certainty, mode)
    rules = [rule for rule in _rules(mode) if rule.for_every_name]
    findings = _Findings(case.budget_file)
    for subject, accepted in case.subjects:
        findings.add_for(subject, _problems(subject, rules), accepted, case)
    return findings.result()


@stored
def bundle_result(project: Project, key: BundleKey, mode: Mode) -> Result:
    return _result(bundle_case(project, project.bundle(key), mode), _rules(mode))


@stored
def listing_results(project: Project, host: HostName, folder: Path, mode: Mode) -> list[Result]:
    """Judges the skills that share a host's listing. The finding is in one of them."""
    from promptsize.checks.crowded_listings import crowding

    results = []
    for prompt, problem in crowding(project, host, folder):
        case = _case(project, [prompt], [], project.budgets.for_file(prompt.path), mode)
        [(_, accepted)] = case.subjects
        findings = _Findings(case.budget_file)
        findings.add_for(prompt, [problem], accepted, case)
        results.append(findings.result())
    return results


@stored
def budget_file_result(
    project: Project, path: Path, at_hand: tuple[Path, ...], mode: Mode
) -> Result:
    from promptsize.project.governed import Governed

    governed = Governed(project, project.budgets.load(path), at_hand)
    findings = _Findings(governed.budget_file)
    for rule in _rules(mode):
        if rule.check_budget_file:
            findings.add(rule.check_budget_file(governed))
    return findings.result()


def _result(case: Case, rules: Sequence[Rule]) -> Result:
    findings = _Findings(case.budget_file)
    findings.add(case.failures)
    for subject, accepted in case.subjects:
        if isinstance(subject, MeasuredPrompt):
            findings.add(subject.parsed.problems, subject)
        findings.add_for(subject, _problems(subject, rules), accepted, case)
    return findings.result([Summary.of(subject) for subject, _ in case.subjects])


def _case(
    project: Project,
    subjects: Sequence[MeasuredPrompt | Bundle],
    failures: Sequence[Problem],
    budget_file: "BudgetFile | None",
    mode: Mode,
) -> Case:
    # With `grew` off nothing would hold a ceiling, so none may excuse anything.
    has_ceilings = mode == "check" and not (budget_file and "grew" in budget_file.silenced)
    accepted = [(s, project.baselines.accepted(s) if has_ceilings else None) for s in subjects]
    return Case(accepted, failures, budget_file, bool(project.budgets.invocation.flags.tokenizer))


@cache
def _rules(mode: Mode) -> Sequence[Rule]:
    return list(map(rule_named, ALWAYS_ERRORS)) if mode == "count" else all_rules()


def _problems(subject: MeasuredPrompt | Bundle, rules: Sequence[Rule]) -> list[Problem]:
    if isinstance(subject, MeasuredPrompt):
        return [each for r in rules if r.check_prompt for each in r.check_prompt(subject)]
    return [each for r in rules if r.check_bundle for each in r.check_bundle(subject)]


class _Findings:
    """Turns problems into findings, as the budget file and the baseline would have them."""

    def __init__(self, budget_file: "BudgetFile | None") -> None:
        self._findings: list[Finding] = []
        self._subjects: list[SubjectName | None] = []
        self._severities = budget_file.severities if budget_file else {}
        self._overshoots: list[Size] = []
        self._excused: list[CeilingKey] = []

    def result(self, summaries: Sequence[Summary] = ()) -> Result:
        return Result(summaries, self._findings, self._subjects, self._overshoots, self._excused)

    def add(self, problems: Iterable[Problem], subject: Budgeted | None = None) -> None:
        for problem in problems:
            chosen = self._severities.get(problem.rule)
            if chosen != "off":
                severity = chosen or problem.severity or rule_named(problem.rule).severity
                self._findings.append(problem.finding(severity))
                self._subjects.append(SubjectName.of(subject) if subject else None)

    def add_for(
        self, subject: Budgeted, problems: Sequence[Problem], accepted: Accepted | None, case: Case
    ) -> None:
        """Adds a subject's problems, but for those that its ceilings excuse."""
        if accepted is None:
            self.add(self._against_ceilings(subject, problems, None), subject)
            return
        check = CeilingCheck(subject, accepted, tokenizer_is_a_flag=case.tokenizer_is_a_flag)
        self.add(self._against_ceilings(subject, problems, check), subject)
        self.add(check.on_whole(), subject)
        self.add(each for baseline in accepted.baselines.values() for each in baseline.problems)
        self._excused += check.excused

    def _against_ceilings(
        self, subject: Budgeted, problems: Iterable[Problem], check: CeilingCheck | None
    ) -> Iterator[Problem]:
        for problem in problems:
            if problem.overshoot is None or self._severities.get(problem.rule) == "off":
                yield problem
            else:
                self._overshoots.append(size := overshoot_size(subject, problem, problem.overshoot))
                yield from check.instead_of(problem, size) if check else [problem]
