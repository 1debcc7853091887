"""Which prompt or bundle each finding is about."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from promptsize.checks.verdict import Report
from promptsize.model.findings import Finding
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.prompt import MeasuredPrompt


def subjects_of_findings(report: Report) -> dict[Finding, MeasuredPrompt | Bundle | None]:
    """Gives None for a finding about a whole file, or where the prompt is in doubt."""
    bundles = {(each.path, each.name): each for each in report.bundles}
    by_path: defaultdict[Path, list[MeasuredPrompt]] = defaultdict(list)
    for prompt in report.prompts:
        by_path[prompt.path].append(prompt)
    subjects: dict[Finding, MeasuredPrompt | Bundle | None] = {}
    # Files come first, so that a member's own finding stays its own when a bundle repeats it.
    for result in report.results:
        judged = next(iter(result.summaries), None)
        for finding in result.findings:
            if judged and judged.is_bundle:
                subjects.setdefault(finding, bundles[judged.path, judged.name or ""])
            else:
                prompts = by_path[judged.path if judged else finding.path]
                subjects.setdefault(finding, _holder(finding, prompts))
    return {finding: subjects[finding] for finding in report.findings}


def _holder(finding: Finding, prompts: Sequence[MeasuredPrompt]) -> MeasuredPrompt | None:
    holders = [
        each
        for each in prompts
        if each.name is None
        or (
            each.path == finding.path
            and each.body.location.start <= finding.start <= each.body.location.end
        )
    ]
    return holders[0] if len(holders) == 1 else None
