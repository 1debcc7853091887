"""A first budget file: one entry for each kind of prompt found, with room to grow."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tomlkit

from promptsize.base.errors import PromptsizeError
from promptsize.checks.checking import Report, count_only, judge
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.wording import counted
from promptsize.project import scope
from promptsize.project.budgets import file_names
from promptsize.project.budgets.patterns import Patterns, escaped, exact_pattern
from promptsize.project.project import Project

_HEADROOM = 1.25
_MOST_LISTED = 3
_CONVENTIONAL_NAMES = ("system.md", "Modelfile", "copilot-instructions.md")
_PREAMBLE = """\
# Token budgets. `promptsize check` enforces them; `promptsize explain FILE` shows where tokens go.
# Patterns are gitignore-style, and later entries override earlier ones.
"""
_EXAMPLE = """
# No prompts were found. Name yours like this:
# [[prompt]]
# files = ["prompts/*.md"]
# max_input_tokens = 2000
"""


class Starter(NamedTuple):
    path: Path
    text: str
    report: Report
    """What `check` will say, such as a host's advice, which no budget can change."""

    def write(self) -> None:
        with self.path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(self.text)


def starter(project: Project, folder: Path) -> Starter:
    """Nothing is written. The project's flags become the file's `[budget]`."""
    existing = project.lookup.governing(folder)
    if existing and existing.folder == folder:
        raise PromptsizeError(f"{existing.path} already holds a budget. Edit it, or delete it.")
    path = folder / file_names.OWN
    defaults = tomlkit.dumps({"budget": project.flags}) if project.flags else ""
    project = project.with_contents({path: defaults.encode()})
    report = count_only(project, scope.named(project, [folder], cards_anywhere=True))
    ours = project.budget_file(path)
    prompts = [prompt for prompt in report.prompts if project.budget_file(prompt.path) is ours]

    kinds: defaultdict[str, list[MeasuredPrompt]] = defaultdict(list)
    for prompt in prompts:
        kinds[_kind(prompt)].append(prompt)
    listed = project.files.below(folder)
    entries = [
        _entry(kind, kinds[kind], folder, listed, "max_input_tokens" in project.flags)
        for kind in sorted(kinds)
    ]
    text = "\n".join(filter(None, [_PREAMBLE, defaults, *entries])) + _EXAMPLE * (not prompts)
    project = project.with_contents({path: text.encode()})
    return Starter(path, text, judge(project, scope.named(project, [folder])))


def room_for(tokens: int) -> int:
    """A round budget that leaves a prompt of this size clear of near-budget."""
    wanted = max(100, math.ceil(tokens * _HEADROOM))
    step: int = max(100, 10 ** (len(str(wanted)) - 2))
    return math.ceil(wanted / step) * step


def _kind(prompt: MeasuredPrompt) -> str:
    if prompt.format not in ("markdown", "text"):
        return f"{prompt.format} files"
    well_known = re.search(
        r"^(?:[A-Z]+\.md|copilot-instructions\.md)$|\.(?:mdc|(?:instructions|agent|prompt)\.md)$",
        prompt.path.name,
    )
    return f"{re.sub(r'^[.]', '*.', well_known[0])} files" if well_known else "other prompts"


def _entry(
    kind: str,
    prompts: Sequence[MeasuredPrompt],
    folder: Path,
    listed: Sequence[str],
    has_limit: bool,
) -> str:
    largest = max(prompts, key=lambda prompt: prompt.tokens)
    names = sorted({prompt.path.relative_to(folder).as_posix() for prompt in prompts})
    files = tomlkit.array()
    files.extend(_patterns(names, listed))
    table: dict[str, object] = {"files": files.multiline(len(files) > _MOST_LISTED)}
    if not has_limit:
        table["max_input_tokens"] = room_for(largest.tokens)
    size = counted(largest.tokens, "token", largest.exact)
    return (
        f"# {kind[0].upper() + kind[1:] if '.' not in kind else kind}: {len(names):,}, "
        f"the largest with {size}.\n[[prompt]]\n"
        f"{tomlkit.dumps(table)}"
    )


def _patterns(names: Sequence[str], listed: Sequence[str]) -> list[str]:
    """Globs where they select only these files, so that new ones get the budget too."""
    wanted, chosen = set(names), list[str]()
    uncovered = set(names)
    tried: set[str] = set()
    for name in names:
        for glob in _globs(name):
            if name not in uncovered or glob in tried:
                continue
            tried.add(glob)
            pattern, ending = Patterns([glob]), Path(name).suffix
            selected = {each for each in listed if each.endswith(ending) and each in pattern}
            if name in selected and selected <= wanted:
                chosen.append(glob)
                uncovered -= selected
        if name in uncovered:
            chosen.append(exact_pattern(name))
    return chosen


def _globs(name: str) -> list[str]:
    path = Path(name)
    is_conventional = path.stem.isupper() or path.name in _CONVENTIONAL_NAMES
    globs = [escaped(path.name)] * is_conventional
    if path.parent.name and path.suffix and not is_conventional:
        globs.append(f"{escaped(path.parent.as_posix())}/*{escaped(path.suffix)}")
    return globs
