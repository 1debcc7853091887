"""The few things that we ask git."""

import os
from pathlib import Path

from promptsize.errors import PromptsizeError


def run(folder: Path, *arguments: str) -> bytes:
    import subprocess

    # A repository's own configuration can name a file monitor, which git would execute.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    except OSError as error:
        raise PromptsizeError(f"Can't run git in {folder}: {error.strerror}.") from None
    if done.returncode:
        raise PromptsizeError(f"git {arguments[0]} failed: {os.fsdecode(done.stderr).strip()}")
    return done.stdout


def is_top_level(folder: Path) -> bool:
    return os.path.isfile(f"{folder}/.git/HEAD") or os.path.isfile(f"{folder}/.git")


def top_level(folder: Path) -> Path | None:
    return next(filter(is_top_level, (folder, *folder.parents)), None)


def list_files(top: Path, *, untracked: bool) -> list[str]:
    others = ("--others", "--exclude-standard") if untracked else ()
    return _names(run(top, "ls-files", "-z", "--cached", *others))


def staged_deletions(top: Path) -> list[Path]:
    output = run(top, "diff", "-z", "--cached", "--name-only", "--no-renames", "--diff-filter=D")
    return [top / name for name in _names(output)]


def _names(output: bytes) -> list[str]:
    # A file with a merge conflict is listed once for each side.
    return sorted(set(os.fsdecode(output).split("\0")[:-1]))
