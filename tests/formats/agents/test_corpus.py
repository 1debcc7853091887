"""Real repositories, each as its own root."""

import shutil
import subprocess

import pytest

import promptsize
from tests import needs


@pytest.fixture(scope="module")
def reports(corpus, tmp_path_factory):
    copy = tmp_path_factory.mktemp("corpus").resolve() / "agent-files"
    shutil.copytree(corpus / "agent-files", copy, symlinks=True)
    for folder in copy.iterdir():
        subprocess.run([needs.program("git"), "init", "--quiet", folder], check=True)
    return {folder.name.partition("@")[0]: promptsize.check(folder) for folder in copy.iterdir()}


def test_every_prompt_is_counted_and_none_fails(reports):
    for name, report in reports.items():
        assert report.ok, name
        assert report.prompts and all(prompt.tokens for prompt in report.prompts), name


def test_the_cut_in_a_large_agents_file(reports):
    cut, protected, _ = reports["sebastienros__jint"].findings
    kept = cut.path.read_bytes()[:32_768].decode()
    assert (cut.line, cut.column) == (kept.count("\n") + 1, len(kept.rpartition("\n")[2]) + 1)
    assert '"Gotchas"' in cut.message and '"AOT compatibility"' in cut.message
    assert protected.rule == "never-trim-cut" and '"Constraints & security"' in protected.message


def test_a_chain_of_three_files_has_one_finding(reports):
    (finding,) = reports["bytedance__deer-flow"].findings
    assert finding.path.parent.name == "backend"
    assert "all of app/gateway/AGENTS.md" in finding.message


def test_absent_imports_are_the_only_missing_ones(reports):
    missing = {
        name: count
        for name, report in reports.items()
        if (count := sum(each.rule == "missing-import" for each in report.findings))
    }
    assert missing == {"SuperClaude-Org__SuperClaude_Framework": 9}
