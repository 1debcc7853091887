"""What a text shows of a project, whether a host sent it or promptsize says that one would."""

import json
import re
from collections import Counter
from itertools import count, groupby
from pathlib import Path

from promptsize import tokenizers
from promptsize.project.project import Project
from promptsize.project.startup import startup

RECORDED = Path(__file__).with_name("recorded.json")
TOLERANCE = 0.05
_MARK = re.compile(r"mk(\d+)x(\d+)z")


def marked(files):
    """Gives each § the number of its file, and its own within that."""

    def numbered(index, text):
        numbers = count()
        return re.sub("§", lambda _: f"mk{index}x{next(numbers)}z", text)

    return {
        name: numbered(index, content) if isinstance(content, str) else content
        for index, (name, content) in enumerate(files.items())
    }


def build(workspace, case, files):
    workspace.write(marked(files))
    (workspace.folder / case.folder).mkdir(parents=True, exist_ok=True)
    if case.in_git:
        workspace.git("init")


def facts_in(text, case):
    """Tells which marks of each file a text holds, which skills it lists, and where it is cut."""
    files = marked(case.files)
    marks = sorted((int(file), int(number)) for file, number in _MARK.findall(text))
    whole = {line for each in files.values() if isinstance(each, str) for line in each.splitlines()}
    return {
        "marks": {
            list(files)[index]: _runs([number for _, number in own])
            for index, own in groupby(marks, key=lambda mark: mark[0])
        },
        "skills": " ".join(sorted(re.findall(r"([\w.-]+)/SKILL\.md", text))),
        "cut": [each for each in text.splitlines() if each[:3] == "- R" and each not in whole],
        "failed": dict(Counter(re.findall(r"Import failed: (\S+ - \w+)", text))),
    }


def ours(folder, case):
    tokenizer = tokenizers.by_name("o200k_base")
    found = startup(Project.open(), folder / case.folder, case.host, tokenizer)
    text = "\n".join(each.text for each in found.loaded)
    return facts_in(text, case) | {"tokens": found.tokens}


def assert_alike(said, sent):
    assert said | {"tokens": None} == sent | {"tokens": None}
    assert abs(said["tokens"] - sent["tokens"]) <= TOLERANCE * sent["tokens"]


def recorded():
    return json.loads(RECORDED.read_text(encoding="utf-8"))


def _runs(numbers):
    """Spells sorted numbers as in "0-3 7", and then again those that are repeated."""
    distinct = sorted(set(numbers))
    runs = groupby(enumerate(distinct), key=lambda each: each[1] - each[0])
    spans = ([number for _, number in run] for _, run in runs)
    spelt = " ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in spans)
    repeated = sorted((Counter(numbers) - Counter(distinct)).elements())
    return f"{spelt}, {_runs(repeated)}" if repeated else spelt
