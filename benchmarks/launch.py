"""From starting the server to its first diagnostics, against a pygls server that does nothing."""

import statistics
import sys
import time

from benchmarks import inputs
from benchmarks.timing import Row
from tests.server.editor import Editor
from tests.workspace import Workspace

_ROUNDS = 15
_LONGEST = 1.4
"""How many times as long as the bare server ours may take."""
_BARE = "from pygls.lsp.server import LanguageServer; LanguageServer('bare', '0').start_io()"


def launches(folder):
    files = {
        "promptsize.toml": "[budget]\nmax_input_tokens = 500\n",
        "AGENTS.md": inputs.prompt(5000),
    }
    Workspace(folder).write(files).git("init")
    # The first round only warms the caches.
    _, *pairs = ((_first_diagnostics(folder), _bare_answer()) for _ in range(_ROUNDS + 1))
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    yield Row(
        "Launch to the first diagnostics of a 5 KB prompt",
        f"{ours * 1000:.0f} ms",
        f"a bare pygls server's answer to `initialize`, {theirs * 1000:.0f} ms",
        statistics.median(bare / own for own, bare in pairs),
        round(1 / _LONGEST, 3),
    )


def _first_diagnostics(folder):
    start = time.perf_counter()
    editor = Editor()
    editor.folder = folder
    editor.change_folders(added=[folder])
    editor.open("AGENTS.md")
    editor.until(lambda: editor.rules("AGENTS.md"))
    seconds = time.perf_counter() - start
    editor.quit()
    return seconds


def _bare_answer():
    start = time.perf_counter()
    editor = Editor(command=[sys.executable, "-c", _BARE])
    seconds = time.perf_counter() - start
    editor.quit()
    return seconds
