"""Moves sections until no host cuts a file, out of it or of those that share its limit."""

from collections.abc import Callable
from pathlib import Path

from promptsize.fixes.fixed_files import FixedFiles
from promptsize.fixes.moving.host_goal import HostGoal
from promptsize.fixes.moving.search import every_move, moves_to_fit
from promptsize.fixes.refusals import Refusal
from promptsize.model import wording


def moved_for_hosts(
    done: FixedFiles, path: Path, may_edit: Callable[[Path], bool]
) -> FixedFiles | Refusal:
    """Returns what is done once a file is within its hosts' limits. `done` stays as it is."""
    broken = _goal(done, path).broken(done.draft(path))
    if not broken:
        return done
    earlier = {each: size for breach in broken for each, size in breach.share.earlier.items()}
    sharing = [path, *filter(may_edit, sorted(earlier.keys() - {path}, key=lambda p: -earlier[p]))]
    done = done.copy()
    while sharing:
        goal = _goal(done, path)
        for draft in map(done.draft, sharing):
            if fit := moves_to_fit(draft, goal):
                done.record(draft, fit.draft, fit.trims)
                return done
        # No one file has enough to give, so the first gives all that it has.
        draft = done.draft(sharing.pop(0))
        moves, result = every_move(draft, goal)
        done.record(draft, result, moves)
    left = _goal(done, path).broken(done.draft(path)) or broken
    size = wording.against_limit(left[0].usage, wording.EXACT)
    return Refusal(path, f"Moving all that may move only gets it to {size}. Shorten it by hand.")


def _goal(done: FixedFiles, path: Path) -> HostGoal:
    return HostGoal(path, {file.original.path: file for file in done.files})
