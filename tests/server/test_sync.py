import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import promptsize
from tests import needs
from tests.server.editor import EVERYTHING, PATIENCE_SECONDS, PROBE, Editor, Refused
from tests.server.samples import EXACT, SECTIONS, budget, card, in_a_bare_editor, in_every_encoding
from tests.workspace import BIN, words

CREATED, CHANGED, DELETED = 1, 2, 3
PIECES = st.lists(st.sampled_from([*"a é中😀\r\n\f\u2028", "\r\n"]), max_size=6).map("".join)


def on_disk(editor, name, kind):
    editor.notify(
        "workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri(name), "type": kind}]
    )


def tokens(editor, name):
    return [each["tokens"] for each in editor.statuses.get(editor.uri(name), {}).get("prompts", [])]


@in_every_encoding
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=PIECES, bom=st.booleans(), data=st.data())
def test_the_servers_text_follows_any_edits(editor, first, bom, data):
    name, fence = "AGENTS.md", "<!-- never-trim:start -->"
    editor.open(name, "\ufeff" * bom + first)
    for _ in range(5):
        text = editor.text(name)
        places = [
            at for at in range(bom, len(text) + 1) if text[at - 1 : at + 1] != "\r\n" or not at
        ]
        start, end = sorted(data.draw(st.sampled_from(places)) for _ in range(2))
        editor.replace(name, start, end, data.draw(PIECES))
    editor.replace(name, bom, bom, f"{fence}\n\n")
    text = editor.text(name)
    [breakdown] = editor.ask("promptsize/breakdown", name)
    plain = text[bom:].replace("\r\n", "\n").replace("\r", "\n")
    assert breakdown["tokens"] == promptsize.count(plain)
    assert breakdown["range"] == editor.range(name, bom, len(text))


def test_odd_changes_are_taken_as_editors_mean_them(editor):
    editor.open("AGENTS.md", "gone")
    far = {"line": 0, "character": 99}
    below = {"line": 9, "character": 0}
    changes = [
        {"text": "one\r\nthree"},
        {"range": {"start": far, "end": far}, "text": " two"},
        {"range": {"start": below, "end": below}, "text": " \ud83d"},
    ]
    document = {"uri": editor.uri("AGENTS.md"), "version": 2}
    editor.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
    counted = editor.ask("promptsize/count", "AGENTS.md", ranges=[EVERYTHING])
    assert counted["tokens"] == promptsize.count("one two\nthree \ufffd")


def test_a_burst_of_typing_never_shows_a_stale_count(editor):
    editor.open("AGENTS.md", "word")
    for count in range(2, 100):
        editor.replace("AGENTS.md", 4, 4, " word")
        if count % 10 == 0:
            assert f" {count} tokens" in editor.hover("AGENTS.md", "word")
    assert editor.status("AGENTS.md")["version"] == 99
    for method, params in editor.received:
        if method == "promptsize/status" and params["prompts"]:
            assert params["prompts"][0]["tokens"] == params["version"]


def test_an_unsaved_budget_holds_until_it_is_closed(editor, workspace):
    workspace.write({"promptsize.toml": budget(50), "AGENTS.md": words(100)})
    editor.open("AGENTS.md")
    editor.open("promptsize.toml")
    editor.until(lambda: editor.rules("AGENTS.md") == ["over-budget"])
    editor.retype("promptsize.toml", "50", "500")
    editor.until(lambda: editor.rules("AGENTS.md") == [])
    editor.until(lambda: "workspace/inlayHint/refresh" in dict(editor.received))
    editor.close("promptsize.toml")
    editor.until(lambda: editor.rules("AGENTS.md") == ["over-budget"])
    editor.close("AGENTS.md")
    editor.until(lambda: editor.rules("AGENTS.md") == [])


def test_closing_a_file_restores_the_findings_that_an_open_one_leads_to(editor, workspace):
    workspace.write({"promptsize.toml": "oops = 1", "AGENTS.md": "Hello"})
    editor.open("AGENTS.md")
    editor.until(lambda: editor.rules("promptsize.toml") == ["invalid-config"])
    editor.open("promptsize.toml", "")
    editor.until(lambda: editor.rules("promptsize.toml") == [])
    editor.close("promptsize.toml")
    editor.until(lambda: editor.rules("promptsize.toml") == ["invalid-config"])


