"""The few things that we ask git."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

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
    with running(folder, *arguments) as output:
        return output()


@contextmanager
def running(folder: Path, *arguments: str) -> Iterator[Callable[[], bytes]]:
    """Lets git work while the caller does. Calling what it yields waits for the output."""

    def output() -> bytes:
        printed, complaint = process.communicate()
        if process.returncode:
            raise Failure(f"git {arguments[0]} failed: {os.fsdecode(complaint).strip()}")
        return printed

    with start(folder, *arguments) as process:
        yield output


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


class Staged(NamedTuple):
    is_plain_file: bool
    """Whether the commit will hold it, and not as a link or a submodule."""
    is_modified: bool
    """Whether the last commit held it too, as the same kind of thing."""


@contextmanager
def asking_staged(top: Path) -> Iterator[Callable[[], dict[str, Staged]]]:
    """Asks for the files that differ from HEAD in the index, by their names in the repository."""
    options = ("-z", "--cached", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
    with running(top, "diff", *options) as output:
        yield lambda: _staged(fields(output()))


def _staged(listed: list[str]) -> dict[str, Staged]:
    changes = {}
    for details, name in zip(listed[::2], listed[1::2], strict=True):
        _, mode, *_, letter = details.split()
        changes[name] = Staged(mode.startswith("100"), letter == "M")
    return changes


def committed(top: Path, path: Path) -> bytes | None:
    """Returns a file's content at HEAD."""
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
    """Finds the commit that last changed a file, or else HEAD if there is one."""
    if (head := find_commit(top, "HEAD")) is None:
        return None
    return run(top, "rev-list", "-1", head, "--", f":(literal){path}").decode().strip() or head


def renames(top: Path, commit: str) -> dict[Path, Path]:
    """Maps each file moved since `commit`, in a later commit or the index, to its old path."""
    options = ("--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R")
    listed = fields(run(top, "diff-index", *options, commit, "--"))
    return {top / new: top / old for old, new in zip(listed[1::3], listed[2::3], strict=True)}


def fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _names(output: bytes) -> list[str]:
    # A file with a merge conflict is listed once for each side.
    return sorted(set(fields(output)))
