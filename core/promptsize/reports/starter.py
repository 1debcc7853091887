"""A first budget file, in which every prompt found has room to grow, but not to double."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import tomlkit

from promptsize import formats
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import path_order
from promptsize.base.patterns import Patterns, escaped, exact_pattern
from promptsize.base.writing import Write, write_all
from promptsize.checks.checking import count_only, judge
from promptsize.checks.verdict import Report
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.bundle import BundleKey
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project import scope
from promptsize.project.budgets import file_names
from promptsize.project.discovery import is_conventional, usual_pattern
from promptsize.project.project import Project
from promptsize.project.startup import startups

_HEADROOM = 1.25
_MOST_ROOM = 2
_SMALLEST_BUDGET = 50
_LONGEST_LIST = 80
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


class _File(NamedTuple):
    name: str
    prompts: Sequence[MeasuredPrompt]
    aliases: Sequence[str]
    """The links that lead to it. Under other limits, each would be a prompt of its own."""

    @property
    def largest(self) -> MeasuredPrompt:
        return max(self.prompts, key=lambda prompt: prompt.tokens)

    @property
    def budget(self) -> int:
        return _first_budget(self.largest)

    def suits(self, budget: int) -> bool:
        return all(_suits(budget, prompt) for prompt in self.prompts)


def starter(project: Project, folder: Path) -> Starter:
    """Drafts a budget file without writing it. The project's flags become its `[budget]`."""
    existing = project.budgets.for_folder(folder)
    if existing and existing.folder == folder:
        raise PromptsizeError(f"{existing.path} already holds a budget. Edit it, or delete it.")
    path = folder / file_names.OWN
    defaults = tomlkit.dumps({"budget": project.budgets.flags}) if project.budgets.flags else ""
    project = project.edited({path: defaults.encode()})
    kinds: defaultdict[str, list[_File]] = defaultdict(list)
    for file in _found(project, path):
        kinds[_kind(file.largest)].append(file)
    listed, has_limit = project.files.below(folder), "max_input_tokens" in project.budgets.flags
    entries = [
        each for kind in sorted(kinds) for each in _entries(kind, kinds[kind], listed, has_limit)
    ]
    text = "\n".join(filter(None, [_PREAMBLE, defaults, *entries]))
    if not kinds:
        text += _EXAMPLE
    text = "\n".join([text, *_host_bundles(project, path, text)])
    project = project.edited({path: text.encode()})
    return Starter(path, text, judge(project, scope.named(project, [folder])))


def room_for(tokens: int, least_step: int = 100) -> int:
    """Returns a round budget that leaves a prompt of this size clear of near-budget."""
    wanted = max(1, math.ceil(tokens * _HEADROOM))
    step: int = max(least_step, 10 ** (len(str(wanted)) - 2))
    return math.ceil(wanted / step) * step


def _host_bundles(project: Project, path: Path, text: str) -> Iterator[str]:
    """Yields a bundle for each host in use. `text` is the rest of the budget file."""
    hosts = [each.host for each in startups(project, path.parent)]
    trial = tomlkit.dumps({"bundle": [{"host": host} for host in hosts]}) if hosts else ""
    project = project.edited({path: f"{text}\n{trial}".encode()})
    for index, host in enumerate(hosts):
        bundle = project.bundle(BundleKey(path, ("bundle", index)))
        if bundle.portions:
            size = bundle.precision.counted(bundle.tokens, "token")
            table = {"name": bundle.name, "host": host, "max_input_tokens": _first_budget(bundle)}
            comment = (
                f"# All that {HOSTS[host].title} loads from this project as it starts: {size}."
            )
            yield f"{comment}\n{tomlkit.dumps({'bundle': [table]})}"


def _first_budget(subject: Budgeted) -> int:
    return max(_SMALLEST_BUDGET, room_for(subject.tokens, least_step=10))


def _suits(budget: int, prompt: MeasuredPrompt) -> bool:
    return budget <= max(_SMALLEST_BUDGET, _MOST_ROOM * prompt.tokens)


