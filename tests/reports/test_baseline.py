import tomllib
from pathlib import Path

import pytest

from promptsize.base.dependencies import FileChange
from promptsize.checks.checking import judge
from promptsize.project import scope
from promptsize.project.baseline import BASELINE
from promptsize.project.project import Project
from tests.workspace import words

BUDGET = "[budget]\nmax_input_tokens = 100\n"
A, B = "prompts/a.md", "prompts/b.md"


def rules(workspace, *arguments):
    return [each.split()[-1] for each in workspace.findings(*arguments)]


def sizes(workspace, name=BASELINE):
    ceilings = tomllib.loads(workspace.read(name))["ceilings"]
    return [(each["path"], each["rule"], each["size"]) for each in ceilings]


@pytest.fixture
def adopted(workspace):
    workspace.write({"promptsize.toml": BUDGET, A: words(150), B: words(50)}).commit()
    assert workspace.run("baseline").status == 0
    return workspace.commit()


def test_the_file_has_a_version_and_one_sorted_line_for_each_ceiling(workspace):
    budget = BUDGET + "max_bytes = 700\n"
    workspace.write({"promptsize.toml": budget, B: words(101), A: words(150)}).run("baseline")
    assert workspace.read(BASELINE).splitlines()[1:] == [
        "version = 1",
        "ceilings = [",
        '  { path = "prompts/a.md", rule = "over-budget", unit = "byte", size = 749 },',
        '  { path = "prompts/a.md", rule = "over-budget", unit = "token", size = 150, '
        'tokenizer = "o200k_base" },',
        '  { path = "prompts/b.md", rule = "over-budget", unit = "token", size = 101, '
        'tokenizer = "o200k_base" },',
        "]",
    ]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, []),
        ({A: words(149)}, []),
        ({A: words(151)}, ["grew"]),
        ({B: words(80)}, []),
        ({B: words(101)}, ["over-budget"]),
        ({"promptsize.toml": BUDGET + "max_bytes = 700"}, ["over-budget"]),
        ({"promptsize.toml": BUDGET + 'tokenizer = "cl100k_base"'}, ["over-budget"]),
        ({A: words(151), "promptsize.toml": BUDGET + '[rules]\ngrew = "off"'}, ["over-budget"]),
    ],
)
def test_a_recorded_overshoot_passes_until_it_grows(adopted, edits, expected):
    assert rules(adopted.write(edits)) == expected
    assert adopted.run("check").status == len(expected)


def test_check_says_what_is_excused_and_what_grew(adopted):
    assert "The baseline lets 1 overshoot pass." in adopted.run("check").out
    assert rules(adopted, "--no-baseline") == ["over-budget"]
    adopted.write({A: words(160)})
    assert "160 tokens, 10 over its baseline ceiling of 150." in adopted.run("check").out


@pytest.mark.parametrize(
    ("budget", "name", "text"),
    [
        ("", "AGENTS.md", f"# Notes\n{words(7000)}\n# Safety\nBe careful"),
        ("", "CLAUDE.md", "line\n" * 300),
        ("[budget]\nsections = { Examples = 10 }", A, f"# Examples\n{words(20)}"),
        (BUDGET, A, f"# Identity\n{words(200)}"),
        ('[[bundle]]\nfiles = ["prompts/*"]\nmax_input_tokens = 10', A, words(20)),
    ],
    ids=["host cut", "host advice", "section", "never-trim", "bundle"],
)
def test_every_kind_of_overshoot_can_be_recorded(workspace, budget, name, text):
    workspace.write({"promptsize.toml": budget, name: text}).commit()
    assert workspace.run("check", "--strict").status == 1
    workspace.run("baseline")
    assert workspace.run("check", "--strict").status == 0
    assert rules(workspace.write({name: text + "\nmore"})) == ["grew"]


def test_a_link_is_held_to_its_own_hosts_ceiling(workspace):
    workspace.write({"AGENTS.md": "line\n" * 300, "CLAUDE.md": Path("AGENTS.md")}).commit()
    workspace.run("baseline")
    assert sizes(workspace) == [("CLAUDE.md", "host-limit", 300)]
    assert rules(workspace) == []


@pytest.mark.parametrize(
    ("edits", "flags", "expected"),
    [
        ({A: words(120)}, [], {A: 120}),
        ({A: words(100)}, [], {}),
        ({A: words(160)}, [], {A: 150}),
        ({B: words(110)}, [], {A: 150}),
        ({"promptsize.toml": BUDGET + 'tokenizer = "cl100k_base"', A: words(120)}, [], {A: 150}),
        ({A: words(160), B: words(110)}, ["--raise"], {A: 160, B: 110}),
    ],
)
def test_running_it_again_only_lowers_ceilings(adopted, edits, flags, expected):
    adopted.write(edits).run("baseline", *flags)
    assert {path: size for path, _, size in sizes(adopted)} == expected


def test_it_names_what_it_would_not_accept(adopted):
    out = adopted.write({A: words(160)}).run("baseline").out
    assert "Not accepted: prompts/a.md over-budget, 160 tokens." in out and "--raise" in out


@pytest.mark.parametrize(
    ("edits", "flags", "expected"),
    [
        ({}, [], []),
        ({B: words(51)}, [], ["grew"]),
        ({A: words(151)}, [], ["grew"]),
        ({"promptsize.toml": BUDGET.replace("100", "40")}, [], ["over-budget"]),
        ({"promptsize.toml": '[budget]\ntokenizer = "cl100k_base"'}, [], ["grew", "grew"]),
        ({"promptsize.toml": ""}, ["--model", "gpt-4"], []),
    ],
)
def test_all_fails_any_growth_and_excuses_nothing_more(adopted, edits, flags, expected):
    adopted.run("baseline", "--all")
    assert rules(adopted.write(edits), *flags) == expected