def test_a_budget_file_is_followed_on_disk(editor, workspace):
    editor.open("AGENTS.md", words(100))
    editor.settle()
    for most, kind, rules in ((50, CREATED, ["over-budget"]), (105, CHANGED, ["near-budget"])):
        workspace.write({"promptsize.toml": budget(most)})
        on_disk(editor, "promptsize.toml", kind)
        editor.until(lambda rules=rules: editor.rules("AGENTS.md") == rules)
    (workspace.folder / "promptsize.toml").unlink()
    on_disk(editor, "promptsize.toml", DELETED)
    editor.until(lambda: editor.rules("AGENTS.md") == [])


def test_saving_reads_the_disk_again_for_editors_that_watch_nothing(editor, workspace):
    editor.open("AGENTS.md", words(100))
    editor.settle()
    workspace.write({"promptsize.toml": budget(50)})
    editor.notify("textDocument/didSave", textDocument={"uri": editor.uri("AGENTS.md")})
    editor.until(lambda: editor.rules("AGENTS.md") == ["over-budget"])


@in_a_bare_editor
def test_so_does_opening_a_file(editor, workspace):
    editor.open("AGENTS.md", words(100))
    editor.settle()
    workspace.write({"promptsize.toml": budget(50)})
    editor.open("notes.txt", "")
    editor.until(lambda: editor.rules("AGENTS.md") == ["over-budget"])


def test_a_change_that_the_editor_doesnt_report_shows_at_the_next_key(editor, workspace):
    editor.open("AGENTS.md", words(100))
    editor.settle()
    for most, rules in ((50, ["over-budget"]), (5000, [])):
        workspace.write({"promptsize.toml": budget(most)})
        editor.replace("AGENTS.md", 0, 0, "")
        editor.settle()
        assert editor.rules("AGENTS.md") == rules


def test_a_file_that_is_reopened_at_once_gets_its_diagnostics_again(editor, workspace):
    workspace.write({"promptsize.toml": budget(50)})
    for _ in range(2):
        editor.open("AGENTS.md", words(100))
        editor.settle()
        assert editor.rules("AGENTS.md") == ["over-budget"]
        editor.close("AGENTS.md")
        editor.diagnostics.clear()


def test_a_uri_may_name_this_machine(editor, workspace):
    workspace.write({"promptsize.toml": budget(50)})
    uri = editor.uri("AGENTS.md").replace("file://", "file://localhost")
    editor.open(uri, words(100))
    editor.settle()
    assert editor.rules(uri) == ["over-budget"]


def test_a_document_with_no_file_is_offered_no_budget_entry(editor, workspace):
    workspace.write({"promptsize.toml": budget(50)})
    editor.open("untitled:forced", SECTIONS)
    editor.command("treatAsPrompt", "untitled:forced")
    actions = editor.ask(
        "codeAction", "untitled:forced", range=EVERYTHING, context={"diagnostics": []}
    )
    assert {each["title"].split()[0] for each in actions} == {"Trim", "Remove"}


@in_a_bare_editor
def test_symbols_are_flat_for_an_editor_that_cant_nest_them(editor):
    editor.open("AGENTS.md", "# A\n## B\n")
    symbols = editor.ask("documentSymbol", "AGENTS.md")
    found = [(s["name"], s.get("containerName"), s["location"]["range"]["start"]) for s in symbols]
    assert found == [
        ("A", None, {"line": 0, "character": 0}),
        ("B", "A", {"line": 1, "character": 0}),
    ]


def test_a_change_to_a_closed_document_is_refused_in_plain_words(editor):
    document = {"uri": "file:///closed.md", "version": 2}
    editor.notify("textDocument/didChange", textDocument=document, contentChanges=[])
    editor.settle()
    assert (
        dict(editor.received)["window/showMessage"]["message"] == "file:///closed.md is not open."
    )
    editor.received.clear()


def test_a_baseline_is_followed(editor, workspace):
    workspace.write({"promptsize.toml": budget(10), "AGENTS.md": words(20)})
    editor.open("AGENTS.md")
    editor.until(lambda: editor.rules("AGENTS.md") == ["over-budget"])
    workspace.run("baseline")
    on_disk(editor, "promptsize-baseline.toml", CREATED)
    editor.until(lambda: editor.rules("AGENTS.md") == [])
    editor.replace("AGENTS.md", 4, 4, " word")
    editor.until(lambda: editor.rules("AGENTS.md") == ["grew"])


