"""Prompts, bundles and hosts as the page shows them. Every string here is plain text."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from promptsize.api import Budgeted, Bundle, MeasuredPrompt, Precision, Project, Usage, wording
from promptsize.api.breakdown import Branch, breakdown
from promptsize.api.costs import cost_notes
from promptsize.api.startup import Loaded, Startup, on_demand
from promptsize_linter.reports import as_text, startup
from promptsize_linter.reports.tree import ONLY_THE_LARGEST
from promptsize_linter.terminal import shown_path

_MOST_NAMED = 3


class Row(NamedTuple):
    """A section of a prompt, a member of a bundle, or a file that a host reads."""

    name: str
    tokens: int
    precision: Precision
    notes: Sequence[str] = ()
    is_counted: bool = True
    never_trim: int = 0
    is_sum: bool = False
    """Whether it stands for several smaller ones."""
    rows: Sequence["Row"] = ()


class Entry(NamedTuple):
    """A prompt, a bundle or a host, which opens to show what is in it."""

    name: str
    tokens: int
    precision: Precision
    rows: Sequence[Row]
    notes: Sequence[str]
    limit: Usage | None = None
    standing: str = ""
    """Its size against that limit, in words."""
    cut: str = ""
    """What a host drops, in words."""
    never_trim: int = 0
    prefix: str = ""
    """What stands less boldly before its name, such as its folder."""

    @property
    def largest(self) -> Sequence[Row]:
        """Its few largest rows, looking inside any that is nearly all of it."""
        rows = self.rows
        while rows and sum(row.tokens for row in rows[0].rows) > 0.8 * self.tokens:
            rows = rows[0].rows
        named = [row for row in rows if row.is_counted and row.tokens and not row.is_sum]
        return named[:_MOST_NAMED] if len(named) > 1 else []


def of_prompt(project: Project, prompt: MeasuredPrompt, most: int | None) -> Entry:
    branches = breakdown(prompt.parts, most)
    notes = [] if all(each.is_whole for each in branches) else [ONLY_THE_LARGEST]
    notes += (*wording.caveats(prompt), *cost_notes(prompt, project))
    name = prompt.name or prompt.path.name
    entry = _of_subject(prompt, name, _part_rows(prompt, branches), notes)
    return entry._replace(prefix=as_text.plain_label(prompt).removesuffix(name))


def of_bundle(bundle: Bundle) -> Entry:
    rows = [
        Row(
            as_text.plain_label(each.prompt),
            each.tokens,
            each.prompt.precision,
            ["listed only"] if each.is_description else [],
            never_trim=each.never_trim_tokens,
        )
        for each in bundle.portions
    ]
    return _of_subject(bundle, bundle.name, _largest_first(rows), [])._replace(prefix="Bundle ")


def of_host(project: Project, host: Startup, bundle: Bundle | None) -> Entry:
    """Takes its limit from a `bundle` that holds just what the host loads."""
    precision = host.precision._replace(floor=False)
    rows = _largest_first(list(map(_loaded_row, host.loaded)))
    if host.label_tokens:
        rows.append(Row(f"({startup.LABELS})", host.label_tokens, precision, is_sum=True))
    linked = [
        Row(shown_path(path), tokens, precision, [f"from {shown_path(origin)}"], is_counted=False)
        for path, tokens, origin in on_demand(project, host)
    ]
    if linked:
        total = sum(each.tokens for each in linked)
        group = Row(startup.ON_DEMAND, total, precision, is_counted=False, is_sum=True)
        rows.append(group._replace(rows=_largest_first(linked)))
    cut = startup.cut_note(sum(each.cut_tokens for each in host.loaded))
    notes = [*startup.caveats(host), _counted_with(host.tokenizers)]
    entry = Entry(host.title, host.tokens, host.precision, rows, notes, cut=cut)
    return entry._replace(limit=bundle.limit, standing=_standing(bundle)) if bundle else entry


def _of_subject(subject: Budgeted, name: str, rows: Sequence[Row], notes: Sequence[str]) -> Entry:
    standing = _standing(subject)
    facts = " · ".join(each for each in wording.other_facts(subject) if each != standing)
    notes = [*notes, facts, _counted_with(member.tokenizer for member in subject.members)]
    entry = Entry(name, subject.tokens, subject.precision, rows, notes, subject.limit, standing)
    return entry._replace(never_trim=subject.never_trim_tokens)


def _counted_with(tokenizers: Iterable[str]) -> str:
    names = wording.listed(list(dict.fromkeys(tokenizers)))
    return f"Counted with {names}." if names else ""


def _standing(subject: Budgeted) -> str:
    if subject.limit:
        return " · ".join(wording.size_facts(subject))
    # A lorebook's total is never sent whole, so what always is must stand beside it.
    lore = subject.lore_usage
    return wording.against_limit(lore, subject.precision) if lore else ""


def _part_rows(
    prompt: MeasuredPrompt, branches: Sequence[Branch], said_above: Container[str] = ()
) -> list[Row]:
    rows = []
    for branch in branches:
        part, tokens = branch.part, branch.tokens
        never_trim = branch.never_trim_tokens if prompt.never_trim_tokens else 0
        notes = _part_notes(branch, never_trim)
        row = Row(
            branch.name.replace("**", "") or branch.name,
            tokens,
            prompt.precision_of(part) if part else Precision.of(prompt.parsed.tokenizer),
            [note for note in notes if note not in said_above],
            branch.is_counted,
            never_trim,
            part is None,
            _part_rows(prompt, branch.branches, notes),
        )
        if tokens or row.rows or not branch.is_whole:
            rows.append(row)
    return _largest_first(rows)


def _part_notes(branch: Branch, never_trim: int) -> list[str]:
    notes = wording.part_notes(branch.part) if branch.part else []
    if never_trim and not (branch.part and branch.part.never_trim):
        notes.append("never-trim" if never_trim == branch.tokens else f"{never_trim:,} never-trim")
    return notes if branch.is_counted else [*notes, "outside the total"]


def _loaded_row(loaded: Loaded) -> Row:
    prompt = loaded.prompt
    how = "imported" if loaded.how == "import" else loaded.note
    notes = how, startup.cut_note(loaded.cut_tokens)
    is_whole = loaded.how == "file"
    precision = prompt.precision if is_whole else Precision.of(prompt.parsed.tokenizer)
    return Row(shown_path(loaded.path), loaded.tokens, precision, list(filter(None, notes)))


def _largest_first(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (not row.is_counted, row.is_sum, -row.tokens))
