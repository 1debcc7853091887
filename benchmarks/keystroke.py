"""Typing in the real server, over standard input and output."""

import itertools
import json
import random
import re
import statistics
import time
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import Row
from tests.server.editor import Editor
from tests.tokenizers.reference import reference
from tests.workspace import Workspace

_FRAME_SECONDS = 1 / 60
_KEYS = 200
_KEYS_IN_ONE_PLACE = 20
_EDITS = 10_000


def keystrokes(folder):
    """Times typing in documents that are over their budget, which is the most work."""
    folder.mkdir(parents=True)
    (folder / "promptsize.toml").write_text("[budget]\nmax_input_tokens = 2000\n")
    large, small = inputs.prompt(1_000_000), inputs.prompt(20_000)
    editor = Editor()
    editor.folder = folder

    # The two take turns, since a shared machine's speed drifts from second to second.
    counts = []
    own = _latency(editor, "AGENTS.md", large, lambda: counts.append(_tiktoken_seconds(large)))
    theirs = statistics.median(counts)
    work = "Keystroke to an up-to-date hover in a 1 MB prompt, 95th percentile"
    yield Row(work, _ms(own), f"one tiktoken count, {_ms(theirs)}", theirs / own, 3)
    for work, name, text in (
        ("The same in a 20 KB prompt", "AGENTS.md", small),
        ("The same in a 200 KB lorebook", "worlds/lore.json", _lorebook(200_000)),
    ):
        own = _latency(editor, name, text)
        yield Row(work, _ms(own), f"one frame, {_ms(_FRAME_SECONDS)}", _FRAME_SECONDS / own, 1)
    lore = (
        Workspace(folder).write({"worlds/prose.json": _lorebook(200_000)}).folder
        / "worlds/prose.json"
    )
    uri = f"{lore.as_uri().replace('file:', 'promptsize-card:')}.prose"
    own = _latency(editor, uri, editor.request("promptsize/readCard", uri=uri)["text"])
    work = "The same in that lorebook's prose view"
    yield Row(work, _ms(own), f"one frame, {_ms(_FRAME_SECONDS)}", _FRAME_SECONDS / own, 1)
    editor.quit()

    early, late = _memory(folder, small)
    work = f"The server's memory after {_EDITS:,} edits to the 20 KB prompt"
    yield Row(work, f"{late:.0f} MB", f"after {_EDITS // 10:,}, {early:.0f} MB", early / late)


def _latency(editor, name, text, now_and_then=lambda: None):
    editor.open(name, text)
    seconds = []
    for took in itertools.islice(_typing(editor, name), _KEYS):
        seconds.append(took)
        # As between a person's keys, the server has time to publish its diagnostics.
        editor.status(name)
        if len(seconds) % 10 == 0:
            now_and_then()
    editor.close(name)
    return statistics.quantiles(seconds, n=20)[-1]


def _memory(folder, text):
    editor = Editor()
    editor.folder = folder
    editor.open("AGENTS.md", text)
    sizes = []
    for number, _ in enumerate(itertools.islice(_typing(editor, "AGENTS.md"), _EDITS), 1):
        if number % 50 == 0:
            editor.status("AGENTS.md")
        if number in (_EDITS // 10, _EDITS):
            status = Path(f"/proc/{editor.process.pid}/status").read_text()
            sizes.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024)
    editor.quit()
    return sizes


def _typing(editor, name):
    """Types prose into long lines, and yields the time from each key to the hover's answer."""
    chance, uri = random.Random(0), editor.uri(name)
    lines = [n for n, line in enumerate(editor.text(name).split("\n")) if len(line) > 100]
    assert editor.status(name)["prompts"]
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


def _lorebook(size):
    """Makes entries of a few sentences each, in SillyTavern's own layout."""
    chance, entries, text = random.Random(0), {}, ""
    while len(text) < size:
        uid = len(entries)
        entries[uid] = {
            "uid": uid,
            "key": [f"key{uid}"],
            "comment": f"Entry {uid}",
            "content": "Long ago, " + inputs.prose(chance, 6),
            "constant": uid % 9 == 0,
            "disable": False,
        }
        text = json.dumps({"entries": entries}, indent=2)
    return text


def _tiktoken_seconds(text):
    encode = reference().encode_ordinary
    start = time.perf_counter()
    encode(text)
    return time.perf_counter() - start


def _ms(seconds):
    return f"{seconds * 1000:.1f} ms"
