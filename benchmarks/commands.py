"""The command, the hook and the library beside their peers."""

import subprocess
import sys

from benchmarks import inputs, peers
from benchmarks.timing import PROMPTSIZE, Row, race


def one_prompt(folder):
    inputs.write_prompts(folder, 1)
    name = "prompts/0.md"
    script = f"import promptsize; promptsize.count(open({name!r}, encoding='utf-8').read())"
    ours = {"check": [PROMPTSIZE, "check", "--no-cache", name]}
    ours["library"] = [sys.executable, "-c", script]
    costs = race(ours | peers.for_file(name), folder, rounds=15)
    work = "`check` of one 5 KB prompt with a budget file, no cache"
    yield _speed(work, costs, "check", "count-tokens", 4)
    yield _speed(work, costs, "check", "gpt-tokenizer", 2.5)
    fastest = _fastest(costs, ours)
    yield _speed("`promptsize.count` of it in a new process", costs, "library", fastest)


def many_prompts(folder):
    inputs.write_prompts(folder, 1000)
    subprocess.check_call("git init --quiet && git add .", shell=True, cwd=folder)
    names = [f"prompts/{number}.md" for number in range(1000)]

    def edit_one():
        with (folder / names[0]).open("a") as file:
            file.write("One more line.\n")

    ours = {
        "cold": [PROMPTSIZE, "count", "--no-cache"],
        "warm": [PROMPTSIZE, "count"],
        "check": [PROMPTSIZE, "check", "--no-cache"],
        "hook": [PROMPTSIZE, "check", "--changed", names[0]],
    }
    costs = race(ours | peers.for_folder("prompts", names), folder, 15, edit_one)
    fastest = _fastest(costs, ours)
    yield _speed("`count` of 1,000 prompts (5 MB), no cache", costs, "cold", fastest, 2)
    yield _speed("The same after editing one file", costs, "warm", fastest, 6)
    yield _speed("`check` of them, no cache", costs, "check", fastest)
    yield _speed("The hook, with one of them staged", costs, "hook", fastest)
    used, theirs = costs["cold"].megabytes, costs["count-tokens"].megabytes
    against = f"count-tokens, {theirs:.0f} MB"
    yield Row("Peak memory for the 1,000 prompts", f"{used:.0f} MB", against, theirs / used, 1)


def _fastest(costs, ours):
    return min(costs.keys() - ours.keys(), key=costs.get)


def _speed(work, costs, ours, peer, target=None):
    own, theirs = costs[ours].seconds, costs[peer].seconds
    return Row(
        work, f"{own * 1000:.0f} ms", f"{peer}, {theirs * 1000:.0f} ms", theirs / own, target
    )
