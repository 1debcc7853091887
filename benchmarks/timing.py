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


class Race:
    """Commands that take turns, so that a busy moment slows them all alike."""

    def __init__(self, commands, folder, rounds, before_each=lambda: None):
        self._costs = {name: [] for name in commands}
        for number in range(rounds + 1):
            for name, command in commands.items():
                before_each()
                cost = cost_of(command, folder)
                if number:  # The first round only warms the caches.
                    self._costs[name].append(cost)

    def median(self, name):
        return Cost(*map(statistics.median, zip(*self._costs[name], strict=True)))

    def row(self, work, ours, peer, target=None):
        """The ratio is the median of each round's."""
        pairs = zip(self._costs[ours], self._costs[peer], strict=True)
        ratio = statistics.median(theirs.seconds / own.seconds for own, theirs in pairs)
        own, theirs = (f"{self.median(name).seconds * 1000:,.0f} ms" for name in (ours, peer))
        return Row(work, own, f"{peer}, {theirs}", ratio, target)
