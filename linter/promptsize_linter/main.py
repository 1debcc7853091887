"""The `promptsize` command. Only here do exceptions become messages and exit statuses."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

from promptsize.api import VERSION, PromptsizeError, tokenizers
from promptsize_linter import windows
from promptsize_linter.terminal import printable

COMMANDS = {
    "check": "enforce budgets and validate budget files",
    "count": "list token counts without judging them",
    "explain": "show where a prompt's tokens go",
    "fix": "apply safe trims, or trim prompts to fit",
    "verify": "list what an edit to a prompt lost, changed or added",
    "fit": "fit a chat request to a budget, or refuse",
    "simulate": "assemble a card's prompt as SillyTavern would",
    "compare": "show changes in tokens and cost against a git ref",
    "baseline": "record today's overshoots as ceilings that only go down",
    "init": "write a budget file for the prompts found here",
}
_FAILED_TO_RUN = 2
_INTERRUPTED = 130
# Given no width, argparse imports shutil and three compressors at every start.
_HELP = partial(argparse.HelpFormatter, width=80)


def main() -> NoReturn:
    options = argparse.Namespace()
    status = _guarded_run(options)
    sys.stderr.flush()
    # All is written by now. Freeing the interpreter, and the project in `options`, only takes time.
    os._exit(status)


def _guarded_run(options: argparse.Namespace) -> int:
    # A run is short and frees little, so collecting garbage only costs time.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, added CRs would spoil a diff.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    windows.prepare_console()
    try:
        status = run(sys.argv[1:], options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        if not windows.is_closed_pipe(error):
            _report_bug(error)
        return _FAILED_TO_RUN
    return status


def run(arguments: Sequence[str], options: argparse.Namespace | None = None) -> int:
    options = _parser(arguments[0] if arguments else "").parse_args(
        _with_paths_apart_from_ref(_with_staged_names_as_paths(arguments)), options
    )
    windows.read_paths_as_a_shell_would(options)
    try:
        with ExitStack() as options.closing, _progress():
            if not options.no_cache:
                options.closing.enter_context(tokenizers.count_cache())
            status: int = options.run(options)
            return status
    except (PromptsizeError, OSError) as error:
        if windows.is_closed_pipe(error):
            raise
        for line in f"promptsize: {error}".split("\n"):
            print(printable(line), file=sys.stderr)
        return _FAILED_TO_RUN


def _with_staged_names_as_paths(arguments: Sequence[str]) -> Sequence[str]:
    """pre-commit puts a hook's options and then the files after --changed, with no -- between."""
    if "--changed" not in arguments:
        return arguments
    first = arguments.index("--changed") + 1
    rest = (f"./{a}" if a.startswith("-") and os.path.lexists(a) else a for a in arguments[first:])
    return [*arguments[:first], *rest]


def _with_paths_apart_from_ref(arguments: Sequence[str]) -> Sequence[str]:
    """argparse drops the --, and would take the first path after it for a REF that was left out."""
    if "--" not in arguments or arguments[0] != "compare":
        return arguments
    at = arguments.index("--")
    return [*arguments[:at], *(f"--path={each}" for each in arguments[at + 1 :])]


def _progress() -> AbstractContextManager[None]:
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return nullcontext()
    from promptsize_linter import progress

    return progress.shown()


def _report_bug(error: Exception) -> None:
    import tempfile
    import traceback

    summary = printable(f"{type(error).__name__}: {error}"[:200])
    print(f"promptsize: internal error: {summary}", file=sys.stderr)
    versions = f"promptsize {VERSION}, Python {sys.version}, {sys.platform}"
    details = "".join([f"{versions}\n{sys.argv}\n\n", *traceback.format_exception(error)])
    with (
        suppress(OSError),
        tempfile.NamedTemporaryFile(prefix="promptsize-", suffix=".log", delete=False) as log,
    ):
        log.write(details.encode(errors="backslashreplace"))
        print(f"This is a bug. Please report it with the log in {log.name}", file=sys.stderr)


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "promptsize", description="Token budgets for LLM prompts.", formatter_class=_HELP
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    if chosen not in COMMANDS:
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
        return parser
    # Only the chosen command is imported and described, to keep start-up short.
    module = import_module(f"promptsize_linter.commands.{chosen}")
    command = commands.add_parser(
        chosen, description=module.__doc__, formatter_class=_HELP, allow_abbrev=False
    )
    module.add_arguments(command)
    command.set_defaults(run=module.run)
    return parser
