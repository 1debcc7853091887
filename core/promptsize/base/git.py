"""Runs git, and finds a repository's own folders."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.errors import PromptsizeError

if TYPE_CHECKING:
    import subprocess

_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
"""git sets these for a hook. They would mislead it in any other repository, such as a submodule."""


class Failure(PromptsizeError):
    """git ran, and exited with an error."""


def start(folder: Path, *arguments: str) -> "subprocess.Popen[bytes]":
    from subprocess import PIPE, Popen

    # A repository's own configuration can name a file monitor, which git would execute.
    command = [_program(folder), "-c", "core.fsmonitor=false", *arguments]
    # A partial clone would go to the network for what it lacks.
    environment = os.environ | {"GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
    inherited = environment.keys() & _OF_ONE_REPOSITORY
    if inherited and top_level(folder) != top_level(Path.cwd()):
        environment = {key: value for key, value in environment.items() if key not in inherited}
    try:
        return Popen(command, cwd=folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        raise PromptsizeError(f"Can't run git in {folder}: {error.strerror}.") from None


def _program(folder: Path) -> str:
    """Finds git on PATH, but never in the repository, where Windows would look first."""
    top = top_level(folder) or folder
    # A repository of dotfiles holds all of the user's own programs.
    is_home = top in (Path(os.path.expanduser("~")), Path(top.anchor))
    for entry in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(entry, "git.exe" if os.name == "nt" else "git")
        is_program = os.path.isfile(program) and os.access(program, os.X_OK)
        if is_program and (is_home or not _is_inside(program, top)):
            return program
    raise PromptsizeError(
        f"Can't run git in {folder}: PATH has none outside that repository. "
        "Install git, or add its folder to PATH."
    )


def _is_inside(path: str, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


class Output(NamedTuple):
    printed: bytes
    warnings: bytes


def run(folder: Path, *arguments: str) -> bytes:
    with running(folder, *arguments) as output:
        return output().printed


@contextmanager
def running(folder: Path, *arguments: str) -> Iterator[Callable[[], Output]]:
    """Lets git work while the caller does. Calling what it yields waits for the output."""

    def output() -> Output:
        printed, complaint = process.communicate()
        if not process.returncode:
            return Output(printed, complaint)
        if b"safe.directory" in complaint:
            raise PromptsizeError(
                f"git refuses to read {folder}, which belongs to another user. If you trust it, "
                "add it with git config --global --add safe.directory."
            )
        if arguments[0] == "diff":
            run(folder, "rev-parse")  # In a repository that it refuses, diff only prints its usage.
        raise Failure(f"git {arguments[0]} failed: {os.fsdecode(complaint).strip()}")

    with start(folder, *arguments) as process:
        yield output


def is_top_level(folder: Path | str) -> bool:
    return os.path.isfile(f"{folder}/.git/HEAD") or os.path.isfile(f"{folder}/.git")


def top_level(folder: Path) -> Path | None:
    return next(filter(is_top_level, (folder, *folder.parents)), None)


def own_folder(top: Path) -> Path:
    """Finds where git keeps a work tree's own state. A submodule or a worktree points to it."""
    entry = top / ".git"
    if not os.path.isfile(entry):
        return entry
    return top / os.fsdecode(own_file(entry)).removeprefix("gitdir:").strip()


def own_file(path: Path) -> bytes:
    """Reads one of git's small files, which saves starting git. A missing one is empty."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


def is_submodule(top: Path) -> bool:
    above = top_level(top.parent) if top != top.parent else None
    if above is None:
        return False
    name = re.escape(os.fsencode(top.relative_to(above).as_posix()))
    return bool(
        re.search(rb'(?m)^\s*path\s*=\s*"?%s"?\s*$' % name, own_file(above / ".gitmodules"))
    )


def ignores(path: Path) -> bool:
    """Tells whether git would leave a file out of a commit. The file needn't exist."""
    if (top := top_level(path.parent)) is None:
        return False
    try:
        run(top, "check-ignore", "--quiet", "--", f"./{path.relative_to(top).as_posix()}")
    except Failure:
        return False
    return True


def is_merging(top: Path) -> bool:
    return os.path.isfile(own_folder(top) / "MERGE_HEAD")


def fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
