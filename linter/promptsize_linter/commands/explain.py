"""Shows where a prompt's tokens go, and which setting came from where."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from promptsize import scope, wording
from promptsize.checking import Report, judge
from promptsize.measure import Bundle, Measurement
from promptsize.project import Project
from promptsize.wording import counted, figure
from promptsize_linter.options import add_common, open_project
from promptsize_linter.reports import as_json, as_text
from promptsize_linter.reports.tree import tree
from promptsize_linter.terminal import paint, printable, shown_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a prompt file or a folder")
    add_common(parser)


def run(options: Namespace) -> int:
    project, paths = open_project(options, [options.path])
    report = judge(project, scope.named(project, paths))
    if options.format == "json":
        fields = as_json.report_json(report)
        for entry, prompt in zip(fields["prompts"], report.prompts, strict=True):
            entry["settings"] = _settings(project, prompt)
        as_json.print_json(fields)
    else:
        print("\n\n".join(_paragraphs(project, report)) or "No prompt is selected.")
    # Explaining an overshoot is a success. Being unable to count is not.
    return int(any(each.rule in ("unreadable", "invalid-config") for each in report.findings))


def _paragraphs(project: Project, report: Report) -> Iterator[str]:
    for prompt in report.prompts:
        yield f"{paint(as_text.label(prompt), 'bold')}\n{_headline(prompt)}"
        if prompt.parts:
            yield "\n".join(tree(prompt))
        yield "\n".join(_settings_lines(_settings(project, prompt)))
    for bundle in report.bundles:
        members = [f"  {each.tokens:>7,}  {as_text.label(each)}" for each in bundle.members]
        yield "\n".join([paint(as_text.label(bundle), "bold"), _headline(bundle), *members])
    if report.findings:
        yield "\n".join(map(as_text.finding_line, report.findings))


def _headline(subject: Measurement | Bundle) -> str:
    tokens, budget = subject.tokens, subject.budget
    facts = [counted(tokens, "token", subject.exact)]
    if budget:
        room = f"{tokens - budget:,} over" if tokens > budget else f"{budget - tokens:,} left"
        size = f"{figure(tokens, subject.exact)} / {budget:,} tokens"
        facts = [paint(fact, as_text.standing(subject)) for fact in (size, room)]
    if isinstance(subject, Measurement) and subject.permanent_tokens is not None:
        facts.append(f"{subject.permanent_tokens:,} permanent")
    if subject.never_trim_tokens:
        facts.append(f"{subject.never_trim_tokens:,} never-trim")
    headline = " · ".join([*facts, printable(subject.tokenizer)])
    caveats = wording.caveats(subject.prompt) if isinstance(subject, Measurement) else []
    return "\n".join([headline, *map(printable, caveats)])


def _settings(project: Project, prompt: Measurement) -> dict[str, dict[str, Any]]:
    budget_file = project.budget_file(prompt.path)
    settings = {}
    for key, layer in project.configuration(prompt.path).origins.items():
        origin = "the command line"
        if layer.path and budget_file:
            line = budget_file.locate((*layer.path, key), key=True).line
            origin = f"{shown_path(budget_file.path)}:{line}"
        settings[key] = {"value": layer.values[key], "from": origin}
    return settings


def _settings_lines(settings: dict[str, dict[str, Any]]) -> Iterator[str]:
    if not settings:
        yield paint("No budget is set. Try --max-input-tokens N, or promptsize init.", "dim")
    for key, setting in settings.items():
        value = json.dumps(setting["value"], ensure_ascii=False, default=str)
        origin = printable(f"from {setting['from']}")
        yield f"{key} = {printable(value)}  {paint(origin, 'dim')}"
