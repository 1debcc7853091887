"""Shows where a prompt's tokens go, what they cost, and which setting came from where.

For a folder it shows what each agent host loads on starting there, and lists the prompts.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from promptsize.api import Project, PromptsizeError, Report, judge, scope
from promptsize.api.startup import Startup, startups
from promptsize_linter.options import add_common, open_cached
from promptsize_linter.reports import as_json, as_text, blocks, explanation, models, startup

_NOTHING = "No prompt is selected."
_MOST_ROWS = 25


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="a prompt or a folder (default: .)"
    )
    parser.add_argument(
        "--all", action="store_true", help="show every part, prompt and file, not just the largest"
    )
    add_common(parser, ("text", "json", "html"), several_models=True)


def run(options: Namespace) -> int:
    runs: dict[str, tuple[Project, Report]] = {}
    files = None
    for model in dict.fromkeys(options.model or [None]):
        chosen = Namespace(**vars(options) | {"model": model})
        project, [path] = open_cached(chosen, [options.path], files)
        runs[model] = project, judge(project, scope.named(project, [path]))
        files = project.files.base
    most = None if options.all else _MOST_ROWS
    if len(runs) > 1:
        _print_side_by_side(runs, path, options.format, most)
    else:
        _print_one(*runs[model], path, options.format, most)
    # Explaining an overshoot is a success. Being unable to count is not.
    return 1 if any(report.obstacles for _, report in runs.values()) else 0


def _print_one(
    project: Project, report: Report, path: Path, form: str | None, most: int | None
) -> None:
    if form == "html":
        from promptsize_linter.reports.page.rendering import page

        print(page(project, report, path, _loads(project, path), most))
    elif form == "json":
        as_json.print_json(_json(project, report, path))
    else:
        print("\n\n".join(_paragraphs(project, report, path, most)) or _NOTHING)


def _paragraphs(project: Project, report: Report, path: Path, most: int | None) -> Iterator[str]:
    loads = _loads(project, path)
    yield from startup.paragraphs(project, loads, whole=most is None)
    same = list(filter(None, (startup.bundle_of(each, report.bundles) for each in loads)))
    yield from map(explanation.bundle_heading, same)
    if project.files.is_folder(path) and len(report.prompts) > 1:
        yield explanation.prompt_table(report, most)
    else:
        yield from explanation.prompt_paragraphs(project, report.prompts, most)
    yield from (
        explanation.bundle_paragraph(each, most) for each in report.bundles if each not in same
    )
    if report.findings:
        yield "\n".join(map(as_text.finding_line, report.findings))


def _json(project: Project, report: Report, path: Path) -> as_json.Json:
    loads = startup.startup_json(project, _loads(project, path))
    return explanation.report_json(project, report) | {"startup": loads}


def _loads(project: Project, path: Path) -> list[Startup]:
    return startups(project, path) if project.files.is_folder(path) else []


def _print_side_by_side(
    runs: Mapping[str, tuple[Project, Report]], path: Path, form: str | None, most: int | None
) -> None:
    if form == "html":
        raise PromptsizeError("An HTML page shows one model. Give one, or leave out --format.")
    if form == "json":
        fields: dict[str, list[as_json.Json]] = {}
        for model, (project, report) in runs.items():
            for key, entries in _json(project, report, path).items():
                fields.setdefault(key, []).extend({"model": model} | entry for entry in entries)
        as_json.print_json(fields)
    else:
        loads = {model: _loads(project, path) for model, (project, _) in runs.items()}
        found = (each for _, report in runs.values() for each in report.findings)
        findings = "\n".join(dict.fromkeys(map(as_text.finding_line, found)))
        paragraphs = (
            startup.side_by_side(loads),
            blocks.as_text(models.blocks(runs, most)),
            findings,
        )
        print("\n\n".join(filter(None, paragraphs)) or _NOTHING)
