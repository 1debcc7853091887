"""How time and memory grow when the input is ten times as large."""

import subprocess
from functools import partial

from benchmarks import inputs
from benchmarks.timing import PROMPTSIZE, cost_of


def _prompts(folder, scale):
    inputs.write_prompts(folder, 1000 * scale)
    git = "git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0"
    script = f"git init --quiet && git add . && {git} commit --quiet --message=Start"
    subprocess.check_call(script, shell=True, cwd=folder)
    for path in sorted(folder.glob("prompts/*"))[::10]:
        path.write_text(inputs.prompt(4000, path.name), encoding="utf-8")
    return {"check": "check", "compare": "compare"}


def _tables(kind, folder, scale):
    inputs.write_prompts(folder, 300 * scale, size=200)
    table = '[[{}]]\nfiles = ["prompts/{}.md"]\nmax_input_tokens = 500\n'
    tables = (table.format(kind, number) for number in range(300 * scale))
    (folder / "promptsize.toml").write_text("".join(tables))
    return {"check": "check"}


def _changed_lines(folder, scale):
    (folder / "p.md").write_text("".join(f"Line {n}. \nKept.\n" for n in range(4000 * scale)))
    return {"fix --diff": "fix --diff p.md"}


def _long_prompt(folder, scale):
    return _markdown(folder, inputs.prompt(1_000_000 * scale, section_size=5000))


def _sections(folder, scale):
    return _markdown(folder, inputs.prompt(2000 * 80 * scale, section_size=60))


def _markdown(folder, text):
    (folder / "p.md").write_text(text, encoding="utf-8")
    (folder / "promptsize.toml").write_text(f"[budget]\nmax_chars = {len(text) * 9 // 10}\n")
    return {"explain": "explain p.md", "fix --lossy": "fix --lossy p.md"}


def _lore(folder, scale):
    (folder / "card.json").write_text(inputs.card(500 * scale), encoding="utf-8")
    return {"explain": "explain card.json", "simulate": "simulate card.json --max-context 2000000"}


def _turns(folder, scale):
    (folder / "r.json").write_text(inputs.request(1000 * scale), encoding="utf-8")
    return {"fit": f"fit r.json --max-input-tokens {80_000 * scale}"}


def _spaces(folder, scale):
    (folder / "p.md").write_text(" " * 100_000 * scale)
    return {"count": "count p.md"}


_INPUTS = {
    "10,000 prompts": _prompts,
    "3,000 entries": partial(_tables, "prompt"),
    "3,000 bundles": partial(_tables, "bundle"),
    "40,000 changed lines": _changed_lines,
    "A 10 MB prompt": _long_prompt,
    "20,000 sections": _sections,
    "5,000 lore entries": _lore,
    "A 10,000-turn request": _turns,
    "1 MB of spaces": _spaces,
}


def growth(folder):
    """Yields each large input and command, with its cost at a tenth of the size and in full."""
    for number, (name, write) in enumerate(_INPUTS.items()):
        costs = {}
        for scale in (1, 10):
            place = folder / f"{number}-{scale}"
            place.mkdir(parents=True)
            for label, arguments in write(place, scale).items():
                command = [PROMPTSIZE, *arguments.split(), "--no-cache"]
                costs.setdefault(label, []).append(cost_of(command, place))
        for label, (small, large) in costs.items():
            yield name, label, small, large
