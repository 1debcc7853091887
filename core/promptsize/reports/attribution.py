"""Which prompt or bundle each finding is about."""

from promptsize.checks.result import SubjectName
from promptsize.checks.verdict import Report
from promptsize.model.findings import Finding
from promptsize.model.measuring.budgeted import Budgeted


def subjects_of_findings(report: Report) -> dict[Finding, Budgeted | None]:
    """Gives None for a finding about a whole file. A subject may be a fragment."""
    judged: list[Budgeted] = [*report.prompts, *report.fragments, *report.bundles]
    by_name = {SubjectName.of(each): each for each in judged}
    subjects: dict[Finding, Budgeted | None] = {}
    # Files come first, so that a member's own finding stays its own when a bundle repeats it.
    for result in report.results:
        for finding, name in zip(result.findings, result.subjects, strict=True):
            subjects.setdefault(finding, by_name.get(name) if name else None)
    return {finding: subjects[finding] for finding in report.findings}
