"""A prompt's figures in words, for hovers, lenses and the breakdown."""

from collections.abc import Iterator, Sequence

from promptsize.api import Budgeted, Measured, MeasuredPrompt, progress, wording
from promptsize.api.costs import cost_notes
from promptsize.api.editor import Share, never_sent
from promptsize_server.view import View

DOT = " · "


def headline(subject: Budgeted) -> str:
    return DOT.join([*wording.size_facts(subject), *wording.other_facts(subject)])


def share_headline(share: Share) -> str:
    """Says how the prompt that takes a file in stands, and how much of it is that file."""
    size, *others = wording.size_facts(share.prompt)
    own = share.prompt.precision._replace(floor=False).counted(share.tokens, "token")
    return DOT.join([f"{size} in {share.name}", *others, f"{own} from this file"])


def worth_showing(parts: Sequence[Measured]) -> Iterator[Measured]:
    """Leaves out empty fields. A group that costs nothing itself gives way to its members."""
    for part in parts:
        progress.checkpoint()
        if part.tokens:
            yield part
        else:
            yield from worth_showing(part.parts)


def part_facts(part: Measured, prompt: MeasuredPrompt) -> str:
    size = prompt.precision_of(part).counted(part.tokens, "token")
    return DOT.join([size, *part_notes(part, prompt)])


def part_notes(part: Measured, prompt: MeasuredPrompt) -> list[str]:
    return [*wording.part_notes(part), *filter(None, [never_sent(prompt, part)])]


def short_name(part: Measured) -> str:
    return wording.title(" ".join(wording.part_name(part).split())) or "(untitled)"


def notes(view: View, prompt: MeasuredPrompt) -> Iterator[str]:
    for bundle in map(view.project.bundle, view.scope.bundles):
        yield f'Bundle "{wording.title(bundle.name)}": {headline(bundle)}'
    yield from cost_notes(prompt, view.project)
    yield from wording.caveats(prompt)