def test_an_import_is_followed_on_disk_and_unsaved(editor, workspace):
    workspace.write({"CLAUDE.md": "@more.md", "more.md": words(10), "promptsize.toml": EXACT})
    editor.open("CLAUDE.md")
    first = editor.status("CLAUDE.md")["prompts"][0]["tokens"]
    workspace.write({"more.md": words(20)})
    on_disk(editor, "more.md", CHANGED)
    editor.until(lambda: tokens(editor, "CLAUDE.md") == [first + 10])
    editor.open("more.md")
    editor.replace("more.md", 4, 4, " word")
    editor.until(lambda: tokens(editor, "CLAUDE.md") == [first + 11])


def test_a_bundle_follows_new_and_unsaved_members(editor, workspace):
    bundle = '[[bundle]]\nfiles = ["*.txt"]\nmax_input_tokens = 25\n'
    workspace.write({"promptsize.toml": bundle, "b.txt": words(20)}).commit()
    editor.open("b.txt")
    editor.settle()
    workspace.write({"a.txt": words(10)})
    on_disk(editor, "a.txt", CREATED)
    editor.until(lambda: editor.rules("b.txt") == ["over-budget"])
    editor.open("a.txt")
    editor.retype("a.txt", words(10), "word")
    editor.until(lambda: editor.rules("b.txt") == [])


def test_a_save_finds_a_new_member_that_the_editors_watcher_missed(editor, workspace):
    bundle = '[[bundle]]\nfiles = ["*.txt"]\nmax_input_tokens = 25\n'
    workspace.write({"promptsize.toml": bundle, "b.txt": words(20)}).commit()
    editor.open("b.txt")
    editor.settle()
    workspace.write({"a.txt": words(10)})
    editor.notify("textDocument/didSave", textDocument={"uri": editor.uri("b.txt")})
    editor.until(lambda: editor.rules("b.txt") == ["over-budget"])


@pytest.mark.parametrize("editor", ["utf-16", "utf-32"], indirect=True)
def test_a_save_finds_a_new_member_after_a_file_that_did_not_matter(editor, workspace):
    bundle = '[[bundle]]\nfiles = ["*.py"]\nmax_input_tokens = 25\n'
    code = f'SYSTEM_PROMPT = "{words(15)}"'
    workspace.write({"promptsize.toml": bundle, "b.py": code}).commit()
    editor.open("b.py")
    editor.open("notes.go", "")
    for new, saved in ({}, "b.py"), ({"notes.log": "a"}, "notes.go"), ({"a.py": code}, "b.py"):
        workspace.write(new)
        editor.notify("textDocument/didSave", textDocument={"uri": editor.uri(saved)})
        editor.settle()
    assert editor.rules("b.py") == ["over-budget"]


def test_counts_go_on_when_the_look_for_new_files_fails(editor, workspace):
    bundle = '[[bundle]]\nfiles = ["*.txt"]\nmax_input_tokens = 25\n'
    workspace.write({"promptsize.toml": bundle, "b.txt": words(20)}).commit()
    editor.open("b.txt")
    editor.settle()
    workspace.write({".git/index": "not an index"})
    editor.notify("textDocument/didSave", textDocument={"uri": editor.uri("b.txt")})
    editor.replace("b.txt", 4, 4, " word")
    assert editor.status("b.txt")["unreadable"].startswith("git ls-files failed")
    editor.received.clear()


def test_a_new_repository_is_out_of_reach_of_the_budget_file_around_it(editor, workspace):
    needs.program("git")
    workspace.write({"promptsize.toml": budget(10), "inner/AGENTS.md": words(20)})
    editor.open("inner/AGENTS.md")
    editor.until(lambda: editor.rules("inner/AGENTS.md") == ["over-budget"])
    subprocess.run(["git", "init", "--quiet", workspace.folder / "inner"], check=True)
    on_disk(editor, "inner/.git", CREATED)
    editor.settle()
    assert editor.rules("inner/AGENTS.md") == []


def test_a_file_that_keeps_changing_holds_no_diagnostics_back(editor, workspace):
    workspace.write({"promptsize.toml": budget(10)})
    editor.open("AGENTS.md", "word")
    editor.settle()
    editor.replace("AGENTS.md", 0, 4, words(20))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not editor.rules("AGENTS.md"):
        assert time.monotonic() < deadline
        on_disk(editor, "build.log", CHANGED)
        editor.ask("codeLens", PROBE)
    assert editor.rules("AGENTS.md") == ["over-budget"]


