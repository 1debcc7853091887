"""Typing in the real server, over standard input and output.

A key is timed until the answer to a hover. Keys come in rounds, and a figure is the median of the
rounds' 95th percentiles, so that a busy moment on the machine spoils only its own round.
"""

import itertools
import random
import re
import statistics
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import Row
from tests.server.editor import EVERYTHING, Editor
from tests.tokenizers.reference import reference
from tests.workspace import Workspace

_FRAME_SECONDS = 1 / 60
_ROUNDS = 7
_KEYS_IN_A_ROUND = 40
_KEYS_IN_ONE_PLACE = 20
_LONGEST_PAUSE_SECONDS = 0.2
_EDITS = 10_000
_FILES = 10_000


def keystrokes(folder):
    """Times typing in documents that are over their budget, which is the most work."""
    files = {
        "promptsize.toml": "[budget]\nmax_input_tokens = 2000\n",
        "AGENTS.md": inputs.prompt(20_000),
        "long/AGENTS.md": inputs.prompt(99_000),
        "large/AGENTS.md": inputs.prompt(1_000_000),
        "worlds/lore.json": inputs.lorebook(200_000),
    }
    prompts = Workspace(folder / "prompts").write(files).folder
    with _editor_in(prompts) as editor:
        yield _against_tiktoken(editor, "large/AGENTS.md")
        with _opened(editor, "AGENTS.md") as name:
            yield _against_a_frame("The same in a 20 KB prompt", _settled_keys(editor, name))
        with _opened(editor, "worlds/lore.json") as name:
            yield _against_a_frame("The same in a 200 KB lorebook", _settled_keys(editor, name))
        with _opened(editor, _prose_view(editor, "worlds/lore.json")) as name:
            work = "The same in that lorebook's prose view"
            yield _against_a_frame(work, _settled_keys(editor, name))
            # The first is the largest that an editor gets fixes for without the user asking.
            for size, other in (("100 KB", "long/AGENTS.md"), ("1 MB", "large/AGENTS.md")):
                with _opened(editor, other):
                    work = f"The same while a quick fix for a {size} prompt is worked out"
                    yield _against_a_frame(work, _keys_during_a_fix(editor, name, other))

    with _editor_in(_many_files(folder / "many")) as editor, _opened(editor, "team7/7.md") as name:
        work = f"The same among {_FILES:,} prompts with a `never_trim` entry"
        yield _against_a_frame(work, _keys_at_any_time(editor, name))
        yield _against_a_frame("The same just after a save", _keys_after_saves(editor, name))

    with _editor_in(prompts) as editor, _opened(editor, "AGENTS.md") as name:
        early, late = _memory(editor, name)
    work = f"The server's memory after {_EDITS:,} edits to the 20 KB prompt"
    yield Row(work, f"{late:.0f} MB", f"after {_EDITS // 10:,}, {early:.0f} MB", early / late)


def _against_tiktoken(editor, name):
    """The two take turns, since a shared machine's speed drifts from second to second."""
    ours, theirs = [], []
    with _opened(editor, name):
        keys = _settled_keys(editor, name)
        for _ in range(_ROUNDS):
            seconds, counts = [], []
            while len(seconds) < _KEYS_IN_A_ROUND:
                seconds += itertools.islice(keys, 8)
                counts.append(_tiktoken_seconds(editor.text(name)))
            ours.append(_95th_percentile(seconds))
            theirs.append(statistics.median(counts))
    ratio = statistics.median(count / key for key, count in zip(ours, theirs, strict=True))
    work = "Keystroke to an up-to-date hover in a 1 MB prompt, 95th percentile"
    against = f"one tiktoken count, {_ms(statistics.median(theirs))}"
    return Row(work, _ms(statistics.median(ours)), against, ratio, 5)


def _against_a_frame(work, keys):
    rounds = (itertools.islice(keys, _KEYS_IN_A_ROUND) for _ in range(_ROUNDS))
    own = statistics.median(map(_95th_percentile, rounds))
    return Row(work, _ms(own), f"one frame, {_ms(_FRAME_SECONDS)}", _FRAME_SECONDS / own, 1)


def _settled_keys(editor, name):
    """As between a person's keys, the server has time to publish its diagnostics."""
    for seconds in _typing(editor, name):
        editor.status(name)
        yield seconds


