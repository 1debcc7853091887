"""The ways in which users get promptsize, each in a new environment."""

import json
import subprocess
import sys

import pytest

from tests import needs
from tests.workspace import BIN, REPOSITORY, words


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_pre_commit(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    revision = call(needs.program("git"), "rev-parse", "HEAD", cwd=REPOSITORY).stdout.strip()
    hooks = [{"id": "promptsize-fix"}, {"id": "promptsize"}]
    budget = "[budget]\nmax_input_tokens = 20\n"
    config = {"repos": [{"repo": REPOSITORY.as_uri(), "rev": revision, "hooks": hooks}]}
    workspace.write({".pre-commit-config.yaml": config, "promptsize.toml": budget})
    workspace.write({"prompts/old.md": words(30)}).commit()
    stages = [f"--hook-type={each}" for each in ("pre-commit", "pre-merge-commit", "commit-msg")]
    call(BIN / "pre-commit", "install", *stages, check=True)
    workspace.write({"prompts/draft.md": words(30)})

    def commit(files):
        workspace.write(files).git("add", "--", *files)
        done = call("git", "commit", "--message=Change")
        return done.returncode, done.stderr

    status, output = commit({"README.md": words(99) + ". \n", "prompts/a.md": words(5)})
    assert (status, output.count("Passed")) == (0, 2)

    status, output = commit({"prompts/a.md": words(21), "-h": ""})
    assert (status, "prompts/a.md:1:100: over-budget" in output) == (1, True)
    assert "old.md" not in output

    assert commit({"prompts/a.md": "word. \n"})[0] == 1
    assert workspace.read("prompts/a.md") == "word.\n"

    status, output = commit({"prompts/a.md": "word\n", "promptsize.toml": budget + "max_line = 1"})
    assert (status, "promptsize.toml:3:1: invalid-config" in output) == (1, True)

    workspace.git("reset", "--hard")
    bundle = '[[bundle]]\nhost = "claude-code"\ntokenizer = "o200k_base"\n'
    assert commit({"app/promptsize.toml": budget + bundle, "app/CLAUDE.md": words(15)})[0] == 0
    status, output = commit({"app/.claude/rules/new.md": words(15)})
    assert (status, 'Bundle "Claude Code at start-up": 30 tokens' in output) == (1, True)

    workspace.git("reset", "--hard")
    output = call(BIN / "pre-commit", "run", "--all-files").stdout
    assert "prompts/old.md:1:100: over-budget" in output
    assert "draft.md" not in output

    workspace.git("switch", "--create", "other")
    workspace.commit().git("switch", "main")
    merge = call("git", "merge", "--no-ff", "--no-edit", "other")
    assert (merge.returncode, "draft.md:1:100: over-budget" in merge.stderr) == (1, True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_new_environment(workspace, tmp_path, source):
    needs.package_index()
    package = f"git+{REPOSITORY.as_uri()}"
    if source == "wheel":
        call(BIN / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, REPOSITORY, check=True)
        [package] = tmp_path.glob("*.whl")
    scripts = tmp_path / "environment" / BIN.name
    call(sys.executable, "-m", "venv", "--without-pip", scripts.parent, check=True)
    call(
        BIN / "pip", "--python", scripts / "python", "install", "--no-compile", package, check=True
    )

    workspace.write({"AGENTS.md": words(3)})
    done = call(scripts / "promptsize", "check", "--no-cache", "--max-input-tokens", "2")
    assert (done.returncode, done.stdout.split(",")[0]) == (
        1,
        "AGENTS.md:1:10: over-budget 3 tokens",
    )

    parameters = {"processId": None, "rootUri": None, "capabilities": {}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": parameters})
    message = f"Content-Length: {len(request)}\r\n\r\n{request}"
    assert '"hoverProvider"' in call(scripts / "promptsize-lsp", input=message, timeout=60).stdout
