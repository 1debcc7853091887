"""What each host loads when it is started in a folder."""

from collections.abc import Iterator, Sequence
from typing import Any

from promptsize.api import figure
from promptsize.api.startup import Loaded, Startup
from promptsize_linter.terminal import paint, printable, shown_path


def paragraphs(startups: Sequence[Startup]) -> Iterator[str]:
    for startup in startups:
        total = startup.precision.counted(startup.tokens, "token")
        heading = paint(f"{startup.title} loads {total} at start-up", "bold")
        lines = [" · ".join([heading, *map(printable, startup.tokenizers)])]
        cells = len(figure(startup.tokens))
        lines += (f"  {each.tokens:>{cells},}  {_name(each)}" for each in startup.loaded)
        if startup.unknowns:
            lines.append(printable(f"Not counted: {', '.join(startup.unknowns)}."))
        yield "\n".join(lines)


def startup_json(startups: Sequence[Startup]) -> list[dict[str, Any]]:
    return [
        {
            "host": startup.host,
            "tokenizer": ", ".join(startup.tokenizers),
            "exact": startup.precision.exact,
            "floor": startup.precision.floor,
            "tokens": startup.tokens,
            "unknowns": startup.unknowns,
            "files": list(map(_loaded_json, startup.loaded)),
        }
        for startup in startups
    ]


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
    if loaded.how == "listing":
        return f"{name}  {paint('description only', 'dim')}"
    if loaded.cut_tokens:
        name += paint(f"  {loaded.cut_tokens:,} more are cut", "red")
    return f"{'  ' * (loaded.depth - 1)}└ {name}" if loaded.depth else name
