"""A prompt's figures in words, for hovers, lenses and the breakdown."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from promptsize.base.errors import Unreadable
from promptsize.formats.sillytavern.assembly.context import ContextBreakdown, context_breakdown
from promptsize.model import wording
from promptsize.model.measuring.parts import Measured
from promptsize.model.measuring.prompt import Budgeted, MeasuredPrompt
from promptsize.model.wording import counted
from promptsize.reports.costs.notes import cost_notes
from promptsize_server.view import View

DOT = " · "


def headline(subject: Budgeted) -> str:
    return DOT.join([*wording.size_facts(subject), *wording.fixed_facts(subject)])


def worth_showing(parts: Sequence[Measured]) -> Iterator[Measured]:
    """Without empty fields. A group that costs nothing itself gives way to its members."""
    for part in parts:
        if part.tokens:
            yield part
        else:
            yield from worth_showing(part.parts)


def part_facts(part: Measured, prompt: MeasuredPrompt) -> str:
    facts = [counted(part.tokens, "token", prompt.parsed.tokenizer.exact)]
    facts += ["never-trim"] * part.never_trim
    facts += [part.loads.replace("-", " ")] * (part.loads != "always")
    return DOT.join(facts)


def part_name(part: Measured) -> str:
    name = " ".join(part.name.split())
    return f"<{name}>" if part.kind == "tag" else wording.title(name) or "(untitled)"


def card_context(prompt: MeasuredPrompt) -> ContextBreakdown | None:
    """A card that can't be assembled still has a count to show."""
    with suppress(Unreadable):
        return context_breakdown(prompt)
    return None


def notes(view: View, prompt: MeasuredPrompt) -> Iterator[str]:
    for owner, layer in view.scope.bundles:
        bundle = view.project.bundle(owner, layer)
        yield f'Bundle "{wording.title(bundle.name)}": {headline(bundle)}'
    yield from cost_notes(prompt, view.project)
    yield from wording.caveats(prompt.parsed)