def test_each_folder_has_its_own_budget_and_a_lone_file_has_none(editor, workspace, tmp_path):
    workspace.write({"promptsize.toml": budget(10), "../other/promptsize.toml": budget(20)})
    editor.change_folders(added=[tmp_path / "other"])
    budgets = {"project/AGENTS.md": 10, "other/AGENTS.md": 20, "lone/AGENTS.md": None}
    for name, most in budgets.items():
        editor.open(uri := (tmp_path / name).as_uri(), "Hello")
        assert editor.status(uri)["prompts"][0]["budget"] == most
    editor.change_folders(removed=[tmp_path / "other"])


def test_a_card_is_recognised_anywhere(editor, workspace):
    workspace.write({"downloads/ann.json": card()})
    editor.open("downloads/ann.json")
    assert editor.status("downloads/ann.json")["prompts"][0]["permanentTokens"]


def test_a_failure_is_shown_once_and_the_server_goes_on(editor, workspace):
    needs.program("git")
    workspace.write({".git/HEAD": "not a ref", "promptsize.toml": '[[prompt]]\nfiles = ["x"]'})
    editor.open("AGENTS.md", "Hello")
    editor.settle()
    editor.retype("AGENTS.md", "Hello", "Hi")
    editor.settle()
    [shown] = [params for method, params in editor.received if method == "window/showMessage"]
    assert shown["message"].startswith("git ls-files failed")
    assert editor.status("AGENTS.md")["unreadable"] == shown["message"]
    with pytest.raises(Refused, match="not the address of a card"):
        editor.request("promptsize/readCard", uri="file:///x")
    assert "1 token" in editor.hover("AGENTS.md", "Hi")
    editor.received.clear()


def test_the_server_asks_for_watching_and_stops_when_told():
    editor = Editor()
    editor.settle()
    [watching] = dict(editor.received)["client/registerCapability"]["registrations"]
    assert watching["registerOptions"] == {"watchers": [{"globPattern": "**/*"}]}
    assert editor.quit() == 0


def test_an_exit_without_a_shutdown_is_a_failure():
    editor = Editor()
    editor.notify("exit", params=None)
    with editor.process:
        assert editor.process.wait(PATIENCE_SECONDS) == 1


def test_version():
    shown = subprocess.check_output([BIN / "promptsize-lsp", "--version"], text=True)
    assert shown == f"promptsize-lsp {promptsize.__version__}\n"


def test_unsaved_text_in_a_link_is_its_targets_too(editor, workspace):
    workspace.write({"a.md": "a", "SOUL.md": Path("a.md"), "CLAUDE.md": "@a.md"})
    editor.open("CLAUDE.md", "@a.md")
    before = editor.status("CLAUDE.md")["prompts"][0]["tokens"]
    editor.open("SOUL.md", words(100))
    editor.settle()
    assert editor.status("CLAUDE.md")["prompts"][0]["tokens"] > before + 90


@pytest.mark.parametrize("editor", ["utf-32"], indirect=True)
def test_an_editor_that_watches_nothing_is_offered_no_trim_of_what_a_new_file_protects(
    editor, workspace
):
    def tidying():
        start = {"line": 0, "character": 0}
        context = {"diagnostics": [], "only": ["source.fixAll"]}
        where = {"start": start, "end": start}
        return editor.ask("codeAction", "prompts/a.md", range=where, context=context)

    workspace.write({"prompts/a.md": "a\n\n\n\n \n \nb"}).commit()
    editor.open("prompts/a.md", workspace.read("prompts/a.md"))
    assert tidying()
    workspace.write({"CLAUDE.md": "# Safety\n@prompts/a.md"})
    assert not tidying()


def test_a_folder_that_is_opened_through_a_link_has_its_repositorys_budget(editor, workspace):
    files = {"promptsize.toml": "[budget]\nmax_chars = 2", "app/SOUL.md": "word"}
    workspace.write(files | {"../link": workspace.folder / "app"}).commit()
    editor.folder = workspace.folder.with_name("link")
    editor.open("SOUL.md", "word")
    editor.status("SOUL.md")
    assert editor.rules("SOUL.md") == ["over-budget"]


def test_launching_loads_no_fixes_and_no_cards():
    script = "import sys, promptsize_server.routes as r; r.create_server(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    waiting = ("promptsize.fixes", "promptsize.formats.sillytavern")
    assert "promptsize_server.publisher" in loaded
    assert [name for name in loaded if name.startswith(waiting)] == []