@pytest.mark.parametrize(("size", "ceiling"), [(150, 150), (140, 140), (160, 150)])
def test_a_ceiling_follows_a_committed_rename(workspace, size, ceiling):
    workspace.write({"promptsize.toml": BUDGET, A: "word\n" * 75}).commit().run("baseline")
    workspace.commit().git("mv", A, B)
    workspace.write({B: "word\n" * (size // 2)}).commit().commit()
    assert "1 moved" in workspace.run("baseline").out
    assert sizes(workspace) == [(B, "over-budget", ceiling)]


def test_a_rename_does_not_silently_escape_all(adopted):
    adopted.run("baseline", "--all")
    assert rules(adopted.write({"prompts/new.md": "a"})) == []
    adopted.run("baseline")
    (adopted.folder / B).rename("prompts/c.md")
    [found] = adopted.json("check")["findings"]
    assert (found["path"], found["rule"], found["severity"]) == ("prompts/c.md", "grew", "warning")
    assert "1 moved" in adopted.run("baseline").out
    assert rules(adopted) == []


def test_a_name_that_toml_cannot_hold_is_refused(adopted):
    result = adopted.write({"prompts/\udcff.md": "a"}).run("baseline", "--all")
    assert result.status == 2 and "isn't UTF-8" in result.err


def test_all_is_remembered(adopted):
    adopted.run("baseline", "--all")
    (adopted.folder / A).unlink()
    adopted.write({B: words(40), "prompts/c.md": words(5)}).run("baseline")
    assert sizes(adopted) == [(B, "grew", 40), ("prompts/c.md", "grew", 5)]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "version = 2", "version = 1"),
        ("size = 150", 'size = "150"', "size must be a whole number"),
        ("size =", "sise =", 'Did you mean "size"?'),
        ("ceilings", "<<<<<<< HEAD\nceilings", "Invalid TOML"),
    ],
)
def test_a_broken_baseline_is_an_error_and_excuses_nothing(adopted, old, new, complaint):
    sound = adopted.read(BASELINE)
    adopted.write({BASELINE: sound.replace(old, new)})
    assert sorted(rules(adopted)) == ["invalid-config", "over-budget"]
    assert complaint in adopted.run("check").out
    assert adopted.run("baseline").status == 1
    assert adopted.run("baseline", "--raise").status == 0
    assert adopted.read(BASELINE) == sound


@pytest.mark.parametrize("edits", [{A: b"\xff"}, {"promptsize.toml": "[budget"}])
def test_ceilings_are_not_lost_while_something_is_unreadable(adopted, edits):
    assert adopted.write(edits).run("baseline", "--raise").status == 1
    assert sizes(adopted) == [(A, "over-budget", 150)]


@pytest.mark.parametrize("name", ["prompts/é 猫.md", 'prompts/"x"\\\x1b.md'])
def test_it_survives_windows_and_odd_names(workspace, name):
    workspace.write({"promptsize.toml": BUDGET, name: words(150)})
    workspace.run("baseline")
    workspace.write({BASELINE: "\ufeff" + workspace.read(BASELINE).replace("\n", "\r\n")})
    assert rules(workspace) == []


def test_the_nearest_baseline_governs(workspace, monkeypatch):
    files = {"promptsize.toml": BUDGET, A: words(150)}
    workspace.write(files | {f"app/{name}": text for name, text in files.items()}).commit()
    for folder in ("app/prompts", "prompts"):
        monkeypatch.chdir(workspace.folder / folder)
        workspace.run("baseline")
    assert sizes(workspace) == sizes(workspace, f"app/{BASELINE}") == [(A, "over-budget", 150)]
    assert rules(workspace, workspace.folder) == []


def test_the_hook_judges_the_prompts_under_a_changed_or_deleted_baseline(adopted):
    assert rules(adopted, "--changed", A) == []
    adopted.write({BASELINE: adopted.read(BASELINE).replace("150", "140")})
    assert rules(adopted, "--changed", BASELINE) == ["grew"]
    adopted.git("rm", "--force", BASELINE)
    assert rules(adopted, "--changed") == ["over-budget"]


def test_it_is_never_a_prompt(adopted):
    adopted.write({"promptsize.toml": '[[prompt]]\nfiles = ["*"]'})
    for named in ([], [BASELINE]):
        assert [each["path"] for each in adopted.json("count", *named)["prompts"]] == [A, B]


def test_a_long_lived_project_sees_the_baseline_change(adopted):
    project = Project.open()
    opened = scope.opened(project, adopted.folder / A)
    assert judge(project, opened).ok
    adopted.write({BASELINE: adopted.read(BASELINE).replace("150", "140")})
    project.forget([FileChange(adopted.folder / BASELINE, "content")])
    assert [each.rule for each in judge(project, opened).findings] == ["grew"]


def test_nothing_is_written_through_a_link_out_of_the_root(workspace):
    link = {"promptsize-baseline.toml": Path("../notes.txt"), "../notes.txt": "precious"}
    status, _, message = workspace.write(link).commit().run("baseline", "--raise")
    assert (status, "outside" in message, workspace.read("../notes.txt")) == (2, True, "precious")
