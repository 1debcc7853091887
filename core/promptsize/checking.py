"""Runs the rules over a scope. Every interface gets its verdict here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from promptsize import rules
from promptsize.discovery import Claim
from promptsize.findings import Finding, Problem
from promptsize.measure import Bundle, Measurement
from promptsize.project import Project
from promptsize.rules import Rule
from promptsize.scope import Scope
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.config.budget_file import BudgetFile


class Report(NamedTuple):
    prompts: Sequence[Measurement]
    bundles: Sequence[Bundle]
    findings: Sequence[Finding]

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)


def judge(project: Project, scope: Scope) -> Report:
    return _report(project, scope, rules.ALL)


def survey(project: Project, scope: Scope) -> Report:
    """Counts without judging: the only findings are those that make a count wrong or missing."""
    return _report(project, scope, [rule for rule in rules.ALL if rule.fixed])


def _report(project: Project, scope: Scope, applied: Sequence[Rule]) -> Report:
    analyses = [project.analyse(path, claim) for path, claim in scope.files.items()]
    prompts = [prompt for analysis in analyses for prompt in analysis.prompts]
    bundles = [project.bundle(*each) for each in scope.bundles]
    _count_together([*prompts, *(member for bundle in bundles for member in bundle.members)])
    # A bundle's sum is wrong without a member, whether or not that member was asked for.
    members = (path for each in scope.bundles for path in project.members(*each))
    analyses += (project.analyse(path, Claim.PROMPT) for path in members if path not in scope.files)

    def problems() -> "Iterator[tuple[Problem, BudgetFile | None]]":
        yield from ((each.failure, None) for each in analyses if each.failure)
        checks = [rule.check_prompt for rule in applied if rule.check_prompt]
        for prompt in prompts:
            found = [each for check in checks for each in check(prompt, project)]
            for problem in (*prompt.prompt.problems, *found):
                yield problem, project.budget_file(prompt.path)
        for rule in applied:
            for bundle, (owner, _) in zip(bundles, scope.bundles, strict=True):
                if rule.check_bundle:
                    yield from ((each, owner) for each in rule.check_bundle(bundle, project))
            for owner in scope.budget_files:
                if rule.check_budget_file:
                    yield from ((each, owner) for each in rule.check_budget_file(owner, project))

    findings = filter(None, (_weigh(*each) for each in problems()))
    distinct = {
        (each.path, each.location.start, each.rule, each.message): each for each in findings
    }
    return Report(prompts, bundles, [distinct[key] for key in sorted(distinct)])


def _weigh(problem: Problem, budget_file: "BudgetFile | None") -> Finding | None:
    chosen = budget_file.severities.get(problem.rule) if budget_file else None
    if chosen == "off":
        return None
    severity = chosen or problem.severity or rules.BY_NAME[problem.rule].severity
    return Finding(problem.rule, severity, problem.location, problem.message)


def _count_together(prompts: Sequence[Measurement]) -> None:
    """A tokenizer is much faster when it knows all that is coming."""
    texts: defaultdict[Tokenizer, list[str]] = defaultdict(list)
    for prompt in prompts:
        texts[prompt.prompt.tokenizer] += (text.sent for text in prompt.texts())
    for tokenizer, batch in texts.items():
        tokenizer.prepare(batch)
