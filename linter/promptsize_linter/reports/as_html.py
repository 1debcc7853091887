"""One self-contained page: budgets as bars, and sections as treemaps. It has no script."""

import html
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from promptsize.api import (
    Budgeted,
    Bundle,
    Finding,
    Measured,
    MeasuredPrompt,
    Precision,
    Project,
    Report,
    marked_tokens,
    wording,
)
from promptsize.api.costs import cost_notes
from promptsize.api.startup import Startup, on_demand
from promptsize_linter.reports import as_text, startup
from promptsize_linter.reports.treemap import Box, tiles
from promptsize_linter.terminal import printable, shown_path

# In pixels, on a page at its full width.
_MAP = Box(0, 0, 1000, 380)
_LABEL_HEIGHT = 24
_SMALLEST_PARENT = 70
_MOST_TILES = 120
_HUES = 6


class _Tile(NamedTuple):
    name: str
    tokens: int
    never_trim: bool = False
    part: Measured | None = None
    precision: Precision = wording.EXACT


def page(project: Project, report: Report, path: Path, startups: Sequence[Startup]) -> str:
    subjects: list[MeasuredPrompt | Bundle] = [*report.prompts, *report.bundles]
    subjects.sort(key=lambda each: (-_share(each), -each.tokens))
    largest = max((each.tokens for each in subjects if not each.limit), default=0)
    title = _text(path.name if path == Path.cwd() else shown_path(path))
    precision = Precision.of_sum(prompt.precision for prompt in report.prompts)
    total = precision.counted(sum(prompt.tokens for prompt in report.prompts), "token")
    total += wording.mixing(prompt.tokenizer for prompt in report.prompts)
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    entries = (
        _entry(project, each, largest, is_open=not index) for index, each in enumerate(subjects)
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · promptsize</title>
<style>{style}</style>
<h1>{title}</h1>
<p class="quiet">{wording.counted(len(report.prompts), "prompt")} · {total} ·
<span class="key protected"></span> never-trim text · <span class="key limit"></span> budget</p>
{_startups(startups)}{"".join(entries)}
{"".join(_on_demand(project, each) for each in startups)}{_findings(report.findings)}
</html>"""


def _startups(startups: Sequence[Startup]) -> str:
    totals = "<br>".join(_text(startup.total(each)) for each in startups)
    return totals and f'<p>{totals}</p><p class="quiet">{_text(startup.LEFT_OUT)}</p>\n'


def _on_demand(project: Project, host: Startup) -> str:
    rows = "<br>\n".join(
        f"{each.tokens:,} <code>{_text(shown_path(each.path))}</code> "
        f'<span class="quiet">from {_text(shown_path(each.linked_from))}</span>'
        for each in sorted(on_demand(project, host), key=lambda each: -each.tokens)
    )
    title = _text(f"{startup.ON_DEMAND} of {host.title}")
    return rows and f"<details><summary><b>{title}</b></summary>\n<p>{rows}</p></details>\n"


def _entry(
    project: Project, subject: MeasuredPrompt | Bundle, largest: int, *, is_open: bool
) -> str:
    size = _text(" · ".join(wording.size_facts(subject)))
    notes = [" · ".join([*wording.other_facts(subject), subject.tokenizer])]
    if isinstance(subject, MeasuredPrompt):
        top = _tiles_of(subject.parts)
        notes += (*wording.caveats(subject), *cost_notes(subject, project))
        notes += _left_out(subject)
    else:
        top = [
            _Tile(as_text.plain_label(each.prompt), each.tokens, precision=each.prompt.precision)
            for each in subject.portions
        ]
    opened = " open" if is_open else ""
    return f"""<details{opened} class="{as_text.colour(subject.limit) or "free"}">
<summary><b>{_text(as_text.plain_label(subject))}</b>
<span class="size">{size}</span>{_bar(subject, largest)}</summary>
<div class="map">{"".join(_treemap(top, _MAP, subject.tokens, None))}</div>
{"".join(f'<p class="quiet">{_text(note)}</p>' for note in notes)}
</details>
"""


def _share(subject: Budgeted) -> float:
    return subject.limit.share if subject.limit else 0


def _bar(subject: Budgeted, largest: int) -> str:
    """Draws the size against its tightest limit, or else the largest prompt that has none."""
    used, most = subject.limit[:2] if subject.limit else (subject.tokens, 0)
    full = max(used, most or largest, 1)
    in_tokens = subject.limit is None or subject.limit.is_token_budget
    marks = {
        "used": used,
        "protected": subject.never_trim_tokens if in_tokens else 0,
        "limit": most,
    }
    spans = (
        f'<i class="{name}" style="width:{n / full:.2%}"></i>' for name, n in marks.items() if n
    )
    return f'<span class="bar">{"".join(spans)}</span>'


def _left_out(prompt: MeasuredPrompt) -> Iterator[str]:
    by_kind: dict[str, list[Measured]] = {}
    for part in prompt.body.descendants():
        if part.loads != "always":
            by_kind.setdefault(part.state.replace(" ", "-") or part.loads, []).append(part)
    for loads, parts in by_kind.items():
        if tokens := sum(part.tokens for part in parts):
            size = prompt.precision.counted(tokens, "token")
            yield f"Not in the total: {size} in {wording.counted(len(parts), f'{loads} part')}."


def _tiles_of(parts: Sequence[Measured]) -> list[_Tile]:
    loaded = (part for part in parts if part.loads == "always")
    return [_Tile(wording.part_name(part), part.tokens, part.never_trim, part) for part in loaded]


def _inside(part: Measured) -> list[_Tile]:
    """Makes tiles for a part's subsections, then its own text, with any marked text set apart."""
    inner = _tiles_of(part.parts)
    own = part.tokens - sum(tile.tokens for tile in inner)
    marked = marked_tokens(part)
    if not (inner or marked):
        return []
    return [*inner, _Tile("(marked)", marked, True), _Tile("(text)", own - marked, part.never_trim)]


def _treemap(items: list[_Tile], box: Box, total: int, hue: int | None) -> Iterator[str]:
    """Yields the tiles as siblings placed on the map, so that each is drawn over its parent."""
    items = sorted((item for item in items if item.tokens > 0), key=lambda item: -item.tokens)
    if rest := items[_MOST_TILES:]:
        others = _Tile(f"({len(rest):,} more)", sum(item.tokens for item in rest))
        items = sorted([*items[:_MOST_TILES], others], key=lambda item: -item.tokens)
    places = tiles([item.tokens for item in items], box)
    for index, (item, (left, top, width, height)) in enumerate(zip(items, places, strict=True)):
        name, shade = _text(wording.title(item.name)), index % _HUES if hue is None else hue
        tip = f"{name}: {item.precision.counted(item.tokens, 'token')}, {item.tokens / total:.0%}"
        classes = f"hue{shade}"
        if item.never_trim:
            classes, tip = f"{classes} protected", f"{tip}, never-trim"
        has_room = width > 36 and height > _LABEL_HEIGHT - 4
        size = item.precision.figure(item.tokens)
        label = f"<span>{name}</span> <small>{size}</small>" if has_room else ""
        yield (
            f'<div class="{classes}" title="{tip}" '
            f'style="left:{left / _MAP.width:.2%};top:{top / _MAP.height:.2%};'
            f'width:{width / _MAP.width:.2%};height:{height / _MAP.height:.2%}">{label}</div>'
        )
        if item.part and min(width, height) > _SMALLEST_PARENT:
            inner = Box(left + 4, top + _LABEL_HEIGHT, width - 8, height - _LABEL_HEIGHT - 4)
            is_whole = hue is None and item.tokens > 0.8 * total
            yield from _treemap(_inside(item.part), inner, total, None if is_whole else shade)


def _findings(findings: Sequence[Finding]) -> str:
    items = (
        f'<li class="{as_text.SEVERITY_COLOURS[each.severity]}"><b class="size">{each.rule}</b> '
        f"<code>{_text(shown_path(each.path))}:{each.line}</code><br>{_text(each.message)}</li>\n"
        for each in findings
    )
    return f"<h2>Findings</h2>\n<ul>\n{''.join(items)}</ul>" if findings else ""


def _text(text: str) -> str:
    return html.escape(printable(text))
