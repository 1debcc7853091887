"""What each host loads when it is started in a folder."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from promptsize.api import Bundle, Project, counted, figure
from promptsize.api.startup import Linked, Loaded, Startup, on_demand
from promptsize_linter.terminal import paint, printable, shown_path

LEFT_OUT = "A host's own system prompt and tools are left out, as is anything outside the project."
ON_DEMAND = "On demand, outside the total"
LABELS = "its labels for these files"
_MOST_FILES = 10
_SEE_ALL = ", which --all shows"


def paragraphs(project: Project, startups: Sequence[Startup], *, whole: bool) -> Iterator[str]:
    """Yields all the totals, and then what is in each."""
    lines = [
        " · ".join([paint(total(each), "bold"), *map(printable, each.tokenizers)])
        for each in startups
    ]
    if len(startups) == 1:
        lines += _files(project, startups[0], whole)
    if startups:
        yield "\n".join([*lines, paint(LEFT_OUT, "dim")])
    for startup in startups if len(startups) > 1 else ():
        yield "\n".join([paint(startup.title, "bold"), *_files(project, startup, whole)])


def side_by_side(by_model: Mapping[str, Sequence[Startup]]) -> str:
    """Gives each host's total under each of several models."""
    totals = [(each, model) for model, startups in by_model.items() for each in startups]
    totals.sort(key=lambda pair: pair[0].title)
    lines = [f"{paint(total(each), 'bold')} · {printable(model)}" for each, model in totals]
    return "\n".join([*lines, paint(LEFT_OUT, "dim")]) if lines else ""


def total(startup: Startup) -> str:
    return f"{startup.title} loads {startup.precision.counted(startup.tokens, 'token')} at start-up"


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


def _files(project: Project, startup: Startup, whole: bool) -> Iterator[str]:
    most = None if whole else _MOST_FILES
    linked = sorted(on_demand(project, startup), key=lambda each: -each.tokens)
    cells = len(figure(max([startup.tokens, *(each.tokens for each in linked)])))
    # A file that loads whole always shows, as does an entry that is cut.
    entries = [each for each in startup.loaded if each.how == "listing" and not each.cut_tokens]
    entries.sort(key=lambda each: -each.tokens)
    others = (each for each in startup.loaded if each.how != "listing" or each.cut_tokens)
    yield from (f"  {each.tokens:>{cells},}  {_name(each)}" for each in (*others, *entries[:most]))
    if rest := entries[most:] if most else []:
        name = paint(f"({counted(len(rest), 'more listed file')}{_SEE_ALL})", "dim")
        yield f"  {sum(each.tokens for each in rest):>{cells},}  {name}"
    if tokens := startup.label_tokens:
        yield f"  {tokens:>{cells},}  {paint(LABELS, 'dim')}"
    yield from map(printable, caveats(startup))
    yield from _linked_lines(linked, cells, most)


def _linked_lines(linked: Sequence[Linked], cells: int, most: int | None) -> Iterator[str]:
    if linked:
        yield f"{ON_DEMAND}:"
    for path, tokens, linked_from in linked[:most]:
        origin = paint(f"from {printable(shown_path(linked_from))}", "dim")
        yield f"  {tokens:>{cells},}  {printable(shown_path(path))}  {origin}"
    if rest := linked[most:] if most else []:
        name = paint(f"({counted(len(rest), 'more file')}{_SEE_ALL})", "dim")
        yield f"  {sum(each.tokens for each in rest):>{cells},}  {name}"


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


def _name(loaded: Loaded) -> str:
    name = printable(shown_path(loaded.path))
    if loaded.note:
        name += paint(f"  {loaded.note}", "dim")
    if loaded.cut_tokens:
        name += paint(f"  {cut_note(loaded.cut_tokens)}", "red")
    return f"{'  ' * (loaded.depth - 1)}└ {name}" if loaded.depth else name
