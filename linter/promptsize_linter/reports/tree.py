"""A prompt's parts as a tree with bars."""

from collections.abc import Iterator, Sequence

from promptsize.api import Measured, MeasuredPrompt, figure, part_name, part_notes
from promptsize_linter.terminal import fit, paint, printable, width

_BAR_CELLS = 20
_MOST_NAME_CELLS = 44
_EIGHTHS = " ▏▎▍▌▋▊▉"


def tree(prompt: MeasuredPrompt) -> Iterator[str]:
    rows = list(_rows(prompt.parts, None, True))
    name_cells = min(_MOST_NAME_CELLS, max((width(name) for name, _, _ in rows), default=0))
    figure_cells = max((len(figure(part.tokens)) for _, part, _ in rows), default=0)
    for name, part, is_counted in rows:
        share = part.tokens / prompt.tokens if prompt.tokens and is_counted else 0
        chart = paint(bar(share), "cyan" if part.never_trim else "blue")
        percent = f"{share:4.0%}" if is_counted else "    "
        notes = part_notes(part)
        if 0 < part.overhead < part.tokens:
            notes.append(f"{part.tokens - part.overhead:,} + {part.overhead:,} framing")
        yield (
            f"{fit(name, name_cells)}  {part.tokens:>{figure_cells},}  {percent} {chart} "
            f"{paint(', '.join(notes), 'dim')}"
        ).rstrip()


def bar(share: float) -> str:
    full, rest = divmod(round(min(share, 1) * _BAR_CELLS * 8), 8)
    return ("█" * full + _EIGHTHS[rest].strip()).ljust(_BAR_CELLS)


def _rows(
    parts: Sequence[Measured], indent: str | None, is_counted: bool
) -> Iterator[tuple[str, Measured, bool]]:
    for part in parts:
        branch, below = ("└ ", "  ") if part is parts[-1] else ("├ ", "│ ")
        name = printable(part_name(part))
        counts = is_counted and part.loads == "always"
        yield (name if indent is None else indent + branch + name), part, counts
        yield from _rows(part.parts, "" if indent is None else indent + below, counts)
