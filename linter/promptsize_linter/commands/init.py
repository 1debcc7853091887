"""Writes a promptsize.toml in which each prompt found here has room to grow, but not to double."""

from argparse import ArgumentParser, Namespace

from promptsize.api import counted
from promptsize.api.starter import starter
from promptsize_linter.options import add_common, open_project
from promptsize_linter.reports import as_json, as_text
from promptsize_linter.terminal import shown_path


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser)


def run(options: Namespace) -> int:
    project, [folder] = open_project(options, [])
    budget_file = starter(project, folder)
    budget_file.write()
    path, report = budget_file.path, budget_file.report
    if options.format == "json":
        as_json.print_json({"path": shown_path(path), **as_json.report_json(report)})
    else:
        prompts = counted(len(report.prompts), "prompt")
        if report.bundles:
            prompts += f" and {counted(len(report.bundles), 'bundle')}"
        done = f"Wrote {shown_path(path)} with budgets for {prompts}. Next: promptsize check"
        print(*map(as_text.finding_line, report.findings), done, sep="\n")
    return 0
