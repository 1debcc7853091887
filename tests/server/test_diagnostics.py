import re

import pytest

from tests.server.samples import SECTIONS, budget, card, in_every_encoding, png
from tests.workspace import words

ODD_LINES = "é😀\f😀\u2028\x85中 <!-- nevr-trim --> 😀\n# 😀 Notes\n\v😀 " + words(40)
BUNDLE = '[[bundle]]\nname = "both"\nfiles = ["a.md", "b.*"]\nmax_input_tokens = 15\n'
PROJECTS = {
    "odd characters": {"AGENTS.md": ODD_LINES, "promptsize.toml": budget(40)},
    "CRLF and a BOM": {
        "AGENTS.md": "\ufeff" + ODD_LINES.replace("\n", "\r\n"),
        "promptsize.toml": budget(40),
    },
    "lone CR": {"AGENTS.md": ODD_LINES.replace("\n", "\r"), "promptsize.toml": budget(40)},
    "a card on one long line": {
        "cards/a b é.json": '{"name": "😀", "first_mes": "' + '\\"中😀\\n' * 400 + '"}',
        "promptsize.toml": budget(900),
    },
    "a broken card": {"cards/ann.json": '{"name": "😀", "first_mes": }'},
    "a warning": {"AGENTS.md": SECTIONS, "promptsize.toml": budget(105)},
    "mistakes in a budget file": {
        "promptsize.toml": '[budget]\r\nnever_trim = ["😀", 1]\r\nmax_input_token = 5\r\n'
        '[[prompt]]\r\nfiles = ["😀.md", "gone.md"]\r\n',
        "😀.md": "# 😀\n",
    },
    "a bundle": {"a.md": words(10), "b.md": words(10), "promptsize.toml": BUNDLE},
    "an import": {"CLAUDE.md": "😀 @gone.md @b.md", "b.md": "😀 <!-- never-trim:end -->"},
}


def as_check_gives_them(editor, name):
    for each in editor.diagnostics.get(editor.uri(name), []):
        place = []
        for offset in editor.offsets(name, each["range"]):
            lines = re.split("\r\n|\r|\n", editor.text(name)[:offset].removeprefix("\ufeff"))
            place += len(lines), len(lines[-1]) + 1
        yield {
            "rule": each["code"],
            "severity": {1: "error", 2: "warning"}[each["severity"]],
            "path": name,
            **dict(zip(("line", "column", "end_line", "end_column"), place, strict=True)),
            "message": each["message"],
        }


def assert_equal_to_check(editor, workspace, names):
    for name in names:
        editor.open(name)
    editor.settle()
    shown = [each for name in names for each in as_check_gives_them(editor, name)]
    # The editor repeats a bundle's finding in its other files.
    shown = [each for each in shown if not each["message"].startswith("This file is in a bundle")]
    expected = workspace.json("check")["findings"]
    assert expected
    assert sorted(shown, key=repr) == sorted(
        ({k: e[k] for k in shown[0]} for e in expected), key=repr
    )


@in_every_encoding
@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_diagnostics_equal_the_findings_of_check(editor, workspace, files):
    assert_equal_to_check(editor, workspace.write(files), files)


def test_diagnostics_equal_the_findings_of_check_on_real_files(editor, workspace, corpus):
    kinds = (
        "system-prompts/**/*.md",
        "cards/**/*.json",
        "lorebooks/**/*.json",
        "structured/**/*.*",
    )
    paths = [path for kind in kinds for path in sorted(corpus.glob(kind))[::4]]
    files = {f"all/{n}-{path.name}": path.read_bytes() for n, path in enumerate(paths)}
    files["promptsize.toml"] = '[[prompt]]\nfiles = ["all/*"]\nmax_input_tokens = 300\n'
    assert_equal_to_check(editor, workspace.write(files), files)


def test_text_is_faded_from_the_first_token_past_the_limit(editor, workspace):
    workspace.write({"promptsize.toml": budget(3)})
    editor.open("AGENTS.md", "one two three four five")
    editor.until(lambda: editor.rules("AGENTS.md"))
    [diagnostic] = editor.diagnostics[editor.uri("AGENTS.md")]
    assert editor.within("AGENTS.md", diagnostic["range"]) == " four five"
    assert diagnostic["tags"] == [1]


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "main.py",
        "package.json",
        "pyproject.toml",
        "untitled:1",
        "git:/AGENTS.md",
        "a.png",
    ],
)
def test_other_files_stay_silent(editor, workspace, name):
    workspace.write({"promptsize.toml": budget(1) + "oops = 1"})
    editor.open(name, "# Identity\n<!-- never-trim:end --> {")
    editor.settle()
    start = editor.position(name, 0)
    where = {"start": start, "end": start}
    for method in ("hover", "completion"):
        assert editor.ask(method, name, position=start) is None
    for method in ("codeLens", "documentSymbol", "semanticTokens/full"):
        assert editor.ask(method, name) is None
    assert editor.ask("inlayHint", name, range=where) is None
    assert editor.ask("codeAction", name, range=where, context={"diagnostics": []}) is None
    assert editor.status(name)["prompts"] == []
    assert "textDocument/publishDiagnostics" not in dict(editor.received)


def test_a_finding_in_a_closed_image_is_shown_on_the_image(editor, workspace):
    workspace.write({"a.md": words(10), "b.png": png(card()), "promptsize.toml": BUNDLE})
    editor.open("a.md")
    editor.until(lambda: "over-budget" in editor.rules("b.png"))
    origin = {"line": 0, "character": 0}
    assert editor.diagnostics[editor.uri("b.png")][0]["range"] == {"start": origin, "end": origin}
