"""What Windows leaves to each program, where other systems' shells and terminals do the work."""

import errno
import os
import sys
from argparse import Namespace

_IS_WINDOWS = os.name == "nt"


def prepare_console() -> None:
    """Has the console obey colour codes, which the classic one would print."""
    if _IS_WINDOWS and (sys.stdout.isatty() or sys.stderr.isatty()):
        from colorama import just_fix_windows_console  # type: ignore[import-untyped]

        just_fix_windows_console()


def read_paths_as_a_shell_would(options: Namespace) -> None:
    """Expands * and ? in lists of paths, which cmd and PowerShell pass on as they are."""
    if not _IS_WINDOWS:
        return
    for key in vars(options).keys() & ("paths", "after_dashes"):
        setattr(options, key, [path for name in getattr(options, key) for path in _matches(name)])
    if "path" in options:
        options.path = _unquoted(options.path)


def is_closed_pipe(error: Exception) -> bool:
    """Tells whether the output's reader has gone, which Windows calls an invalid argument."""
    if _IS_WINDOWS and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _matches(name: str) -> list[str]:
    from glob import glob

    name = _unquoted(name)
    # Brackets are common in names, and no wildcard on Windows.
    return sorted(glob(name.replace("[", "[[]"))) or [name]


def _unquoted(name: str) -> str:
    r"""Tab completes a folder as "My cards\", and that backslash escapes the closing quote."""
    return name.removesuffix('"')
