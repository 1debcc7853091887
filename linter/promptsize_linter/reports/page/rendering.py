"""One self-contained page with no script: what fails, what is largest, and what hosts load."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from promptsize.api import Budgeted, Finding, Precision, Project, Report, Rule, all_rules, wording
from promptsize.api.breakdown import subjects_of_findings
from promptsize.api.startup import Startup
from promptsize_linter.reports import startup
from promptsize_linter.reports.page import entries
from promptsize_linter.reports.page.entries import Entry
from promptsize_linter.terminal import printable, shown_path

_MOST_IN_DETAIL = 100
"""Past so many of the failing and of the largest, a prompt names few parts, or the page is slow."""
_FEW_PARTS = 4
_STEP = re.compile(r".+?(?:[/_]+|\Z)", re.DOTALL)
"""A piece of a path or a name, after which a line can break."""


class _Failure(NamedTuple):
    entry: Entry | None
    """None for a finding that is about no one prompt or bundle."""
    errors: Sequence[Finding]

    @property
    def summed_up(self) -> Sequence[Finding]:
        """The error that the entry's own line already tells of, if there is one."""
        limit = self.entry and self.entry.limit
        over = [each for each in self.errors if each.rule == "over-budget"]
        return over if limit and limit.rule == "over-budget" and len(over) == 1 else []


def page(
    project: Project, report: Report, path: Path, startups: Sequence[Startup], most: int | None
) -> str:
    """`most` limits the parts that are named in each prompt."""
    errors, obstacles = _errors(report), set(report.obstacles)
    failing = sorted(filter(None, errors), key=lambda each: -each.limit.share if each.limit else 0)
    prompts = sorted(report.prompts, key=lambda each: -each.tokens)
    in_detail = {*failing[:_MOST_IN_DETAIL], *prompts[:_MOST_IN_DETAIL]}
    shown: dict[Budgeted, Entry] = {each: entries.of_bundle(each) for each in report.bundles}
    for prompt in (*prompts, *report.fragments.intersection(failing)):
        parts = most if most is None or prompt in in_detail else _FEW_PARTS
        shown[prompt] = entries.of_prompt(project, prompt, parts)
    of_hosts = [startup.bundle_of(each, report.bundles) for each in startups]
    hosts = (entries.of_host(project, *pair) for pair in zip(startups, of_hosts, strict=True))
    return _template().render(
        title=path.name if path == Path.cwd() else shown_path(path),
        total=_total(report),
        failures=[
            *(_Failure(None, [each]) for each in errors[None] if each in obstacles),
            *(_Failure(shown[each], errors[each]) for each in failing),
            *(_Failure(None, [each]) for each in errors[None] if each not in obstacles),
        ],
        warnings=_warnings(report),
        excused=report.excused,
        unbudgeted=sum(not prompt.limits for prompt in prompts),
        prompts=[shown[each] for each in prompts],
        bundles=_largest_first(shown[each] for each in report.bundles if each not in of_hosts),
        hosts=_largest_first(hosts),
        left_out=startup.LEFT_OUT,
    )


def _total(report: Report) -> str:
    unread = Precision(floor=bool(report.obstacles))
    precision = Precision.of_sum([unread, *(each.precision for each in report.prompts)])
    total = precision.counted(sum(each.tokens for each in report.prompts), "token")
    return total + wording.mixing(each.tokenizer for each in report.prompts)


def _errors(report: Report) -> defaultdict[Budgeted | None, list[Finding]]:
    errors: defaultdict[Budgeted | None, list[Finding]] = defaultdict(list)
    for finding, subject in subjects_of_findings(report).items():
        if finding.severity == "error":
            errors[subject].append(finding)
    return errors


def _warnings(report: Report) -> dict[Rule, list[Finding]]:
    warnings = [each for each in report.findings if each.severity == "warning"]
    by_rule = {rule: [each for each in warnings if each.rule == rule.name] for rule in all_rules()}
    return {rule: found for rule, found in by_rule.items() if found}


def _largest_first(found: Iterable[Entry]) -> list[Entry]:
    return sorted(found, key=lambda entry: -entry.tokens)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # What a macro returns is a subclass of str, and is markup already.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(counted=wording.counted, see_explain=wording.SEE_EXPLAIN)
    environment.filters.update(shown_path=shown_path, short=wording.title, steps=_STEP.findall)
    return environment.get_template("page.html.j2")
