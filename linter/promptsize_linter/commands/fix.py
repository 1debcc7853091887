"""Applies safe trims. With --move or --lossy it also makes each over-budget prompt fit, or leaves
the file as it is and exits with 1. Never-trim text is never changed."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from promptsize.api import Finding, PromptsizeError, counted
from promptsize.api.fixing import (
    DEFAULT_SECONDS,
    Command,
    EditedFile,
    FixedFile,
    Fixer,
    Note,
    Permission,
)
from promptsize_linter.options import STANDARD_INPUT, add_common, open_selection
from promptsize_linter.reports import as_diff, as_json, as_text
from promptsize_linter.reports.refusals import refusal_json, refusal_lines
from promptsize_linter.terminal import paint, printable, shown_path

_Diffs = Mapping[int, Sequence[str]]
"""The lines of each edited file's diff, by that file's `id`."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: .)")
    parser.add_argument(
        "--move",
        action="store_true",
        help="fit agent files and skills by moving sections to files that load on demand, and "
        "cards by moving example dialogue to mes_example",
    )
    parser.add_argument("--lossy", action="store_true", help="trim over-budget prompts to fit")
    parser.add_argument(
        "--drop",
        action="append",
        default=[],
        metavar="TITLE",
        help="allow this section to be removed from a prompt that is over (repeatable)",
    )
    parser.add_argument(
        "--rewriter",
        metavar="COMMAND",
        help="fit by having your model shorten passages: a shell command, question in, answer out",
    )
    parser.add_argument(
        "--rewriter-timeout",
        type=float,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="how long to wait for one answer (default: %(default)s)",
    )
    parser.add_argument("--diff", action="store_true", help="show the changes and write nothing")
    parser.add_argument(
        "--changed", action="store_true", help="of the files named, fix only the selected prompts"
    )
    add_common(parser)


def run(options: Namespace) -> int:
    if STANDARD_INPUT in options.paths:
        raise PromptsizeError("fix changes files, so it can't take standard input.")
    if options.rewriter is not None and not options.rewriter.strip():
        raise PromptsizeError("--rewriter needs a command, and this one is empty.")
    project, paths, selected = open_selection(options)
    if options.changed:
        named = set(paths)
        selected = selected._replace(files={p: c for p, c in selected.files.items() if p in named})
    rewriter = Command(options.rewriter, options.rewriter_timeout) if options.rewriter else None
    permission = Permission(options.lossy, options.drop, options.move)
    fixer = Fixer(project, selected, permission, rewriter)
    with _interrupted_by_any_signal():
        obstacles = fixer.fix()
    # A diff is read from the files on disk, so it is made before they are written.
    files = [*fixer.done.files] if options.diff or rewriter else []
    files += (file for refusal in fixer.refusals for file in refusal.attempt)
    is_patch = options.format == "json" or not sys.stdout.isatty()
    diffs = {id(f): list(as_diff.diff_lines(project, f, is_patch=is_patch)) for f in files}
    if not options.diff:
        fixer.write()
    if options.format == "json":
        as_json.print_json(_json(fixer, obstacles, diffs))
    else:
        print(*_lines(fixer, obstacles, diffs), _last_line(fixer, options), sep="\n")
    return 1 if fixer.refusals or obstacles else 0


@contextmanager
def _interrupted_by_any_signal() -> Iterator[None]:
    """Stops as for Ctrl-C, which ends a rewriter's commands. They would otherwise run on."""
    numbers = (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))
    earlier = {each: signal.signal(each, signal.default_int_handler) for each in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _lines(fixer: Fixer, obstacles: Sequence[Finding], diffs: _Diffs) -> Iterator[str]:
    def diff_of(files: Sequence[EditedFile]) -> Iterator[str]:
        return (as_diff.shown(line) for file in files for line in diffs.get(id(file), ()))

    for change, files in fixer.done.by_change():
        yield from _change_lines(change)
        yield from diff_of(files)
    yield from map(as_text.finding_line, obstacles)
    for refusal in fixer.refusals:
        yield from refusal_lines(refusal)
        yield from diff_of(refusal.attempt)
    yield from map(_note_line, fixer.notes)


def _last_line(fixer: Fixer, options: Namespace) -> str:
    untouched = len({each.path for each in fixer.refusals})
    left = f"; left {untouched:,} untouched" if untouched else ""
    done = "Would change" if options.diff else "Changed"
    return f"{done} {counted(len(fixer.done.files), 'file')}{left}."


def _json(fixer: Fixer, obstacles: Sequence[Finding], diffs: _Diffs) -> as_json.Json:
    return {
        "changes": list(map(_change_json, fixer.done.changes.values())),
        "refusals": list(map(refusal_json, fixer.refusals)),
        "findings": list(map(as_json.finding_json, obstacles)),
        "notes": list(map(_note_json, fixer.notes)),
        "diff": "".join(f"{line}\n" for lines in diffs.values() for line in lines) or None,
    }


def _change_lines(change: FixedFile) -> Iterator[str]:
    before, after = change.original, change.result
    name = paint(printable(shown_path(before.path)), "bold")
    was = before.precision.figure(before.tokens)
    sizes = f"{was} → {after.precision.counted(after.tokens, 'token')}"
    if permanent := change.permanent_tokens:
        sizes += f", {' → '.join(map(after.precision.figure, permanent))} permanent"
    yield f"{name}: {sizes}"
    yield from (f"  {printable(title)}" for title in change.summary)
    yield from (f"  {paint(printable(note), 'yellow')}" for note in change.notes)


def _note_line(note: Note) -> str:
    message = paint(printable(note.message), "yellow")
    return f"{paint(printable(shown_path(note.path)), 'bold')}: {message}" if note.path else message


def _change_json(change: FixedFile) -> as_json.Json:
    return {
        "path": shown_path(change.original.path),
        "before": change.original.tokens,
        "after": change.result.tokens,
        "files": list(map(shown_path, change.files)),
        "trims": change.titles,
        "notes": change.notes,
        "moves": [
            {"text": title, "path": shown_path(origin), "to": shown_path(to), "tokens": tokens}
            for title, origin, to, tokens, _ in change.moves
        ],
        "losses": [
            {"kind": kind, "text": name, "line": place.line, "end_line": place.last_line}
            | {"path": shown_path(place.source.path)}
            for kind, name, place, _ in change.losses
        ],
    }


def _note_json(note: Note) -> as_json.Json:
    return {"path": shown_path(note.path) if note.path else None, "message": note.message}
