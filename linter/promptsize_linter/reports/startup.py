"""What each host loads when it is started in a folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from promptsize.api import Bundle, Project, figure
from promptsize.api.startup import Linked, Loaded, Startup, on_demand
from promptsize_linter.terminal import paint, printable, shown_path

LEFT_OUT = "A host's own system prompt and tools are left out, as is anything outside the project."
ON_DEMAND = "On demand, outside the total"
LABELS = "its labels for these files"
_MOST_FILES = 10


class _Row(NamedTuple):
    tokens: int
    name: str
    cut_tokens: int = 0

    def line(self, cells: int) -> str:
        cut = paint(cut_note(self.cut_tokens), "red")
        return "  ".join(filter(None, [f"  {self.tokens:>{cells},}", self.name, cut]))


def paragraphs(project: Project, startups: Sequence[Startup], *, whole: bool) -> Iterator[str]:
    """Yields all the totals, and then what is in each."""
    totals = [_total(each, each.tokenizers) for each in startups]
    if len(startups) == 1:
        yield "\n".join([*totals, *_files(project, startups[0], whole), paint(LEFT_OUT, "dim")])
    elif startups:
        yield "\n".join([*totals, paint(LEFT_OUT, "dim")])
        for startup in startups:
            yield "\n".join([paint(startup.title, "bold"), *_files(project, startup, whole)])


def side_by_side(by_model: Mapping[str, Sequence[Startup]]) -> str:
    """Gives each host's total under each of several models."""
    totals = [(each, model) for model, startups in by_model.items() for each in startups]
    totals.sort(key=lambda pair: pair[0].title)
    lines = [_total(each, [model]) for each, model in totals]
    return "\n".join([*lines, paint(LEFT_OUT, "dim")]) if lines else ""


def caveats(startup: Startup) -> list[str]:
    unknowns = ", ".join(dict.fromkeys(startup.unknowns))
    return [f"Not counted: {unknowns}."] if unknowns else []


def cut_note(tokens: int) -> str:
    return f"{tokens:,} more are cut" if tokens else ""


def bundle_of(startup: Startup, bundles: Sequence[Bundle]) -> Bundle | None:
    """Finds a bundle that is just what the host loads here, whose files needn't be listed twice."""
    same = (each for each in bundles if (each.host, each.tokens) == (startup.host, startup.tokens))
    return next(same, None)


def startup_json(project: Project, startups: Sequence[Startup]) -> list[dict[str, Any]]:
    return [
        {
            "host": startup.host,
            "tokenizer": ", ".join(startup.tokenizers),
            "exact": startup.precision.exact,
            "floor": startup.precision.floor,
            "tokens": startup.tokens,
            "label_tokens": startup.label_tokens,
            "unknowns": startup.unknowns,
            "files": list(map(_loaded_json, startup.loaded)),
            "on_demand": list(map(_linked_json, on_demand(project, startup))),
        }
        for startup in startups
    ]


def _total(startup: Startup, counters: Sequence[str]) -> str:
    size = startup.precision.counted(startup.tokens, "token")
    total = paint(f"{startup.title} loads {size} at start-up", "bold")
    return " · ".join([total, *map(printable, counters)])


def _files(project: Project, startup: Startup, whole: bool) -> Iterator[str]:
    files = [_loaded_row(each) for each in startup.loaded if each.how != "listing"]
    listed = [_loaded_row(each) for each in startup.loaded if each.how == "listing"]
    loaded = [*files, *_largest(listed, "listed files", whole)]
    if startup.label_tokens:
        loaded.append(_Row(startup.label_tokens, paint(LABELS, "dim")))
    linked = _largest(map(_linked_row, on_demand(project, startup)), "files", whole)
    cells = len(figure(max([startup.tokens, *(row.tokens for row in linked)])))
    yield from (row.line(cells) for row in loaded)
    yield from map(printable, caveats(startup))
    if linked:
        yield f"{ON_DEMAND}:"
        yield from (row.line(cells) for row in linked)


def _largest(rows: Iterable[_Row], nouns: str, whole: bool) -> list[_Row]:
    """Puts the largest first, and unless they are wanted `whole` adds up the smaller ones."""
    ranked = sorted(rows, key=lambda row: -row.tokens)
    rest = ranked[_MOST_FILES:]
    if whole or len(rest) < 2:
        return ranked
    name = paint(f"({len(rest):,} more {nouns}, which --all shows)", "dim")
    others = _Row(sum(row.tokens for row in rest), name, sum(row.cut_tokens for row in rest))
    return [*ranked[:_MOST_FILES], others]


def _loaded_row(loaded: Loaded) -> _Row:
    name = printable(shown_path(loaded.path))
    if loaded.depth:
        name = f"{'  ' * (loaded.depth - 1)}└ {name}"
    if loaded.note:
        name += paint(f"  {loaded.note}", "dim")
    return _Row(loaded.tokens, name, loaded.cut_tokens)


def _linked_row(linked: Linked) -> _Row:
    origin = paint(f"from {printable(shown_path(linked.linked_from))}", "dim")
    return _Row(linked.tokens, f"{printable(shown_path(linked.path))}  {origin}")


def _linked_json(linked: Linked) -> dict[str, Any]:
    return {
        "path": shown_path(linked.path),
        "tokens": linked.tokens,
        "linked_from": shown_path(linked.linked_from),
    }


def _loaded_json(loaded: Loaded) -> dict[str, Any]:
    return {
        "path": shown_path(loaded.path),
        "tokens": loaded.tokens,
        "how": loaded.how,
        "cut_tokens": loaded.cut_tokens,
        "depth": loaded.depth,
    }
