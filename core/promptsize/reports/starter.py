"""A first budget file: one entry for each kind of prompt found, with room to grow."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tomlkit

from promptsize import formats
from promptsize.base.errors import PromptsizeError
from promptsize.base.patterns import Patterns, escaped, exact_pattern
from promptsize.base.writing import Write, write_all
from promptsize.checks.checking import Report, count_only, judge
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project import scope
from promptsize.project.budgets import file_names
from promptsize.project.discovery import is_conventional, usual_pattern
from promptsize.project.project import Project

_HEADROOM = 1.25
_MOST_LISTED = 3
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
        write_all([Write(self.path, None, self.text.encode())])


def starter(project: Project, folder: Path) -> Starter:
    """Drafts a budget file without writing it. The project's flags become its `[budget]`."""
    existing = project.budgets.for_folder(folder)
    if existing and existing.folder == folder:
        raise PromptsizeError(f"{existing.path} already holds a budget. Edit it, or delete it.")
    path = folder / file_names.OWN
    defaults = tomlkit.dumps({"budget": project.budgets.flags}) if project.budgets.flags else ""
    project = project.edited({path: defaults.encode()})
    report = count_only(project, scope.named(project, [folder], cards_anywhere=True))
    ours = project.budgets.for_file(path)
    prompts = [prompt for prompt in report.prompts if project.budgets.for_file(prompt.path) is ours]

    kinds: defaultdict[str, list[MeasuredPrompt]] = defaultdict(list)
    for prompt in prompts:
        kinds[_kind(prompt)].append(prompt)
    listed = project.files.below(folder)
    entries = [
        _entry(kind, kinds[kind], folder, listed, "max_input_tokens" in project.budgets.flags)
        for kind in sorted(kinds)
    ]
    text = "\n".join(filter(None, [_PREAMBLE, defaults, *entries]))
    if not prompts:
        text += _EXAMPLE
    project = project.edited({path: text.encode()})
    return Starter(path, text, judge(project, scope.named(project, [folder])))


def room_for(tokens: int) -> int:
    """Returns a round budget that leaves a prompt of this size clear of near-budget."""
    wanted = max(100, math.ceil(tokens * _HEADROOM))
    step: int = max(100, 10 ** (len(str(wanted)) - 2))
    return math.ceil(wanted / step) * step


def _kind(prompt: MeasuredPrompt) -> str:
    if not formats.is_prose(prompt.parsed):
        return f"{prompt.format} files"
    name = prompt.path.name
    pattern = name if re.fullmatch(r"[A-Z]+\.md", name) else usual_pattern(name)
    return f"{pattern} files" if pattern else "other prompts"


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
    size = largest.precision.counted(largest.tokens, "token")
    heading = kind if "." in kind else kind[0].upper() + kind[1:]
    comment = f"# {heading}: {len(names):,}, the largest with {size}."
    return f"{comment}\n[[prompt]]\n{tomlkit.dumps(table)}"


def _patterns(names: Sequence[str], listed: Sequence[str]) -> list[str]:
    """Uses globs where they select only these files, so that new ones get the budget too."""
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
    if is_conventional(path.name):
        return [escaped(path.name)]
    if path.parent.name and path.suffix:
        return [f"{escaped(path.parent.as_posix())}/*{escaped(path.suffix)}"]
    return []
