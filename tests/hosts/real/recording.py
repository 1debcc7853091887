"""What a project adds to a real host's first request. As a script, it rewrites recorded.json."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from tests.hosts import facts
from tests.hosts.cases import CASES, Case
from tests.tokenizers.reference import reference
from tests.workspace import Workspace

RECORDER = Path(__file__).with_name("recorder.py")
ISOLATED = ["unshare", "--map-root-user", "--net"]
_IDENTIFIERS = ("id", "type", "client_metadata", "prompt_cache_key")
_FOLDER_TREE = re.compile("[├└]───")
_CODEX_ENTRY = re.compile(r"- [\w-]+:(?=.*\(file: )")


def sent(case):
    """Returns the facts of the lines that the host sends only because of the project."""
    bare = _bare_lines(case.host, case.folder, case.in_git, tuple((case.bare or {}).items()))
    own_skills = tuple(entry[0] for line in bare if (entry := _CODEX_ENTRY.match(line)))
    unmatched, added = Counter(bare), []
    for line in _lines(case, case.files):
        unmatched[line] -= 1
        # A host also draws the folder, and may shorten its own skills to make room.
        if unmatched[line] < 0 and not (_FOLDER_TREE.search(line) or line.startswith(own_skills)):
            added.append(f"{line}\n")
    text = "".join(added)
    return facts.facts_in(text, case) | {"tokens": len(reference().encode(text))}


@cache
def _bare_lines(host, folder, in_git, files):
    return _lines(Case(host, {}, folder, in_git=in_git), dict(files))


def _lines(case, files):
    # A long path to the project takes room in Codex's listing, so TMPDIR mustn't choose it.
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        scratch = Path(scratch).resolve()
        root, home = scratch / "project", scratch / "home"
        home.mkdir()
        facts.build(Workspace(root), case, files)
        trusted = root if case.is_trusted else home
        arguments = case.host, trusted, root / case.folder, home, shutil.which("node")
        command = [*ISOLATED, sys.executable, RECORDER, *arguments]
        run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    text = "\n".join(_strings(json.loads(run.stdout)))
    return text.replace(str(root), "").replace(str(scratch), "").splitlines()


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([each for key, each in value.items() if key not in _IDENTIFIERS])
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each)


if __name__ == "__main__":
    lines = (
        f"  {json.dumps(name)}: {json.dumps(sent(case), ensure_ascii=False)}"
        for name, case in CASES.items()
    )
    facts.RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
