"""Runs Codex, Gemini CLI and OpenCode themselves, with no network but our own recording server."""

import json
import subprocess
import sys

import pytest

from promptsize.model.hosts.catalogue import HOSTS
from tests.hosts import facts
from tests.hosts.cases import CASES, CODEX_CONFIG
from tests.hosts.real import recording


@pytest.fixture(scope="module", autouse=True)
def _namespaces():
    run = subprocess.run([*recording.ISOLATED, "true"], capture_output=True, text=True)
    if run.returncode:
        pytest.exit(f"These tests need user and network namespaces. {run.stderr}", 1)


@pytest.mark.parametrize("name", CASES)
def test_what_we_say_loads_is_what_it_sends(workspace, name):
    case = CASES[name]
    sent = recording.sent(case)
    facts.build(workspace, case, case.files)
    facts.assert_alike(facts.ours(workspace.folder, case), sent)
    facts.assert_alike(facts.recorded()[name], sent)


def test_codex_ignores_a_raised_limit_until_the_project_is_trusted(workspace):
    case = CASES["codex heeds a raised limit"]._replace(is_trusted=False)
    facts.build(workspace, case, case.files | {CODEX_CONFIG: ""})
    facts.assert_alike(facts.ours(workspace.folder, case), recording.sent(case))


def test_the_records_name_the_versions_that_run():
    pinned = json.loads(recording.RECORDER.with_name("package.json").read_text())["dependencies"]
    run = {host.source for host in HOSTS.values() if host.evidence == "run"}
    assert run == {f"{package} {version}" for package, version in pinned.items()}


def test_the_recorder_refuses_a_network_that_it_didnt_start():
    bring_up = "import recorder; recorder._start_loopback(); recorder._start_loopback()"
    command = [*recording.ISOLATED, sys.executable, "-c", bring_up]
    run = subprocess.run(command, cwd=recording.RECORDER.parent, capture_output=True, text=True)
    assert (run.returncode, run.stderr.partition(".")[0]) == (1, "The interface lo is up")
