"""Whole processes, timed from outside."""

import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PROMPTSIZE = Path(sys.executable).with_name("promptsize")

# A child's peak memory starts at its parent's, so a bare interpreter does the launching.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    work: str
    ours: str
    against: str
    ratio: float
    target: float | None = None


def cost_of(command, folder, status=0):
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    output = subprocess.check_output(launch, cwd=folder, stdin=subprocess.DEVNULL)
    seconds, megabytes, exited = map(float, output.split())
    if exited != status:
        raise RuntimeError(f"{command} exited with {exited:.0f}")
    return Cost(seconds, megabytes)


def race(commands, folder, rounds, before_round=lambda: None):
    """Returns each command's median cost.

    The commands take turns, so that a busy moment slows them all alike.
    """
    costs = {name: [] for name in commands}
    for _ in range(rounds + 1):
        before_round()
        for name, command in commands.items():
            costs[name].append(cost_of(command, folder))
    # The first round only warms the caches.
    return {
        name: Cost(*map(statistics.median, zip(*each[1:], strict=True)))
        for name, each in costs.items()
    }
