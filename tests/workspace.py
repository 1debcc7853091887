"""A temporary project, and the command run inside it."""

import io
import json
import os
import shutil
import subprocess
import sysconfig
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from promptsize_linter.main import run
from tests import needs

REPOSITORY = Path(__file__).parent.parent
BIN = Path(sysconfig.get_path("scripts"))


def words(count):
    """Text of exactly `count` tokens in OpenAI's vocabularies, wherever a line starts."""
    return " ".join(["word"] * count)


def pointed_at(finding):
    """The text that a finding points at."""
    return finding.path.read_text(encoding="utf-8-sig", errors="replace")[
        finding.start : finding.end
    ]


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Workspace:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        """Each content is text, bytes, a value to save as JSON, or the Path that a link names.

        None deletes the file.
        """
        for name, content in files.items():
            needs.file_name(name)
            path = self.folder / name
            if content is None or isinstance(content, Path):
                path.unlink(missing_ok=True)
            if content is None:
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                needs.symlink(path, content)
                continue
            if not isinstance(content, str | bytes):
                content = json.dumps(content, indent=2, ensure_ascii=False)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def clear(self):
        os.chdir(self.folder.parent)  # Windows won't delete the working folder.
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        os.chdir(self.folder)
        return self

    def stage(self, files):
        """Returns the names that pre-commit would pass, which leave out deletions."""
        self.write(files).git("add", "--all")
        return self.git("diff", "--cached", "--name-only", "--diff-filter=d").decode().split()

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def git(self, *arguments):
        command = [needs.program("git"), *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True).stdout

    def commit(self):
        if not (self.folder / ".git").exists():
            self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--no-verify", "--allow-empty", "--message=Change")
        return self

    def run(self, *arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            try:
                status = run(list(map(str, arguments)))
            except SystemExit as stop:
                status = stop.code
        return Run(status, out.getvalue(), err.getvalue())

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").out)

    def findings(self, *arguments):
        """Each of `check`'s findings as `path:line:column rule`."""
        found = self.json("check", *arguments)["findings"]
        return ["{path}:{line}:{column} {rule}".format(**finding) for finding in found]
