"""Prints the tables of docs/performance.md. Name some of the parts to run only those."""

import compileall
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import agent_loop, commands, growth, keystroke, launch, peers


def print_ratios(rows):
    print("| Work | promptsize | Against | Ratio | Target |\n|---|--:|---|--:|--:|")
    for work, ours, against, ratio, target in rows:
        verdict = f"{target}×" if target else ""
        if target and ratio < target:
            verdict += ", missed"
        print(f"| {work} | {ours} | {against} | {ratio:.2f}× | {verdict} |", flush=True)


def print_growth(rows):
    print("| Input | Command | Time | Against a tenth | Memory | Against a tenth |")
    print("|---|---|--:|--:|--:|--:|")
    for name, command, small, large in rows:
        time = f"{large.seconds:.1f} s | {large.seconds / small.seconds:.1f}×"
        memory = f"{large.megabytes:.0f} MB | {large.megabytes / small.megabytes:.1f}×"
        print(f"| {name} | `{command}` | {time} | {memory} |", flush=True)


def main(chosen):
    peers.install()
    # pip compiles what it installs, but not a checkout that it only points to.
    for package in ("core", "linter", "server"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["PROMPTSIZE_CACHE_DIR"] = str(folder / "cache")
        parts = {
            "one": lambda: print_ratios(commands.one_prompt(folder / "one")),
            "many": lambda: print_ratios(commands.many_prompts(folder / "many")),
            "application": lambda: print_ratios(commands.application(folder / "application")),
            "keys": lambda: print_ratios(keystroke.keystrokes(folder / "keys")),
            "launch": lambda: print_ratios(launch.launches(folder / "launch")),
            "loop": lambda: print_ratios(agent_loop.turns()),
            "growth": lambda: print_growth(growth.growth(folder / "growth")),
        }
        for name in chosen or parts:
            parts[name]()
            print()


main(sys.argv[1:])
