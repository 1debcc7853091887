"""Quick fixes that change the budget or the protection, and no wording."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from promptsize.base.text.edits import Edit, merged
from promptsize.base.text.source import Location
from promptsize.fixes import budget_edits
from promptsize.fixes.offer import QuickFix, offer
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.settings import freeing, with_settings
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.fixes.verifier import Revision
from promptsize.model import wording
from promptsize.model.findings import RuleName
from promptsize.model.measuring.broken_limits import oversized_sections
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.bundle import BundleKey
from promptsize.model.measuring.parts import MeasuredSection
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.text import MeasuredText
from promptsize.model.measuring.units import SETTING_OF
from promptsize.reports.starter import room_for
from promptsize.syntax.markdown.markers import NEVER_TRIM

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


def corrected_keys(
    start: Revision, budget_file: "BudgetFile", first: int, last: int
) -> Iterator[QuickFix | None]:
    for path, _, in_key, correction in budget_file.mistakes:
        place = budget_file.locate(path, key=in_key)
        if correction and _touches(place, first, last):
            edit = Edit(place.start, place.end, correction if in_key else f'"{correction}"')
            proposal = Proposal(f'Change to "{correction}"', {place.source: [edit]})
            yield _authors_fix(start, proposal, "invalid-config", preferred=True)


def corrected_markers(
    start: Revision, texts: Iterable[MeasuredText], path: Path, first: int, last: int
) -> Iterator[QuickFix | None]:
    for text in texts:
        for fault in text.markers.faults:
            place = text.passage.locate(fault.start, fault.end)
            if fault.correction and place.source.path == path and _touches(place, first, last):
                edits = {text.passage: [Edit(fault.start, fault.end, fault.correction)]}
                proposal = Proposal(f"Change to {fault.correction}", text_edits=edits)
                yield _authors_fix(start, proposal, "never-trim-marker", preferred=True)


def raised_budget(start: Revision, prompt: MeasuredPrompt, file_name: str) -> QuickFix | None:
    """`file_name` is empty for a prompt in the open file."""
    values = _roomier_limits(prompt)
    if values is None:
        return None
    sections: dict[str, int] = {}
    for part, name, _ in oversized_sections(prompt):
        sections[name] = max(sections.get(name, 0), room_for(part.tokens))
    whose = file_name or "this prompt"
    title = f"Raise {whose}'s budget{_title_ending(*values.values(), *sections.values())}"
    changed: dict[str, Any] = {**values, "sections": sections} if sections else {**values}
    if prompt.name and prompt.settings.by_name and "max_input_tokens" in changed:
        changed["by_name"] = {prompt.name: changed.pop("max_input_tokens")}
    rule: RuleName = "over-budget" if values else "section-over-budget"
    return _setting_fix(start, prompt.path, title, changed, rule) if changed else None


def raised_bundle_budget(start: Revision, key: BundleKey) -> QuickFix | None:
    budget_file, bundle = start.project.budgets.load(key.budget_file), start.project.bundle(key)
    values, layer = _roomier_limits(bundle), budget_file.layer_at(key.table)
    if not values or not (edit := budget_edits.set_in(budget_file, layer, values)):
        return None
    title = f'Raise the budget of "{wording.title(bundle.name)}"{_title_ending(*values.values())}'
    return _authors_fix(
        start, Proposal(title, {budget_file.document.source: [edit]}), "over-budget"
    )


def toggled_protection(
    start: Revision, prompt: MeasuredPrompt, part: MeasuredSection
) -> QuickFix | None:
    text, section, name = part.text, part.section, wording.title(part.name)
    if part.kind not in ("heading", "tag") or not text.passage.editable:
        return None
    markers = [m for m in text.markers.found if m.section is section and m.word == NEVER_TRIM]
    title = f'{"Unmark" if part.never_trim else "Mark"} "{name}" as never-trim'
    if not part.never_trim:
        opening = "" if text.passage.text[section.body - 1] == "\n" else "\n"
        edits = [Edit(section.body, section.body, f"{opening}<!-- {NEVER_TRIM} -->\n")]
    elif markers:
        edits = merged(Trimmable(text).removal(each.start, each.end) for each in markers)
    elif section in text.protected_sections:
        return _setting_fix(start, prompt.path, title, freeing(prompt, [part.name]), None)
    else:
        return None
    return _authors_fix(start, Proposal(title, text_edits={text.passage: edits}), None)


def _authors_fix(
    start: Revision, proposal: Proposal, rule: RuleName | None, *, preferred: bool = False
) -> QuickFix | None:
    """Offers a proposal as the author's own edit, since its title says all that it changes."""
    revision = start.after(proposal._replace(by_author=True))
    return offer(proposal.title, revision, rule, preferred=preferred) if revision else None


def _title_ending(*limits: int) -> str:
    return f" to {limits[0]:,}" if len(limits) == 1 else ""


def _roomier_limits(subject: Budgeted) -> dict[str, int] | None:
    """Returns None if the context window is what binds, since no setting makes a model's larger."""
    settings = subject.settings
    if (
        settings.max_context
        and subject.tokens > settings.max_context - settings.max_response_tokens
    ):
        return None
    broken = ((unit, each) for unit, each in subject.usages.items() if each.standing == "over")
    return {SETTING_OF[unit]: room_for(usage.size) for unit, usage in broken}


def _setting_fix(
    start: Revision, path: Path, title: str, values: Mapping[str, Any], rule: RuleName | None
) -> QuickFix | None:
    revision = with_settings(start, path, values)
    return offer(title, revision, rule) if revision else None


def _touches(place: Location, start: int, end: int) -> bool:
    return place.start <= end and start <= place.end
