import os
import re
import subprocess
import sys
import threading
from pathlib import Path

from promptsize.base import progress as core_progress
from promptsize_linter import progress
from tests.workspace import BIN


def test_a_bug_gets_a_short_message_and_a_log(tmp_path):
    script = (
        "from promptsize_linter import main; from promptsize_linter.commands import count;"
        "count.run = lambda options: 1 / 0; raise SystemExit(main.main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "count"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "ZeroDivisionError" in done.stderr and "Traceback" not in done.stderr
    assert "Traceback" in Path(re.search(r"log in (.*)", done.stderr)[1]).read_text()


def test_progress_is_drawn_during_a_slow_step_and_then_erased(monkeypatch):
    written, drawn = [], threading.Event()

    class Terminal:
        def write(self, text):
            written.append(text)
            if "Reading 1 of 2" in text:
                drawn.set()

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Terminal())
    with progress.shown():
        for step in core_progress.track(["quick", "slow"], "Reading"):
            assert step == "quick" or drawn.wait(30)
        assert "".join(written).endswith("…\r\x1b[K")


def test_a_reader_that_has_gone_ends_the_run_quietly(workspace):
    workspace.write({"AGENTS.md": "word"})
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run([BIN / "promptsize", "count"], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.stderr, done.returncode) == (b"", 2)