def _keys_during_a_fix(editor, name, to_fix):
    """Asks for the fix again whenever it comes. A key counts only if the fix outlasts it."""
    chance, keys = random.Random(0), _typing(editor, name)
    while True:
        asked = editor.send(
            "textDocument/codeAction",
            textDocument={"uri": editor.uri(to_fix)},
            range=EVERYTHING,
            context={"diagnostics": []},
        )
        while asked not in editor.answered:
            time.sleep(chance.uniform(0, _LONGEST_PAUSE_SECONDS / 2))
            seconds = next(keys)
            if asked not in editor.answered:
                yield seconds


def _keys_at_any_time(editor, name):
    """Doesn't wait for the diagnostics, so some keys find the server at work on them."""
    chance = random.Random(0)
    for seconds in _typing(editor, name):
        time.sleep(chance.uniform(0, _LONGEST_PAUSE_SECONDS))
        yield seconds


def _keys_after_saves(editor, name):
    chance, document = random.Random(0), {"uri": editor.uri(name)}
    for number, seconds in enumerate(_typing(editor, name)):
        editor.status(name)
        Workspace(editor.folder).write({name: editor.text(name) + "\n" * number})
        editor.notify("textDocument/didSave", textDocument=document)
        editor.notify("workspace/didChangeWatchedFiles", changes=[document | {"type": 2}])
        time.sleep(chance.uniform(0, _LONGEST_PAUSE_SECONDS))
        yield seconds


def _memory(editor, name):
    sizes = []
    for number, _ in enumerate(itertools.islice(_typing(editor, name), _EDITS), 1):
        if number % 50 == 0:
            editor.status(name)
        if number in (_EDITS // 10, _EDITS):
            status = Path(f"/proc/{editor.process.pid}/status").read_text()
            sizes.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024)
    return sizes


def _typing(editor, name):
    """Types prose into long lines, and yields the time from each key to the hover's answer."""
    chance, uri = random.Random(0), editor.uri(name)
    lines = [n for n, line in enumerate(editor.text(name).split("\n")) if len(line) > 100]
    while True:
        line = chance.choice(lines)
        keys = re.sub(r"[^a-z ]", "", inputs.prose(chance, 2))[:_KEYS_IN_ONE_PLACE]
        for column, key in enumerate(keys, 19):
            at = {"line": line, "character": column}
            editor.versions[uri] += 1
            start = time.perf_counter()
            editor.notify(
                "textDocument/didChange",
                textDocument={"uri": uri, "version": editor.versions[uri]},
                contentChanges=[{"range": {"start": at, "end": at}, "text": key}],
            )
            assert editor.ask("hover", name, position=at)
            yield time.perf_counter() - start


@contextmanager
def _editor_in(folder):
    editor = Editor()
    editor.folder = folder
    editor.change_folders(added=[folder])
    yield editor
    editor.quit()


@contextmanager
def _opened(editor, name):
    is_card = name.startswith("promptsize-card:")
    editor.open(name, editor.request("promptsize/readCard", uri=name)["text"] if is_card else None)
    assert editor.status(name)["prompts"]
    yield name
    editor.close(name)


def _prose_view(editor, name):
    return f"{editor.uri(name).replace('file:', 'promptsize-card:')}.prose"


def _many_files(folder):
    """Makes a repository of prompts. The section that its entry protects is in one in a hundred."""
    files = {
        f"team{number % 100}/{number}.md": inputs.prompt(5000, number % 100)
        + ("\n# House rules\n\nBe brief.\n" if number // 100 == 50 else "")
        for number in range(_FILES)
    }
    files["promptsize.toml"] = (
        '[[prompt]]\nfiles = ["team*/*.md"]\nmax_input_tokens = 500\nnever_trim = ["House rules"]\n'
    )
    workspace = Workspace(folder).write(files)
    workspace.git("init")
    workspace.git("add", "--all")
    return folder


def _tiktoken_seconds(text):
    encode = reference().encode_ordinary
    start = time.perf_counter()
    encode(text)
    return time.perf_counter() - start


def _95th_percentile(seconds):
    return statistics.quantiles(seconds, n=20)[-1]


def _ms(seconds):
    return f"{seconds * 1000:.1f} ms"
