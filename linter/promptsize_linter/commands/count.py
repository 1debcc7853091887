"""Lists token counts without judging them. A PATH of - is standard input."""

from argparse import ArgumentParser, Namespace

from promptsize.api import scope, verdict
from promptsize_linter.options import add_common, open_cached
from promptsize_linter.reports import as_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: .)")
    add_common(parser)


def run(options: Namespace) -> int:
    project, paths = open_cached(options, options.paths)
    report = verdict(project, scope.named(project, paths), "count")
    if options.format == "json":
        from promptsize_linter.reports.as_json import print_json, report_json

        print_json(report_json(report))
    else:
        lines = [
            *as_text.count_table(report.summaries),
            *map(as_text.finding_line, report.findings),
        ]
        print("\n".join(lines) or "No prompt is selected.")
    return 0 if report.ok else 1
