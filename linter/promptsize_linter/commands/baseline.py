"""Records today's overshoots in promptsize-baseline.toml, where they pass until they grow.

Running it again only lowers or removes ceilings, unless --raise is given.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from promptsize.api import counted
from promptsize.api.baselines import Ceilings, Update, update
from promptsize_linter.options import add_common, open_project
from promptsize_linter.reports import as_json, as_text
from promptsize_linter.terminal import printable, shown_path


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="record every prompt, so that any growth fails")
    add(
        "--raise",
        action="store_true",
        dest="may_raise",
        help="also accept growth, and overshoots that are new since the last run",
    )
    add_common(parser)


def run(options: Namespace) -> int:
    project, [folder] = open_project(options, [])
    result = update(project, folder, everything=options.all, may_raise=options.may_raise)
    if not result.obstacles:
        result.write()
    if options.format == "json":
        fields = {
            "path": shown_path(result.new.path),
            "written": not result.obstacles,
            "ceilings": _listed(result.new.ceilings),
            "refused": _listed(result.refused),
            "findings": list(map(as_json.finding_json, result.obstacles)),
        }
        as_json.print_json(fields)
    elif result.obstacles:
        print(*map(as_text.finding_line, result.obstacles), sep="\n")
        print("Nothing is written, since a ceiling could be lost. Correct the above first.")
    else:
        print(*map(printable, _lines(result)), sep="\n")
    return 1 if result.obstacles else 0


def _lines(result: Update) -> Iterator[str]:
    old, new = result.old, result.new.ceilings
    for key, ceiling in result.refused.items():
        what = " ".join(filter(None, [shown_path(key.path), key.name, key.rule, key.limit]))
        yield f"Not accepted: {what}, {counted(ceiling.size, key.unit)}."
    kept = [(old[key].size, new[key].size) for key in old.keys() & new.keys()]
    destinations = set(result.moved.values())
    tallies = {
        "added": len(new.keys() - old.keys()),
        "lowered": sum(now < was for was, now in kept),
        "raised": sum(now > was for was, now in kept),
        "moved": sum(key.path in destinations for key in old.keys() & new.keys()),
        "removed": len(old.keys() - new.keys()),
    }
    changes = ", ".join(f"{count:,} {verb}" for verb, count in tallies.items() if count)
    holds = f"{shown_path(result.new.path)} holds {counted(len(new), 'ceiling')}"
    yield f"{holds}: {changes or 'no change'}."
    if result.refused:
        yield "Ceilings only go down. To accept the sizes above, run promptsize baseline --raise."


def _listed(ceilings: Ceilings) -> list[as_json.Json]:
    return [
        key._asdict() | {"path": shown_path(key.path)} | ceiling._asdict()
        for key, ceiling in sorted(ceilings.items())
    ]
