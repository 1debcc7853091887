"""A prompt's parts as a tree with bars."""

from collections.abc import Iterator, Sequence

from promptsize.api import MeasuredPrompt, figure, part_notes
from promptsize.api.breakdown import Branch, breakdown
from promptsize_linter.terminal import fit, paint, printable, width

ONLY_THE_LARGEST = "Only the largest are shown. Add --all to see the rest."
_BAR_CELLS = 20
_MOST_NAME_CELLS = 44
_EIGHTHS = " ▏▎▍▌▋▊▉"


def tree(prompt: MeasuredPrompt, most: int | None) -> Iterator[str]:
    branches = breakdown(prompt.parts, most)
    rows = list(_rows(branches, None))
    name_cells = min(_MOST_NAME_CELLS, max((width(name) for name, _ in rows), default=0))
    figure_cells = max((len(figure(branch.tokens)) for _, branch in rows), default=0)
    for name, branch in rows:
        part, tokens, is_counted = branch.part, branch.tokens, branch.is_counted
        share = tokens / prompt.tokens if prompt.tokens and is_counted else 0
        chart = paint(bar(share), "cyan" if part and part.never_trim else "blue")
        percent = f"{share:4.0%}" if is_counted else "    "
        notes = part_notes(part) if part else []
        if part and 0 < part.overhead < tokens:
            notes.append(f"{tokens - part.overhead:,} + {part.overhead:,} framing")
        yield (
            f"{paint(fit(name, name_cells), None if part else 'dim')}  {tokens:>{figure_cells},}  "
            f"{percent} {chart} {paint(', '.join(notes), 'dim')}"
        ).rstrip()
    if not all(each.is_whole for each in branches):
        yield paint(ONLY_THE_LARGEST, "dim")


def bar(share: float) -> str:
    full, rest = divmod(round(min(share, 1) * _BAR_CELLS * 8), 8)
    return ("█" * full + _EIGHTHS[rest].strip()).ljust(_BAR_CELLS)


def _rows(branches: Sequence[Branch], indent: str | None) -> Iterator[tuple[str, Branch]]:
    for branch in branches:
        fork, below = ("└ ", "  ") if branch is branches[-1] else ("├ ", "│ ")
        name = printable(branch.name)
        yield (name if indent is None else indent + fork + name), branch
        yield from _rows(branch.branches, "" if indent is None else indent + below)
