"""How the extension comes by a server. Each test starts VS Code with a new profile."""

import os
import shutil
import signal

import pytest
from playwright.sync_api import expect

from tests.editors.samples import FITTING, tokens
from tests.editors.vscode import vscode
from tests.editors.waiting import eventually
from tests.fixes.rewriting.model import faithful
from tests.server.samples import budget
from tests.server.test_shortening import WORDY, command
from tests.workspace import BIN

COUNT = f"{tokens(FITTING)} tokens"


def test_the_packed_server_is_installed_on_request(workspace, tmp_path):
    workspace.write({"AGENTS.md": FITTING})
    with vscode(tmp_path / "home", workspace.folder) as window:
        window.open("AGENTS.md")
        # The offer may have faded by now, and the status bar item brings it back.
        expect(window.count).to_have_text("promptsize")
        window.count.click()
        window.notifications.get_by_role("button", name="Install").click()
        expect(window.count).to_have_text("Installing promptsize")
        expect(window.count).to_have_text(COUNT, timeout=600_000)
        assert list(tmp_path.glob("home/data/User/globalStorage/promptsize.*/**/promptsize-lsp"))

        window.run("promptsize: Create a Budget File")
        window.expect_tab("promptsize.toml")
        window.open("AGENTS.md")
        expect(window.count).to_contain_text(f"{tokens(FITTING)} / ")


@pytest.fixture
def started(workspace, tmp_path):
    """Puts servers where a workspace could choose them, and lists those that have run."""
    log = tmp_path / "started.txt"
    log.touch()
    for name in ("tools/by-user", "tools/by-workspace", ".venv/bin/promptsize-lsp"):
        record = f"echo {name} >>'{log}'; echo $$ >'{tmp_path}/pid'"
        workspace.write({name: f"#!/bin/sh\n{record}\nexec '{BIN}/promptsize-lsp'\n"})
        (workspace.folder / name).chmod(0o755)
    return lambda: log.read_text().split()


def choose(workspace, path):
    workspace.write({".vscode/settings.json": {"promptsize.serverPath": path}})


def test_a_workspace_chooses_the_server_only_once_it_is_trusted(workspace, tmp_path, started):
    workspace.write({"AGENTS.md": FITTING})
    choose(workspace, str(workspace.folder / "tools/by-workspace"))
    home = tmp_path / "home"
    users_own = {"promptsize.serverPath": "tools/by-user"}
    with vscode(home, workspace.folder, path=[BIN], trusted=False, settings=users_own) as window:
        window.open("AGENTS.md")
        expect(window.count).to_have_text(COUNT)
        assert started() == []

        window.run("Workspaces: Manage Workspace Trust")
        window.page.locator(
            ".workspace-trust-editor .monaco-button", has_text="Trust"
        ).first.click()
        eventually(lambda: set(started()), equals={"tools/by-workspace"})

        workspace.write({".vscode/settings.json": {}})
        eventually(lambda: started()[-1], equals="tools/by-user")

        choose(workspace, "")
        eventually(lambda: started()[-1], equals=".venv/bin/promptsize-lsp")


def test_a_crash_is_survived_and_a_bad_setting_is_reported_once(workspace, tmp_path, started):
    workspace.write({"AGENTS.md": FITTING})
    with vscode(tmp_path / "home", workspace.folder) as window:
        window.open("AGENTS.md")
        expect(window.count).to_have_text(COUNT)
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        window.keyboard.type(typed := "Hello ")
        expect(window.count).to_have_text(f"{tokens(typed + FITTING)} tokens")
        assert started() == [".venv/bin/promptsize-lsp"] * 2

        window.run("Notifications: Clear All Notifications")
        choose(workspace, shutil.which("false"))
        expect(window.notifications).to_contain_text("false did not start")
        expect(window.notifications.locator(".notification-toast")).to_have_count(1)
        expect(window.count).to_have_text("promptsize")

        choose(workspace, "tools/absent")
        expect(window.notifications).to_contain_text("tools/absent, which is not an executable")


def test_the_users_own_rewriter_is_used_and_never_the_workspaces(workspace, tmp_path):
    short = faithful(WORDY)
    theirs = {"promptsize.rewriter": f"touch '{tmp_path}/ran'"}
    workspace.write({".vscode/settings.json": theirs, "system.md": WORDY})
    workspace.write({"promptsize.toml": budget(tokens(short))})
    users_own = {"promptsize.rewriter": command("faithful", workspace.folder)}
    with vscode(tmp_path / "home", workspace.folder, path=[BIN], settings=users_own) as window:
        window.open("system.md")
        expect(window.count).to_contain_text(f"{tokens(WORDY)} / ")
        window.run("promptsize: Shorten with a Model to Fit")
        window.apply_preview()
        expect(window.count).to_contain_text(f"{tokens(short)} / ")
    assert not (tmp_path / "ran").exists()
