"""The command, the hook and the library beside their peers."""

import shutil
import subprocess
import sys
import time

from benchmarks import inputs, peers
from benchmarks.timing import PROMPTSIZE, Race, Row
from promptsize.base.cache.answers import SETTLING_SECONDS


def one_prompt(folder):
    inputs.write_prompts(folder, 1)
    name = "prompts/0.md"
    script = f"import promptsize; promptsize.count(open({name!r}, encoding='utf-8').read())"
    ours = {
        "check": [PROMPTSIZE, "check", "--no-cache", name],
        "cached": [PROMPTSIZE, "check", name],
        "library": [sys.executable, "-c", script],
    }
    race = Race(ours | peers.for_file(name), folder, rounds=31)
    work = "`check` of one 5 KB prompt with a budget file, no cache"
    yield race.row(work, "check", "gpt-tokenizer", 2.5)
    yield race.row("The same", "check", "count-tokens")
    yield race.row("The same, cached", "cached", "gpt-tokenizer")
    yield race.row("`promptsize.count` of it in a new process", "library", "gpt-tokenizer")


def many_prompts(folder):
    inputs.write_prompts(folder, 1000)
    _stage(folder)
    names = [f"prompts/{number}.md" for number in range(1000)]
    ours = {
        "cold": [PROMPTSIZE, "count", "--no-cache"],
        "edited": [PROMPTSIZE, "count"],
        "hook": [PROMPTSIZE, "check", "--changed", names[0]],
    }

    def edit_one():
        with (folder / names[0]).open("a") as file:
            file.write("One more line.\n")

    race = Race(ours | peers.for_folder("prompts", names), folder, 15, edit_one)
    yield race.row("`count` of 1,000 prompts (5 MB), no cache", "cold", "gpt-tokenizer", 2.5)
    yield race.row("The same", "cold", "count-tokens")
    yield race.row("The same after editing one", "edited", "gpt-tokenizer", 7)
    yield race.row("The hook, with one of them staged", "hook", "gpt-tokenizer")
    used, theirs = race.median("cold").megabytes, race.median("count-tokens").megabytes
    against = f"count-tokens, {theirs:.0f} MB"
    yield Row("Peak memory for the 1,000 prompts", f"{used:.0f} MB", against, theirs / used, 1)


def application(folder):
    shutil.copytree(peers.application(), folder)
    _stage(folder)
    sources = sorted(folder.rglob("*.py"))
    ours = {
        "cold": [PROMPTSIZE, "check", "--no-cache"],
        "cached": [PROMPTSIZE, "check"],
    }
    race = Race(ours | peers.for_sources("*.py"), folder, rounds=7)
    work = f"`check` of an application with {len(sources):,} source files, no cache"
    yield race.row(work, "cold", "count-tokens", 1)
    yield race.row("The same, cached", "cached", "count-tokens", 6)


def _stage(folder):
    subprocess.check_call("git init --quiet && git add .", shell=True, cwd=folder)
    time.sleep(SETTLING_SECONDS)  # As in a user's repository, the files aren't brand new.
