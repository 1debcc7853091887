"""Where one prompt's tokens go, what they cost, and which setting came from where."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from promptsize.api import Budgeted, Bundle, MeasuredPrompt, Precision, Project, Report, wording
from promptsize.api.costs import compaction_advice, cost_notes, pricing
from promptsize_linter.reports import as_json, as_text, compaction
from promptsize_linter.reports.as_json import Json
from promptsize_linter.reports.tree import ONLY_THE_LARGEST, tree
from promptsize_linter.terminal import paint, printable, shown_path


def prompt_paragraphs(
    project: Project, prompts: Sequence[MeasuredPrompt], most: int | None
) -> Iterator[str]:
    """Explains each prompt, with the settings once for each file. `most` limits the parts."""
    for path, of_file in groupby(prompts, attrgetter("path")):
        for prompt in of_file:
            yield from _paragraphs(project, prompt, most)
        yield "\n".join(_settings_lines(_settings(project, path)))


def prompt_table(report: Report, most: int | None) -> str:
    """Lists the prompts, the largest first."""
    prompts = (each for each in report.summaries if not each.is_bundle)
    header, *rows, total = as_text.count_table(sorted(prompts, key=lambda each: -each.tokens))
    rest = [paint(ONLY_THE_LARGEST, "dim")] if most and rows[most:] else []
    return "\n".join([header, *rows[:most], total, *rest])


def _paragraphs(project: Project, prompt: MeasuredPrompt, most: int | None) -> Iterator[str]:
    caveats = map(printable, wording.caveats(prompt))
    yield "\n".join([paint(as_text.label(prompt), "bold"), _headline(prompt), *caveats])
    if prompt.parts:
        yield "\n".join(tree(prompt, most))
    if notes := [*cost_notes(prompt, project), *compaction.notes(prompt, project)]:
        yield "\n".join(map(printable, notes))


def bundle_heading(bundle: Bundle) -> str:
    return "\n".join([paint(as_text.label(bundle), "bold"), _headline(bundle)])


def bundle_paragraph(bundle: Bundle, most: int | None) -> str:
    portions = sorted(bundle.portions, key=lambda each: -each.tokens)
    rows = [
        (
            each.prompt.precision.figure(each.tokens),
            as_text.label(each.prompt)
            + paint("  listed only" if each.is_description else "", "dim"),
        )
        for each in portions[:most]
    ]
    if rest := portions[len(rows) :]:
        precision = Precision.of_sum(each.prompt.precision for each in rest)
        name = paint(f"({len(rest):,} more)", "dim")
        rows.append((precision.figure(sum(each.tokens for each in rest)), name))
    cells = max((len(size) for size, _ in rows), default=0)
    lines = [bundle_heading(bundle), *(f"  {size:>{cells}}  {name}" for size, name in rows)]
    return "\n".join([*lines, paint(ONLY_THE_LARGEST, "dim")] if rest else lines)


def report_json(project: Project, report: Report) -> Json:
    fields = as_json.report_json(report)
    entries = zip(fields["prompts"], report.prompts, strict=True)
    return fields | {"prompts": [entry | _details(project, prompt) for entry, prompt in entries]}


def _details(project: Project, prompt: MeasuredPrompt) -> Json:
    advice = compaction_advice(prompt, project)
    return {
        "settings": _settings(project, prompt.path),
        "cost": _cost_json(project, prompt),
        "compaction": advice._asdict() if advice else None,
    }


def _headline(subject: Budgeted) -> str:
    sizes = (
        paint(printable(fact), as_text.colour(subject.limit))
        for fact in wording.size_facts(subject)
    )
    counter = printable(wording.tokenizers_of(subject))
    return " · ".join(filter(None, [*sizes, *wording.other_facts(subject), counter]))


def _cost_json(project: Project, prompt: MeasuredPrompt) -> Json | None:
    prices = pricing.of_prompt(prompt, project)
    return prices and {
        "model": prices.model,
        "calls": pricing.CALLS,
        **prices.cost(prompt.tokens)._asdict(),
        "context_window": prices.context_window,
        "notes": cost_notes(prompt, project),
    }


def _settings(project: Project, path: Path) -> dict[str, Json]:
    budget_file = project.budgets.for_file(path)
    settings = {}
    for key, layer in project.budgets.configuration(path).origins.items():
        origin = shown_path(layer.file) if layer.file else "the command line"
        if layer.path and budget_file:
            line = budget_file.locate((*layer.path, key), key=True).line
            origin = f"{shown_path(budget_file.path)}:{line}"
        settings[key] = {"value": layer.values[key], "from": origin}
    return settings


def _settings_lines(settings: dict[str, Json]) -> Iterator[str]:
    if not settings:
        yield paint("No budget is set. Try --max-input-tokens N, or promptsize init.", "dim")
    for key, setting in settings.items():
        value = json.dumps(setting["value"], ensure_ascii=False, default=str)
        origin = printable(f"from {setting['from']}")
        yield f"{key} = {printable(value)}  {paint(origin, 'dim')}"
