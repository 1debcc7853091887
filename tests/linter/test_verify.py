import io
from pathlib import Path

import pytest

from tests.workspace import words

TESTING = "Run `make test` before you push. See [the guide](docs/guide.md) and [style](#style).\n"
AGENTS = f"# App\n\n## Testing\n\n{TESTING}\n## Style\n\nPlease use tabs.\n"
POINTER = "Read [docs/testing.md](docs/testing.md) before you write tests. It covers 2 topics.\n"
MOVED = "# Testing\n\n" + TESTING.replace("docs/", "").replace("#style", "../AGENTS.md#style")
SAFETY = "## Safety\n\nPlease do not lie.\n"


def card(**fields):
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": {"name": "Ann", **fields}}


def losses(workspace, *arguments):
    found = workspace.json("verify", *arguments)["losses"]
    return ["{path}:{line} {kind} {text}".format(**each) for each in found]


@pytest.mark.parametrize(
    ("committed", "edited", "expected"),
    [
        pytest.param({"AGENTS.md": AGENTS}, {}, [], id="unchanged"),
        pytest.param(
            {"AGENTS.md": AGENTS},
            {"AGENTS.md": AGENTS.replace(TESTING, POINTER), "docs/testing.md": MOVED},
            [],
            id="moved to a linked file",
        ),
        pytest.param(
            {"AGENTS.md": AGENTS},
            {
                "AGENTS.md": AGENTS.replace(TESTING, POINTER),
                "docs/testing.md": MOVED.replace("`make test`", "tests"),
            },
            ["AGENTS.md:5 code `make test`"],
            id="changed as it moved",
        ),
        pytest.param(
            {"AGENTS.md": "Be kind.\n\nSign commits.\n"},
            {"AGENTS.md": "Be kind.\n", "docs/more.md": "Sign commits.\n"},
            ["AGENTS.md:3 instruction Sign commits."],
            id="moved with no link",
        ),
        pytest.param(
            {"AGENTS.md": "Be kind.\n\nSign commits.\n", "../more.md": "Sign commits.\n"},
            {"AGENTS.md": "Be kind.\n\nlink.md\n", "link.md": Path("../more.md")},
            [
                "AGENTS.md:3 instruction Sign commits.",
                "AGENTS.md:3 added link.md",
            ],
            id="moved out of the root",
        ),
        pytest.param(
            {"CLAUDE.md": f"Be kind.\n\n{SAFETY}"},
            {"CLAUDE.md": "Be kind.\n\n@docs/safety.md\n", "docs/safety.md": SAFETY},
            [],
            id="protected text moved to an import",
        ),
        pytest.param(
            {"AGENTS.md": SAFETY},
            {"AGENTS.md": "## Safety\n\nSee [this](safety.md).\n", "safety.md": SAFETY},
            ["AGENTS.md:3 never-trim Please do not lie."],
            id="protected text that no longer loads",
        ),
        pytest.param(
            {"CLAUDE.md": "@rules.md\n", "rules.md": "Be kind.\nKeep 20 backups.\n"},
            {"rules.md": "Be kind.\nKeep backups.\n"},
            ["rules.md:2 number 20"],
            id="an import changed",
        ),
        pytest.param(
            {"CLAUDE.md": "Be kind.\n\n@rules.md\n", "rules.md": "Sign commits.\n"},
            {"CLAUDE.md": "Be kind.\n", "rules.md": None},
            ["CLAUDE.md:3 placeholder @rules.md", "rules.md:1 instruction Sign commits."],
            id="an import was deleted",
        ),
        pytest.param(
            {"rules.md": "Please be kind.\n", "CLAUDE.md": "## Safety\n\n@rules.md\n"},
            {"rules.md": "Be kind.\n"},
            ["rules.md:1 never-trim Please be kind."],
            id="protected by its importer",
        ),
        pytest.param(
            {"AGENTS.md": AGENTS},
            {
                "AGENTS.md": AGENTS.replace("Please use", "Use"),
                "promptsize.toml": '[budget]\nnever_trim = ["Style"]\n',
            },
            ["AGENTS.md:9 never-trim Please use tabs."],
            id="protected by the budget file",
        ),
        pytest.param(
            {"ann.json": card(description="She is very tall.", first_mes='"Hi,"\nI have 3 cats.')},
            {"ann.json": card(first_mes='"Hi," I have cats.', description="She is tall.")},
            ["ann.json:6 never-trim She is very tall.", "ann.json:7 number 3"],
            id="a card",
        ),
        pytest.param(
            {"bot.py": 'SYSTEM_PROMPT = "You are a bot. Please keep 20 logs."\nretries = 3\n'},
            {"bot.py": "retries = 4\nSYSTEM_PROMPT = 'You are a bot. Keep logs.'\n"},
            ["bot.py:1 number 20"],
            id="a string in code",
        ),
        pytest.param(
            {"a.jinja": "{% include 'b.jinja' %}", "b.jinja": "Greet {{ name }} warmly."},
            {"b.jinja": "Greet warmly."},
            ["b.jinja:1 placeholder {{ name }}"],
            id="a template's include",
        ),
    ],
)
def test_an_edit_is_compared_with_head(workspace, committed, edited, expected):
    workspace.write(committed).commit().write(edited)
    assert losses(workspace, next(iter(committed))) == expected


