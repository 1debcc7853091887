"""Finds commits, and the files that were moved since one."""

from pathlib import Path

from promptsize.base import git


def commit_of(top: Path, ref: str) -> str:
    if commit := find_commit(top, ref):
        return commit
    remedy = "Check its spelling, or fetch it first: git fetch origin"
    if git.run(top, "rev-parse", "--is-shallow-repository").strip() == b"true":
        remedy = (
            "This clone is shallow. Fetch the ref, or all history with git fetch --unshallow. "
            "On GitHub Actions, give actions/checkout fetch-depth: 0."
        )
    elif ref == "HEAD":
        remedy = "The repository has no commit yet. Make one first."
    if ".." in ref:
        remedy = "Name one commit, not a range. git merge-base finds where a branch began."
    raise git.Failure(f'git knows no commit "{ref}". {remedy}')


def find_commit(top: Path, ref: str) -> str | None:
    try:
        found = git.run(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except git.Failure:
        return None
    return found.decode().strip()


def last_change(top: Path, path: Path) -> str | None:
    """Finds the commit that last changed a file, or else HEAD if there is one."""
    if (head := find_commit(top, "HEAD")) is None:
        return None
    return git.run(top, "rev-list", "-1", head, "--", f":(literal){path}").decode().strip() or head


def renames(top: Path, commit: str) -> dict[Path, Path]:
    """Maps each file moved since `commit`, in a later commit or the index, to its old path."""
    options = ("--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R")
    listed = git.fields(git.run(top, "diff-index", *options, commit, "--"))
    return {top / new: top / old for old, new in zip(listed[1::3], listed[2::3], strict=True)}
