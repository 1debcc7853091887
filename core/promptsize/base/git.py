"""The few things that we ask git."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base.errors import PromptsizeError

if TYPE_CHECKING:
    import subprocess


class Failure(PromptsizeError):
    """git ran, and exited with an error."""


def start(folder: Path, *arguments: str) -> "subprocess.Popen[bytes]":
    from subprocess import PIPE, Popen

    # A repository's own configuration can name a file monitor, which git would execute.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    # A partial clone would go to the network for what it lacks.
    environment = os.environ | {"GIT_NO_LAZY_FETCH": "1"}
    try:
        return Popen(command, cwd=folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        raise PromptsizeError(f"Can't run git in {folder}: {error.strerror}.") from None


def run(folder: Path, *arguments: str) -> bytes:
    with start(folder, *arguments) as process:
        output, complaint = process.communicate()
    if process.returncode:
        raise Failure(f"git {arguments[0]} failed: {os.fsdecode(complaint).strip()}")
    return output


def is_top_level(folder: Path) -> bool:
    return os.path.isfile(f"{folder}/.git/HEAD") or os.path.isfile(f"{folder}/.git")


def top_level(folder: Path) -> Path | None:
    return next(filter(is_top_level, (folder, *folder.parents)), None)


def list_files(top: Path, *, untracked: bool) -> list[str]:
    others = ("--others", "--exclude-standard") if untracked else ()
    return _names(run(top, "ls-files", "-z", "--cached", *others))


def list_all_files(top: Path, skipped_folders: Iterable[str]) -> list[str]:
    """Lists the ignored files too."""
    skipped = (f"--exclude={name}/" for name in skipped_folders)
    return _names(run(top, "ls-files", "-z", "--cached", "--others", *skipped))


def staged(top: Path) -> dict[Path, str]:
    """Each path that differs from HEAD in the index, with git's letter for how."""
    options = ("-z", "--cached", "--raw", "--no-renames", "--ignore-submodules=none")
    listed = fields(run(top, "diff", *options))
    changes = {}
    for details, name in zip(listed[::2], listed[1::2], strict=True):
        _, mode, *_, letter = details.split()
        # A link or a submodule that is modified now leads somewhere else.
        changes[top / name] = "T" if letter == "M" and not mode.startswith("100") else letter
    return changes


def committed(top: Path, path: Path) -> bytes | None:
    """A file's content at HEAD."""
    try:
        return run(top, "cat-file", "blob", f"HEAD:{path.relative_to(top).as_posix()}")
    except Failure:
        return None


def commit_of(top: Path, ref: str) -> str:
    if commit := find_commit(top, ref):
        return commit
    remedy = "Check its spelling, or fetch it first: git fetch origin"
    if run(top, "rev-parse", "--is-shallow-repository").strip() == b"true":
        remedy = (
            "This clone is shallow. Fetch the ref, or all history with git fetch --unshallow. "
            "On GitHub Actions, give actions/checkout fetch-depth: 0."
        )
    elif ref == "HEAD":
        remedy = "The repository has no commit yet. Make one first."
    if ".." in ref:
        remedy = "Name one commit, not a range. git merge-base finds where a branch began."
    raise Failure(f'git knows no commit "{ref}". {remedy}')


def find_commit(top: Path, ref: str) -> str | None:
    try:
        found = run(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except Failure:
        return None
    return found.decode().strip()


def last_change(top: Path, path: Path) -> str | None:
    """The commit that last changed a file, or else HEAD if there is one."""
    if (head := find_commit(top, "HEAD")) is None:
        return None
    return run(top, "rev-list", "-1", head, "--", f":(literal){path}").decode().strip() or head


def renames(top: Path, commit: str) -> dict[Path, Path]:
    """The path in that commit of each file that has since been moved, in a commit or the index."""
    options = ("--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R")
    listed = fields(run(top, "diff-index", *options, commit, "--"))
    return {top / new: top / old for old, new in zip(listed[1::3], listed[2::3], strict=True)}


def fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _names(output: bytes) -> list[str]:
    # A file with a merge conflict is listed once for each side.
    return sorted(set(fields(output)))
