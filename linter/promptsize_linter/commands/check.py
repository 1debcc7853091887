"""Enforces budgets and validates budget files. Exits with 1 on an error finding."""

import os
import sys
from argparse import ArgumentParser, Namespace

from promptsize.api import verdict
from promptsize_linter.options import add_common, open_selection
from promptsize_linter.reports import as_text
from promptsize_linter.reports.as_github import annotation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: .)")
    parser.add_argument(
        "--changed",
        action="store_true",
        help="judge only the prompts that these files, or deletions staged in git, affect",
    )
    parser.add_argument(
        "--strict", action="store_true", help="also fail on warnings, and when nothing is selected"
    )
    parser.add_argument(
        "--no-baseline", action="store_true", help="also report the overshoots that are recorded"
    )
    add_common(parser, ("text", "json", "github", "sarif"))


def run(options: Namespace) -> int:
    project, _, selected = open_selection(options, cached=True)
    report = verdict(project, selected, "no-baseline" if options.no_baseline else "check")
    # Most commits touch no prompt, and there is nothing wrong with that.
    found_nothing = not options.changed and all(each.is_bundle for each in report.summaries)

    form = options.format or ("github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text")
    if form == "json":
        from promptsize_linter.reports.as_json import print_json, report_json

        print_json(report_json(report))
    elif form == "sarif":
        from promptsize_linter.reports.as_sarif import sarif

        print(sarif(report.findings))
    else:
        line = annotation if form == "github" else as_text.finding_line
        print(*map(line, report.findings), as_text.summary(report), sep="\n")
    if found_nothing and not report.findings:
        advice = "Name a file, or add a [[prompt]] entry to a budget file."
        print(f"No prompt is selected. {advice}", file=sys.stdout if form == "text" else sys.stderr)
    if options.strict and (found_nothing or report.findings):
        return 1
    return 0 if report.ok else 1