def _found(project: Project, budget_file: Path) -> Iterator[_File]:
    """Yields the files with prompts that a new budget file would govern, and cards anywhere."""
    folder, ours = budget_file.parent, project.budgets.for_file(budget_file)
    by_path: dict[Path, list[MeasuredPrompt]] = {}
    for cards_anywhere in (False, True):
        report = count_only(project, scope.named(project, [folder], cards_anywhere=cards_anywhere))
        # A fragment is judged by its own file's budget, so that must leave it room.
        prompts = sorted(
            [*report.prompts, *report.fragments],
            key=lambda p: (path_order(p.path), p.body.location.start),
        )
        by_path |= {path: list(run) for path, run in groupby(prompts, attrgetter("path"))}
    aliases: defaultdict[Path, list[str]] = defaultdict(list)
    for link in scope.linked(project, dict(project.selection.below(folder))):
        if link not in by_path and project.budgets.for_file(link) is ours:
            aliases[project.files.resolve(link)].append(link.relative_to(folder).as_posix())
    for path, prompts in by_path.items():
        if project.budgets.for_file(path) is ours:
            name = path.relative_to(folder).as_posix()
            yield _File(name, prompts, aliases[project.files.resolve(path)])


def _kind(prompt: MeasuredPrompt) -> str:
    if formats.is_source(prompt.path):
        return "source files"
    if not formats.is_prose(prompt.parsed):
        return f"{prompt.format} files"
    name = prompt.path.name
    pattern = name if re.fullmatch(r"[A-Z]+\.md", name) else usual_pattern(name)
    return f"{pattern} files" if pattern else "other prompts"


def _entries(
    kind: str, files: Sequence[_File], listed: Sequence[str], has_limit: bool
) -> Iterator[str]:
    """Yields an entry for the kind's most usual size, then those that override it for the rest."""
    groups = [list(files)] if has_limit else _of_like_size(files)
    usual = max(groups, key=len)
    heading = kind if "." in kind else kind[0].upper() + kind[1:]
    for group in (usual, *(each for each in groups if each is not usual)):
        names = sorted(file.name for file in group)
        if group is usual:
            patterns = _patterns(names, {file.name for file in files}, listed)
        else:
            aliases = sorted(alias for file in group for alias in file.aliases)
            patterns = list(map(exact_pattern, [*names, *aliases]))
        array = tomlkit.array()
        array.extend(patterns)
        is_long = len(array) > 1 and len(array.as_string()) > _LONGEST_LIST
        table: dict[str, object] = {"files": array.multiline(is_long)}
        first = max(group, key=lambda file: file.largest.tokens)
        size = first.largest.precision.counted(first.largest.tokens, "token")
        others = "" if group is usual else " of another size"
        comment = f"# {heading}{others}: {len(names):,}, the largest with {size}."
        if not has_limit:
            table["max_input_tokens"] = first.budget
            if small := [each for each in first.prompts if not _suits(first.budget, each)]:
                table["by_name"] = {each.name: _first_budget(each) for each in small}
        yield f"{comment}\n{tomlkit.dumps({'prompt': [table]})}"


def _of_like_size(files: Sequence[_File]) -> list[list[_File]]:
    """Groups files that can share a budget. One whose own prompts can't share it stands alone."""
    shared: list[list[_File]] = []
    alone: list[list[_File]] = []
    for file in sorted(files, key=lambda file: -file.largest.tokens):
        if not file.suits(file.budget):
            alone.append([file])
        elif shared and file.suits(shared[-1][0].budget):
            shared[-1].append(file)
        else:
            shared.append([file])
    return shared + alone


def _patterns(names: Sequence[str], wanted: Collection[str], listed: Sequence[str]) -> list[str]:
    """Uses globs where they select only `wanted` files, so that new ones get the budget too."""
    chosen: list[str] = []
    uncovered = set(names)
    tried: set[str] = set()
    for name in names:
        for glob in _globs(name):
            if name not in uncovered or glob in tried:
                continue
            tried.add(glob)
            pattern, ending = Patterns([glob]), Path(name).suffix
            selected = {each for each in listed if each.endswith(ending) and each in pattern}
            if name in selected and selected.issubset(wanted):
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
