import json
import os
from pathlib import Path

import pytest

from tests.workspace import words

PROMPT = f"# Role\n{words(5)}\n# Steps\n{words(20)} \n# Tone\n{words(2)}\n# Story\n{words(40)}\n"
EXAMPLES = f"# Steps\n{words(5)}\n# Example\n{words(20)}\n"


def test_a_refusal_writes_nothing_and_says_what_would_do(workspace):
    workspace.write({"p.md": PROMPT})
    [refusal] = workspace.json("fix", "--lossy", "p.md", "--max-input-tokens", 65)["refusals"]
    options = [(each["title"], each["tokens"], each["enough"]) for each in refusal["drop"]]
    assert options == [("Steps", 24, True), ("Story", 44, True), ("Tone", 6, False)]
    assert workspace.read("p.md") == PROMPT


@pytest.mark.parametrize(("title", "reason"), [("Role", "never-trim"), ("Stroy", '"Story"?')])
def test_a_drop_that_cannot_be_made_is_explained(workspace, title, reason):
    workspace.write({"p.md": PROMPT})
    status, out, _ = workspace.run("fix", "p.md", "--max-input-tokens", 80, "--drop", title)
    assert (status, reason in out, workspace.read("p.md")) == (1, True, PROMPT)


def test_diff_writes_nothing(workspace):
    status, out, _ = workspace.write({"p.md": "a \nb\n"}).run("fix", "--diff", "p.md")
    assert (status, workspace.read("p.md")) == (0, "a \nb\n")
    assert "--- a/p.md\n+++ b/p.md\n@@ -1,2 +1,2 @@\n-a \n+a\n b\n" in out


def test_mode_and_symlink_are_kept(workspace):
    workspace.write({"real.md": "a \n", "link.md": Path("real.md")})
    Path("real.md").chmod(0o750)
    assert workspace.run("fix", "link.md", "real.md").status == 0
    assert (workspace.read("real.md"), os.readlink("link.md")) == ("a\n", "real.md")
    assert Path("real.md").stat().st_mode & 0o777 == 0o750
    assert sorted(os.listdir()) == ["link.md", "real.md"]


def test_an_interrupted_write_leaves_the_file_whole(workspace, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        workspace.write({"p.md": "a \n"}).run("fix", "p.md")
    assert (workspace.read("p.md"), os.listdir()) == ("a \n", ["p.md"])


@pytest.mark.parametrize(
    ("budget", "marker"),
    [
        ("nevertrim = ['Example']", ""),
        ("never_trim = ['Examples']", ""),
        ("", "<!-- never trim -->"),
    ],
)
def test_nothing_is_trimmed_while_protection_is_in_doubt(workspace, budget, marker):
    workspace.write({"promptsize.toml": f"[budget]\nmax_input_tokens = 20\n{budget}"})
    workspace.write({"AGENTS.md": EXAMPLES + marker})
    assert workspace.run("fix", "--lossy").status == 1
    assert workspace.read("AGENTS.md") == EXAMPLES + marker


@pytest.mark.parametrize(
    ("importer", "names", "status"),
    [("@part.md", [], 0), ("@part.md", ["Example"], 1), ("# Safety\n@part.md", [], 1)],
)
def test_text_that_an_importer_protects_stays(workspace, importer, names, status):
    budget = f"[[prompt]]\nfiles = ['CLAUDE.md']\nnever_trim = {names}"
    workspace.write({"promptsize.toml": budget, "CLAUDE.md": importer, "part.md": EXAMPLES})
    assert workspace.run("fix", "--lossy", "part.md", "--max-input-tokens", 20).status == status
    assert (workspace.read("part.md") == EXAMPLES) == bool(status)


@pytest.mark.parametrize(
    "budget",
    [
        "[[bundle]]\nfiles = ['*.md']\nmax_input_tokens = 60",
        "[[prompt]]\nfiles = ['a.md']\nmax_lines = 3",
        "[[prompt]]\nfiles = ['a.md']\nsections = { Example = 5 }",
    ],
)
def test_every_kind_of_limit_is_fitted(workspace, budget):
    workspace.write({"promptsize.toml": budget, "a.md": EXAMPLES, "b.md": words(40)})
    assert workspace.run("fix", "--lossy").status == 0
    assert workspace.read("a.md") == f"# Steps\n{words(5)}\n"


@pytest.mark.parametrize(("limit", "trimmed"), [(66, 0), (42, 1), (18, 2), (17, 0)])
def test_a_bundles_cut_is_spread_no_wider_than_it_must_be(workspace, limit, trimmed):
    budget = f"[[bundle]]\nfiles = ['*.md']\nmax_input_tokens = {limit}"
    workspace.write({"promptsize.toml": budget, "a.md": EXAMPLES, "b.md": EXAMPLES})
    assert workspace.run("fix", "--lossy").status == (limit < 18)
    assert sum(workspace.read(name) != EXAMPLES for name in ("a.md", "b.md")) == trimmed


@pytest.mark.parametrize("dropped", ["ab", "bc", "ac"])
def test_any_lore_entries_can_go_together(workspace, dropped):
    entries = [
        {"comment": name, "keys": [name], "content": words(9), "enabled": True} for name in "abc"
    ]
    flags = [word for name in dropped for word in ("--drop", name)]
    workspace.write({"book.json": {"entries": entries}})
    assert workspace.run("fix", "book.json", "--max-input-tokens", 9, *flags).status == 0
    left = [entry for entry in entries if entry["comment"] not in dropped]
    assert json.loads(workspace.read("book.json")) == {"entries": left}


def test_a_request_is_fitted_by_its_pipeline(workspace):
    turns = [
        ("system", "**Be** brief. \n"),
        ("user", words(500)),
        ("assistant", "ok"),
        ("user", "?"),
    ]
    messages = [{"role": role, "content": content} for role, content in turns]
    workspace.write({"r.json": {"model": "gpt-4o", "messages": messages}})
    assert workspace.run("fix", "--lossy", "r.json", "--max-input-tokens", 200).status == 0
    assert workspace.findings("r.json", "--max-input-tokens", 200) == []
    assert "**Be** brief. \\n" in workspace.read("r.json")


@pytest.mark.parametrize(("protecting", "named"), [("a.md", "b.md"), ("b.md", "a.md")])
def test_text_that_is_protected_under_another_name_stays(workspace, protecting, named):
    budget = f"[[prompt]]\nfiles = ['{protecting}']\nnever_trim = ['Example']"
    workspace.write({"promptsize.toml": budget, "a.md": EXAMPLES, "b.md": Path("a.md")})
    assert workspace.run("fix", "--lossy", named, "--max-input-tokens", 20).status == 1
    assert workspace.read("a.md") == EXAMPLES


@pytest.mark.parametrize(("heading", "kept"), [("Safety", True), ("Steps", False)])
def test_what_a_protected_section_of_a_template_includes_stays(workspace, heading, kept):
    parts = {"prompts/outer.j2": "a \n{% include 'inner.j2' %}", "prompts/inner.j2": "b \nc"}
    workspace.write({"prompts/main.j2": f"# {heading}\n{{% include 'outer.j2' %}}\n", **parts})
    assert workspace.commit().run("fix").status == 0
    assert [workspace.read(name) == text for name, text in parts.items()] == [kept, kept]
