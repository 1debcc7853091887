"""Findings and counts for people."""

from collections.abc import Iterator, Sequence

from promptsize.api import (
    Budgeted,
    Finding,
    Precision,
    Summary,
    Usage,
    Verdict,
    against_limit,
    counted,
    wording,
)
from promptsize_linter.terminal import paint, printable, shown_path

_SEVERITY_COLOURS = {"error": "red", "warning": "yellow"}
_STANDING_COLOURS = {"fine": "green", "near": "yellow", "over": "red"}


def finding_line(finding: Finding) -> str:
    place = f"{printable(shown_path(finding.path))}:{finding.line}:{finding.column}:"
    rule = paint(finding.rule, _SEVERITY_COLOURS[finding.severity])
    note = " (warning)" if finding.severity == "warning" else ""
    return f"{paint(place, 'bold')} {rule} {printable(finding.message)}{paint(note, 'dim')}"


def summary(report: Verdict) -> str:
    prompts = [each for each in report.summaries if not each.is_bundle]
    checked = f"Checked {counted(len(prompts), 'prompt')}"
    if bundles := len(report.summaries) - len(prompts):
        checked += f" and {counted(bundles, 'bundle')}"
    if prompts:
        checked += f" ({sum(not prompt.has_budget for prompt in prompts):,} with no budget)"
    severities = [finding.severity for finding in report.findings]
    tallies = [
        paint(counted(severities.count(severity), severity), colour)
        for severity, colour in _SEVERITY_COLOURS.items()
        if severity in severities
    ]
    sentences = [f"{checked}: {', '.join(tallies) or paint('no problems', 'green')}."]
    if excused := report.excused:
        sentences.append(f"The baseline lets {counted(excused, 'overshoot')} pass.")
    return " ".join(sentences)


def label(subject: Budgeted | Summary) -> str:
    return printable(plain_label(subject))


def plain_label(subject: Budgeted | Summary) -> str:
    if subject.is_bundle:
        return f'bundle "{subject.name}"'
    return shown_path(subject.path) + (f" › {subject.name}" if subject.name else "")


def colour(limit: Usage | None) -> str | None:
    return _STANDING_COLOURS[limit.standing] if limit else None


def count_table(subjects: Sequence[Summary]) -> Iterator[str]:
    if not subjects:
        return
    rows = [
        (
            each.precision.figure(each.tokens),
            f"{each.budget:,}" if each.budget else "-",
            each.tokenizer,
        )
        for each in subjects
    ]
    prompts = [each for each in subjects if not each.is_bundle]
    precision = Precision.of_sum(each.precision for each in prompts)
    total = precision.figure(sum(each.tokens for each in prompts))
    header = ("tokens", "budget", "tokenizer")
    widths = [max(map(len, column)) for column in zip(header, (total, "", ""), *rows, strict=True)]

    def line(cells: tuple[str, str, str], name: str, style: str | None = None) -> str:
        tokens, budget, tokenizer = cells
        tokens, tokenizer = paint(tokens.rjust(widths[0]), style), printable(tokenizer)
        return f"{tokens}  {budget.rjust(widths[1])}  {tokenizer.ljust(widths[2])}  {name}"

    yield paint(line(header, "prompt"), "dim")
    for subject, row in zip(subjects, rows, strict=True):
        name, limit = label(subject), subject.limit
        if limit and not limit.is_token_budget:
            size = against_limit(limit, subject.precision)
            name += f"  {paint(printable(size), colour(limit))}"
        yield line(row, name, colour(limit))
    if len(prompts) > 1:
        mixing = wording.mixing(each.tokenizer for each in prompts)
        yield line((total, "", ""), f"total of {len(prompts):,} prompts{mixing}", "bold")
