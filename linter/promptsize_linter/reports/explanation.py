"""Where one prompt's tokens go, what they cost, and which setting came from where."""

import json
from collections.abc import Iterator

from promptsize.api import Budgeted, Bundle, MeasuredPrompt, Project, Report, wording
from promptsize.api.costs import compaction_advice, cost_notes, pricing
from promptsize_linter.reports import as_json, as_text, compaction
from promptsize_linter.reports.as_json import Json
from promptsize_linter.reports.tree import tree
from promptsize_linter.terminal import paint, printable, shown_path


def prompt_paragraphs(project: Project, prompt: MeasuredPrompt) -> Iterator[str]:
    caveats = map(printable, wording.caveats(prompt))
    yield "\n".join([paint(as_text.label(prompt), "bold"), _headline(prompt), *caveats])
    if prompt.parts:
        yield "\n".join(tree(prompt))
    if notes := [*cost_notes(prompt, project), *compaction.notes(prompt, project)]:
        yield "\n".join(map(printable, notes))
    yield "\n".join(_settings_lines(_settings(project, prompt)))


def bundle_heading(bundle: Bundle) -> str:
    return "\n".join([paint(as_text.label(bundle), "bold"), _headline(bundle)])


def bundle_paragraph(bundle: Bundle) -> str:
    members = [
        f"  {each.prompt.precision.figure(each.tokens):>7}  {as_text.label(each.prompt)}"
        + (paint("  listed only", "dim") if each.is_description else "")
        for each in bundle.portions
    ]
    return "\n".join([bundle_heading(bundle), *members])


def report_json(project: Project, report: Report) -> Json:
    fields = as_json.report_json(report)
    for entry, prompt in zip(fields["prompts"], report.prompts, strict=True):
        advice = compaction_advice(prompt, project)
        entry["settings"] = _settings(project, prompt)
        entry["cost"] = _cost_json(project, prompt)
        entry["compaction"] = advice._asdict() if advice else None
    return fields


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


def _settings(project: Project, prompt: MeasuredPrompt) -> dict[str, Json]:
    budget_file = project.budgets.for_file(prompt.path)
    settings = {}
    for key, layer in project.budgets.configuration(prompt.path).origins.items():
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
