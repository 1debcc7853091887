"""Findings and counts for people."""

from collections.abc import Iterator, Sequence

from promptsize.checks.checking import Report
from promptsize.model.findings import Finding
from promptsize.model.measuring.prompt import Budgeted, Bundle
from promptsize.model.wording import counted, figure
from promptsize_linter.terminal import paint, printable, shown_path

SEVERITY_COLOURS = {"error": "red", "warning": "yellow"}


def finding_line(finding: Finding) -> str:
    place = f"{printable(shown_path(finding.path))}:{finding.line}:{finding.column}:"
    rule = paint(finding.rule, SEVERITY_COLOURS[finding.severity])
    note = " (warning)" * (finding.severity == "warning")
    return f"{paint(place, 'bold')} {rule} {printable(finding.message)}{paint(note, 'dim')}"


def summary(report: Report) -> str:
    checked = f"Checked {counted(len(report.prompts), 'prompt')}"
    if report.bundles:
        checked += f" and {counted(len(report.bundles), 'bundle')}"
    unbudgeted = sum(not prompt.limits for prompt in report.prompts)
    if report.prompts:
        checked += f" ({unbudgeted:,} with no budget)"
    severities = [finding.severity for finding in report.findings]
    tallies = [
        paint(counted(severities.count(severity), severity), colour)
        for severity, colour in SEVERITY_COLOURS.items()
        if severity in severities
    ]
    excused = f" The baseline lets {counted(report.excused, 'overshoot')} pass."
    verdict = ", ".join(tallies) or paint("no problems", "green")
    return f"{checked}: {verdict}." + excused * bool(report.excused)


def label(subject: Budgeted) -> str:
    return printable(plain_label(subject))


def plain_label(subject: Budgeted) -> str:
    if isinstance(subject, Bundle):
        return f'bundle "{subject.name}"'
    return shown_path(subject.path) + (f" › {subject.name}" if subject.name else "")


def standing(subject: Budgeted) -> str | None:
    """The colour of a count beside its budget."""
    if not subject.budget:
        return None
    share = subject.tokens / subject.budget
    return "red" if share > 1 else "yellow" if share >= subject.settings.warn_at else "green"


def count_table(report: Report) -> Iterator[str]:
    subjects: Sequence[Budgeted] = [*report.prompts, *report.bundles]
    if not subjects:
        return
    rows = [
        (
            figure(each.tokens, each.exact),
            f"{each.budget:,}" if each.budget else "-",
            each.tokenizer,
        )
        for each in subjects
    ]
    prompts = report.prompts
    total = figure(sum(each.tokens for each in prompts), all(each.exact for each in prompts))
    header = ("tokens", "budget", "tokenizer")
    widths = [max(map(len, column)) for column in zip(header, (total, "", ""), *rows, strict=True)]

    def line(cells: tuple[str, str, str], name: str, colour: str | None = None) -> str:
        tokens, budget, tokenizer = cells
        tokens, tokenizer = paint(tokens.rjust(widths[0]), colour), printable(tokenizer)
        return f"{tokens}  {budget.rjust(widths[1])}  {tokenizer.ljust(widths[2])}  {name}"

    yield paint(line(header, "prompt"), "dim")
    for subject, row in zip(subjects, rows, strict=True):
        yield line(row, label(subject), standing(subject))
    if len(prompts) > 1:
        yield line((total, "", ""), f"total of {len(prompts):,} prompts", "bold")
