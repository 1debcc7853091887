"""Quick fixes that change the budget or the protection, and no wording."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location
from promptsize.fixes import budget_edits
from promptsize.fixes.proposal import QuickFix
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model import wording
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.parts import MeasuredSection, walk
from promptsize.model.measuring.prompt import Budgeted, Bundle, MeasuredPrompt
from promptsize.model.measuring.units import SETTING_OF
from promptsize.project.project import Project
from promptsize.reports.starter import room_for
from promptsize.syntax.markdown.markers import NEVER_TRIM

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


def corrected_keys(budget_file: "BudgetFile", start: int, end: int) -> Iterator[QuickFix]:
    for path, _, in_key, correction in budget_file.mistakes:
        place = budget_file.locate(path, key=in_key)
        if correction and _touches(place, start, end):
            edit = Edit(place.start, place.end, correction if in_key else f'"{correction}"')
            title = f'Change to "{correction}"'
            yield QuickFix(title, {place.source: [edit]}, "invalid-config", preferred=True)


def corrected_markers(prompt: MeasuredPrompt, start: int, end: int) -> Iterator[QuickFix]:
    for text in prompt.texts():
        for first, last, _, correction in text.markers.faults:
            place = text.passage.locate(first, last)
            if correction and place.source is prompt.source and _touches(place, start, end):
                changes = {
                    place.source: sorted(text.passage.source_edits(Edit(first, last, correction)))
                }
                yield QuickFix(
                    f"Change to {correction}", changes, "never-trim-marker", preferred=True
                )


def raised_budget(project: Project, prompt: MeasuredPrompt) -> QuickFix | None:
    values = _roomier_limits(prompt)
    if values is None:
        return None
    limits = {title_key(name): (name, most) for name, most in prompt.settings.sections.items()}
    sections: dict[str, int] = {}
    for part in walk(prompt.parts if limits else ()):
        name, most = limits.get(title_key(part.name), ("", 0))
        if 0 < most < part.tokens:
            sections[name] = max(sections.get(name, 0), room_for(part.tokens))
    title = f"Raise this prompt's budget{_to(*values.values(), *sections.values())}"
    changed = {**values, "sections": sections} if sections else values
    rule = "over-budget" if values else "section-over-budget"
    return _setting_fix(project, prompt.path, title, changed, rule) if changed else None


def raised_bundle_budget(project: Project, bundle: Bundle) -> QuickFix | None:
    budget_file = project.lookup.load(bundle.path)
    values = _roomier_limits(bundle)
    layers = (each for each in budget_file.bundles if budget_file.bundle_name(each) == bundle.name)
    if not values or not (edit := budget_edits.set_in(budget_file, next(layers), values)):
        return None
    title = f'Raise the budget of "{wording.title(bundle.name)}"{_to(*values.values())}'
    return QuickFix(title, {budget_file.document.source: [edit]}, "over-budget")


def toggled_protection(
    project: Project, prompt: MeasuredPrompt, part: MeasuredSection
) -> QuickFix | None:
    text, section, name = part.text, part.section, wording.title(part.name)
    if part.kind not in ("heading", "tag") or not text.passage.editable:
        return None
    markers = [m for m in text.markers.found if m.section is section and m.word == NEVER_TRIM]
    if not part.never_trim:
        title = f'Mark "{name}" as never-trim'
        opening = "\n" * (text.passage.text[section.body - 1] != "\n")
        edits = [Edit(section.body, section.body, f"{opening}<!-- {NEVER_TRIM} -->\n")]
    elif markers:
        title = f'Unmark "{name}" as never-trim'
        edits = [Trimmable(text, Ranges()).removal(each.start, each.end) for each in markers]
    elif section in text.protected_sections:
        key = title_key(part.name)
        names = [each for each in prompt.settings.never_trim if title_key(each) != key]
        values = {"never_trim": [*names, f"!{part.name}"]}
        return _setting_fix(project, prompt.path, f'Unmark "{name}" as never-trim', values, None)
    else:
        return None
    in_file = sorted(each for edit in edits for each in text.passage.source_edits(edit))
    return QuickFix(title, {prompt.source: in_file})


def _to(*limits: int) -> str:
    return f" to {limits[0]:,}" if len(limits) == 1 else ""


def _roomier_limits(subject: Budgeted) -> dict[str, int] | None:
    """None if the context window is what binds, since no setting makes a model's larger."""
    settings = subject.settings
    if (
        settings.max_context
        and subject.tokens > settings.max_context - settings.max_response_tokens
    ):
        return None
    sizes = ((unit, subject.size(unit), most) for unit, most in subject.limits)
    return {SETTING_OF[unit]: room_for(size) for unit, size, most in sizes if size > most}


def _setting_fix(
    project: Project, path: Path, title: str, values: Mapping[str, Any], rule: str | None
) -> QuickFix | None:
    budget_file = project.budget_file(path)
    if not budget_file or budget_file.failure:
        return None
    source = budget_file.document.source
    edits = [budget_edits.set_for_prompt(budget_file, path, values)]
    # Some layouts can't take another entry. Where this is the only prompt, it needs none.
    if all(other == path for other, _ in project.governed(budget_file)):
        edits.append(budget_edits.set_in(budget_file, budget_file.budget, values))
    for edit in filter(None, edits):
        edited = project.with_contents({source.path: apply_edits(source.text, [edit]).encode()})
        is_sound = (result := edited.budget_file(path)) and not result.failure
        if is_sound and edited.configuration(path).settings != project.configuration(path).settings:
            return QuickFix(title, {source: [edit]}, rule)
    return None


def _touches(place: Location, start: int, end: int) -> bool:
    return place.start <= end and start <= place.end
