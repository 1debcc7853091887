import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import promptsize
from promptsize.formats.agents.import_syntax import between_backticks
from tests.workspace import words


def loaded(workspace, name):
    """The imported files in the order in which they load, and the findings."""
    report = promptsize.check(name)
    _, *texts = report.prompts[0].texts()
    paths = [text.passage.location.source.path.relative_to(workspace.folder) for text in texts]
    return [path.as_posix() for path in paths], [finding.rule for finding in report.findings]


MISSING, SKIPPED = "missing-import", "not-loaded"


# The line, then what Claude Code and Gemini CLI make of it: the file that loads, and the findings.
@pytest.mark.parametrize(
    ("line", "claude", "gemini"),
    [
        ("@a.md", ["a.md"], ["a.md"]),
        ("- See @./docs/b.md for more", ["docs/b.md"], ["docs/b.md"]),
        ("See @README for more", ["README"], ["README"]),
        ("See @a.md, then stop", [SKIPPED], [SKIPPED]),
        ("See @a.md: it says more", [SKIPPED], [SKIPPED]),
        ("See @a.md.", ["a.md", SKIPPED], [SKIPPED]),
        ("See @a.md, or @a.md", ["a.md"], ["a.md", SKIPPED]),
        ("See @gone.md, then stop", [MISSING], [MISSING]),
        ("@1.md", ["1.md"], [SKIPPED]),
        ("@./1.md", ["1.md"], ["1.md"]),
        ("**@a.md**", ["a.md"], []),
        ("@a.md#usage", ["a.md"], [SKIPPED]),
        ("@my\\ notes.md", ["my notes.md"], [SKIPPED]),
        ("<!-- @a.md -->", [], ["a.md"]),
        ("`@a.md` and `` @a.md ``", [], []),
        ("```\n@a.md\n```", [], []),
        ("~~~\n@a.md\n~~~", [], ["a.md"]),
        ("One `\n\n@a.md\n\nand another `", ["a.md"], []),
        ("```\n@a.md", [], ["a.md"]),
        ("Write to me@a.md or my_@a.md", [], []),
        ("Meet @10am, @_then or @ noon", [], []),
        ("Ask @someone or @jane.doe at @example.com", [], [SKIPPED] * 3),
        ("Use @dataclass, @pytest.fixture and @app.route('/a.json')", [], [SKIPPED] * 3),
        ("Install @types/node, and import from @/lib/api.ts", [], [SKIPPED] * 2),
        ("Look in @docs/ or @./docs", [], [SKIPPED] * 2),
        ("Write @<name>.md or @docs/*.md", [], [SKIPPED]),
        ("@gone.md", [MISSING], [MISSING]),
        ("@./gone", [MISSING], [MISSING]),
        ("@../outside.md", [MISSING], [MISSING]),
        ("@~/.claude/mine.md", [MISSING], [MISSING]),
        ("@\0a.md", [MISSING], [MISSING]),
    ],
)
def test_what_is_an_import(workspace, line, claude, gemini):
    names = ["a.md", "1.md", "docs/b.md", "README", "my notes.md", "../outside.md"]
    workspace.write(dict.fromkeys(names, "Text") | {"CLAUDE.md": line, "GEMINI.md": line})
    for name, expected in (("CLAUDE.md", claude), ("GEMINI.md", gemini)):
        paths, findings = loaded(workspace, name)
        assert [*paths, *findings] == expected, name


@given(st.text("`a", max_size=14))
def test_gemini_takes_for_code_what_its_pattern_does(text):
    expected = [match.span() for match in re.finditer(r"(?s)(`+).*?\1", text)]
    assert list(between_backticks(text)) == expected


def test_a_second_hand_report_warns_and_says_so(workspace):
    workspace.write({"CLAUDE.md": "Follow @a.md: it says more.", "a.md": words(50)})
    (finding,) = workspace.json("check")["findings"]
    assert (finding["column"], finding["severity"]) == (8, "warning")
    assert "second-hand" in finding["message"]


def test_a_baseline_excuses_one_garbled_word_and_no_other(workspace):
    workspace.write({"GEMINI.md": "Ask @alice\n"}).commit()
    assert workspace.run("check").status == 1
    workspace.run("baseline")
    assert workspace.findings() == []
    workspace.write({"GEMINI.md": "Ask @alice\nor @bob\n"})
    assert workspace.findings() == ["GEMINI.md:2:4 not-loaded"]


