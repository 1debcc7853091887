"""The flags that every command takes, and the project that they describe."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from promptsize.api import (
    TEXT_BYTES,
    Disk,
    Files,
    Overlay,
    Project,
    PromptsizeError,
    Scope,
    all_anchored,
    anchored,
    fallback_roots,
    scope,
)

STANDARD_INPUT = "-"
_LIMITS = {
    "max_input_tokens": "the most tokens allowed",
    "max_permanent_tokens": "the most permanent tokens allowed in a card",
    "max_context": "the context window",
    "max_response_tokens": "the part of the window kept for the reply",
}


def add_common(
    parser: ArgumentParser,
    formats: Sequence[str] = ("text", "json"),
    *,
    several_models: bool = False,
) -> None:
    group = parser.add_argument_group("common options (these beat the budget file)")
    counter = group.add_mutually_exclusive_group()
    summary = "count as this model does, such as gpt-4o"
    if several_models:
        summary += "; repeat it, or use commas, to set several side by side"
        counter.add_argument("--model", action="extend", type=_names, help=summary)
    else:
        counter.add_argument("--model", help=summary)
    counter.add_argument("--tokenizer", help="a tokenizer's name, or the path of a tokenizer.json")
    for key, summary in _LIMITS.items():
        group.add_argument(f"--{key.replace('_', '-')}", type=whole, metavar="N", help=summary)
    group.add_argument("--config", metavar="FILE", help="use this budget file for everything")
    group.add_argument("--format", choices=formats, help="how to print the result")
    group.add_argument("--no-cache", action="store_true", help="don't use or write the cache")


def whole(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ArgumentTypeError(f"must be a whole number, 0 or more, not {text!r}")
    return int(text)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def open_project(
    options: Namespace, names: Sequence[str], files: Files | None = None
) -> tuple[Project, list[Path]]:
    """Returns the project, and the named paths or else the working folder.

    Given the `files` of an earlier call, it doesn't read standard input again.
    """
    paths = all_anchored(names or ["."])
    files = files or Disk()
    if STANDARD_INPUT in names and not isinstance(files, Overlay):
        files = Overlay(files, {anchored(STANDARD_INPUT): sys.stdin.buffer.read(TEXT_BYTES + 1)})
    config = anchored(options.config) if options.config else None
    if config and not files.is_file(config):
        raise PromptsizeError(f"No such budget file: {options.config}")
    given = {key: getattr(options, key) for key in ("model", "tokenizer", *_LIMITS)}
    flags = {key: value for key, value in given.items() if value is not None}
    project = Project.open(files, fallback_roots=fallback_roots(paths), flags=flags, config=config)
    options.project = project  # `main` exits without freeing it.
    return project, paths


def open_cached(
    options: Namespace, names: Sequence[str], files: Files | None = None
) -> tuple[Project, list[Path]]:
    """Opens the project with the results of earlier runs, for a command that changes no file."""
    project, paths = open_project(options, names, files)
    if not options.no_cache:
        # Whichever files are staged, the hook asks the same of all the others.
        purpose = "hook" if getattr(options, "changed", False) else paths
        options.closing.enter_context(project.cached(purpose))
    return project, paths


def open_selection(
    options: Namespace, *, cached: bool = False
) -> tuple[Project, list[Path], Scope]:
    """Opens the project, and finds what the paths select or, with --changed, what they affect."""
    opened = open_cached if cached else open_project
    if not options.changed:
        project, paths = opened(options, options.paths)
        return project, paths, scope.named(project, paths)
    from promptsize.api.hook import StagedDisk, affected

    project, paths = opened(options, options.paths, StagedDisk())
    return project, paths, affected(project, paths if options.paths else [], Path.cwd())