def test_what_fix_moves_is_kept(workspace):
    notes = "".join(
        f"- Step {n} is in [its script](bin/{n}.sh), see [style](#style).\n" for n in range(30)
    )
    workspace.write({"AGENTS.md": f"{AGENTS}\n## Releasing\n\n{notes}"}).commit()
    assert workspace.run("fix", "--move", "--max-input-tokens=200", "AGENTS.md").status == 0
    assert "Step 29" not in workspace.read("AGENTS.md")
    assert losses(workspace, "AGENTS.md") == []


def test_json_has_the_tokens_of_both_versions(workspace):
    workspace.write({"old.md": words(9), "new.md": words(4)})
    result = workspace.json("verify", "old.md", "new.md")
    assert (result["before"], result["after"]) == (9, 4)


def test_the_report_names_the_file_that_each_line_is_in(workspace):
    workspace.write({"old.md": "Keep 20 logs.", "new.md": "Keep logs.\n\nSign \x1b[2J commits."})
    status, out, _ = workspace.run("verify", "old.md", "new.md")
    assert status == 1
    assert out.startswith(
        'old.md:1: lost the number "20"\nnew.md:3: added "Sign \\x1b[2J commits."'
    )
    assert workspace.run("verify", "old.md", "old.md").status == 0


def test_a_copy_is_read_as_if_it_stood_in_the_place_of_the_file(workspace, monkeypatch):
    workspace.write({"CLAUDE.md": "Be kind.\n\n@rules.md\n", "rules.md": "Sign commits.\n"})
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Please be kind.\n\n@rules.md")))
    assert losses(workspace, "-", "CLAUDE.md") == []


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["gone.md"], "No such file"),
        ({}, ["gone.md", "a.md"], "No such file"),
        ({}, ["."], "is a folder"),
        ({}, ["-", "-"], "Only one"),
        ({"new.md": "Hi."}, ["new.md"], "is not in HEAD. Name the old version too"),
        ({"a.md": b"\xff"}, ["a.md"], "not UTF-8"),
        ({"promptsize.toml": "[budget"}, ["a.md"], "what it protects is unknown"),
        ({"promptsize.toml": "[budget]\nnever_trim = 1"}, ["a.md"], "what it protects is unknown"),
    ],
)
def test_bad_input_is_an_error(workspace, files, arguments, message):
    status, out, err = (
        workspace.write({"a.md": "Hi."}).commit().write(files).run("verify", *arguments)
    )
    assert (status, out) == (2, "")
    assert message in err


def test_one_file_needs_a_repository(workspace):
    assert "not in a git repository" in workspace.write({"a.md": "Hi."}).run("verify", "a.md").err
