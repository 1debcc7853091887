import os
from pathlib import Path

import pytest


@pytest.mark.parametrize("entry", ["", ".", "{}", "{}/node_modules/.bin"])
def test_a_git_that_the_repository_holds_is_never_run(workspace, monkeypatch, entry):
    names = ["git", "node_modules/.bin/git"]
    workspace.write(dict.fromkeys(names, "#!/bin/sh\n: >ran\n") | {"AGENTS.md": "a"}).commit()
    for name in names:
        Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", entry.format(workspace.folder) + os.pathsep + os.environ["PATH"])
    assert len(workspace.json("check")["prompts"]) == 1
    assert not Path("ran").exists()


@pytest.mark.parametrize("command", [["check"], ["check", "--changed"], ["compare"]])
def test_a_repository_that_git_distrusts_is_explained(workspace, monkeypatch, command):
    workspace.write({"AGENTS.md": "a"}).commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    status, _, message = workspace.run(*command)
    assert (status, message.count("\n")) == (2, 1)
    assert "another user" in message and "safe.directory" in message