def test_each_import_is_a_part_on_its_line(workspace):
    workspace.write(
        {"CLAUDE.md": "\n@docs/a.md", "docs/a.md": "@b.md", "docs/b.md": f"<!-- x -->\n{words(50)}"}
    )
    (prompt,) = workspace.json("count", "--tokenizer", "o200k_base")["prompts"]
    outer = prompt["parts"][-1]
    (inner,) = outer["parts"]
    assert (outer["name"], outer["kind"], outer["line"]) == ("@docs/a.md", "import", 2)
    assert (inner["path"], inner["tokens"]) == ("docs/a.md", 50)
    assert outer["tokens"] == 50 + promptsize.count("@b.md")
    assert prompt["tokens"] == outer["tokens"] + promptsize.count("\n@docs/a.md")
    assert prompt["exact"]


def test_gemini_wraps_an_import_in_two_comments(workspace):
    workspace.write({"GEMINI.md": "A @b.md\n", "b.md": "B"})
    outer, inner = (text.sent for text in promptsize.check().prompts[0].texts())
    assert outer == "A <!-- Imported from: b.md -->\n\n<!-- End of import from: b.md -->\n"
    assert inner == "B"


@pytest.mark.parametrize(("name", "hops"), [("CLAUDE.md", 4), ("GEMINI.md", 5)])
def test_imports_stop_at_the_hosts_depth(workspace, name, hops):
    workspace.write({name: "@./1.md"} | {f"{n}.md": f"@./{n + 1}.md" for n in range(1, 8)})
    assert loaded(workspace, name)[0] == [f"{n + 1}.md" for n in range(hops)]
    assert workspace.findings() == [f"{hops}.md:1:1 missing-import"]


@pytest.mark.parametrize(("name", "times"), [("CLAUDE.md", 1), ("GEMINI.md", 2)])
def test_only_gemini_repeats_a_repeated_import(workspace, name, times):
    workspace.write({name: "@a.md @b.md", "a.md": "@c.md", "b.md": "@c.md", "c.md": "C"})
    paths, findings = loaded(workspace, name)
    assert (paths.count("c.md"), findings) == (times, [])


@pytest.mark.parametrize("name", ["CLAUDE.md", "GEMINI.md"])
def test_a_cycle_is_followed_once_and_named(workspace, name):
    workspace.write({name: "@a.md", "a.md": "@b.md", "b.md": "\n@alias.md"})
    workspace.write({"alias.md": Path("a.md")})
    assert loaded(workspace, name)[0] == ["a.md", "b.md"]
    assert workspace.findings() == ["b.md:2:1 missing-import"]
    assert "a.md → b.md → a.md" in workspace.run("check").out


@pytest.mark.parametrize("target", ["../secret.md", "link.md", "up/secret.md", "{above}/secret.md"])
def test_nothing_outside_the_root_is_read(workspace, target):
    mention = "@" + target.format(above=workspace.folder.parent)
    workspace.write({"../secret.md": "Secret", "link.md": Path("../secret.md"), "up": Path("..")})
    workspace.write({"CLAUDE.md": mention})
    report = workspace.json("check", "--tokenizer", "o200k_base")
    (prompt,), (finding,) = report["prompts"], report["findings"]
    assert (prompt["tokens"], prompt["exact"]) == (promptsize.count(mention), False)
    assert (finding["rule"], finding["severity"]) == ("missing-import", "warning")
    assert "outside the project's root" in finding["message"]


def test_a_file_that_cant_be_decoded(workspace):
    workspace.write({"CLAUDE.md": "@a.md\n@logo.png", "a.md": b"\xff", "logo.png": b"\x89PNG"})
    assert workspace.findings() == ["CLAUDE.md:1:1 unreadable", "CLAUDE.md:2:1 missing-import"]


@pytest.mark.parametrize(("leaf", "limit"), [("x", "10,000"), ("x" * 100_000, "16 MiB")], ids="ab")
def test_imports_that_fan_out_are_refused(workspace, leaf, limit):
    files = {f"{n}.md": f"@./{n + 1}.md " * 50 for n in range(1, 5)}
    workspace.write(files | {"GEMINI.md": "@./1.md " * 50, "5.md": leaf})
    (finding,) = workspace.json("check")["findings"]
    assert finding["rule"] == "unreadable"
    assert limit in finding["message"]


def test_the_hook_judges_the_importer_of_a_changed_or_deleted_file(workspace):
    budget = "[budget]\nmax_input_tokens = 50"
    workspace.write({"CLAUDE.md": "@docs/a.md", "docs/a.md": "A", "promptsize.toml": budget})
    workspace.commit().write({"docs/a.md": words(200)})
    assert workspace.findings("--changed", "README.md") == []
    assert workspace.findings("--changed", "docs/a.md") == ["CLAUDE.md:1:1 over-budget"]
    workspace.git("rm", "--force", "docs/a.md")
    assert workspace.findings("--changed") == ["CLAUDE.md:1:1 missing-import"]
