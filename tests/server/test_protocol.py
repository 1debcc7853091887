"""The server's life cycle, cancellation, and what it sends to an editor that can do little."""

import pytest

from tests.server.editor import EVERYTHING, LITERALS, PATIENCE_SECONDS, Editor, Refused
from tests.server.samples import SECTIONS, budget
from tests.workspace import words

NOT_INITIALIZED, INVALID_REQUEST, INVALID_PARAMS, CANCELLED = -32002, -32600, -32602, -32800
START = {"line": 0, "character": 0}
# Fitting this takes hundreds of recounts.
SLOW = "# A\n\n# Examples\n\n" + "".join(
    f"## E{n}\n\n**q{n}** {words(20)}\n\n" for n in range(3000)
)


def refusal(editor, method, **params):
    with pytest.raises(Refused) as caught:
        editor.request(method, **params)
    return caught.value.args[0]


def test_requests_are_refused_before_initialize_and_after_shutdown(workspace):
    editor = Editor(initialize=False)
    hover = {"textDocument": {"uri": editor.uri("AGENTS.md")}, "position": START}
    editor.open("AGENTS.md", "Dropped")
    assert refusal(editor, "textDocument/hover", **hover) == NOT_INITIALIZED
    editor.initialize()
    assert editor.request("textDocument/hover", **hover) is None
    assert refusal(editor, "initialize", capabilities={}) == INVALID_REQUEST
    editor.request("shutdown", params=None)
    assert refusal(editor, "textDocument/hover", **hover) == INVALID_REQUEST
    editor.notify("exit", params=None)
    with editor.process:
        assert editor.process.wait(PATIENCE_SECONDS) == 0
    assert "window/showMessage" not in dict(editor.received)


@pytest.mark.parametrize("method", ["textDocument/codeAction", "workspace/executeCommand"])
def test_a_hover_overtakes_slow_work_which_can_then_be_cancelled(editor, workspace, method):
    workspace.write({"promptsize.toml": budget(40_000)})
    editor.open("system.md", SLOW)
    editor.status("system.md")
    uri = editor.uri("system.md")
    params = {
        "textDocument/codeAction": {
            "textDocument": {"uri": uri},
            "range": EVERYTHING,
            "context": {"diagnostics": []},
        },
        "workspace/executeCommand": {"command": "promptsize.server.trimToFit", "arguments": [uri]},
    }
    slow = [editor.send(method, **params[method]) for _ in range(3)]
    hover = editor.send("textDocument/hover", textDocument={"uri": uri}, position=START)
    assert editor.answer()["id"] == hover
    for each in slow:
        editor.notify("$/cancelRequest", id=each)
    assert [editor.answer()["error"]["code"] for _ in slow] == [CANCELLED] * len(slow)
    editor.open("AGENTS.md", "# A\n")
    assert editor.ask("codeAction", "AGENTS.md", range=EVERYTHING, context={"diagnostics": []})
    assert "workspace/applyEdit" not in dict(editor.received)


def test_an_unsaved_edit_that_protects_a_file_ends_its_fix_all(editor, workspace):
    workspace.write({"CLAUDE.md": "# Steps\n@prompts/a.md", "prompts/a.md": "a. \nb"}).commit()
    editor.open("CLAUDE.md")
    editor.open("prompts/a.md")
    context = {"diagnostics": [], "only": ["source.fixAll"]}
    for old, new, offered in (("Steps", "Steps", 1), ("Steps", "Safety", 0), ("Safety", "Tone", 1)):
        editor.retype("CLAUDE.md", old, new)
        actions = editor.ask("codeAction", "prompts/a.md", range=EVERYTHING, context=context)
        assert len(actions) == offered


@pytest.mark.parametrize(
    ("capabilities", "keys"),
    [
        ({}, []),
        ({"workspace": {"applyEdit": True}}, ["arguments", "command", "title"]),
        ({"textDocument": {"codeAction": LITERALS}}, ["diagnostics", "edit", "kind", "title"]),
    ],
)
def test_an_editor_is_sent_only_what_it_can_take(workspace, capabilities, keys):
    workspace.write({"promptsize.toml": budget(50)})
    editor = Editor(capabilities=capabilities)
    editor.open("system.md", SECTIONS)
    editor.settle()
    published = dict(editor.received)["textDocument/publishDiagnostics"]
    assert published.keys() == {"uri", "diagnostics"}
    assert ["tags" in each for each in published["diagnostics"]] == [False]
    assert editor.ask("hover", "system.md", position=START)["contents"]["kind"] == "plaintext"
    actions = editor.ask("codeAction", "system.md", range=EVERYTHING, context={"diagnostics": []})
    assert sorted(actions[0] if actions else ()) == keys
    assert (editor.capabilities["codeActionProvider"] is True) == ("edit" not in keys)
    if "command" not in keys:
        with pytest.raises(Refused, match="takes no edits"):
            editor.command("trimToFit", "system.md")
    assert editor.quit() == 0


def test_a_malformed_request_is_answered(workspace):
    editor = Editor()
    document = {"uri": editor.uri("AGENTS.md")}
    assert refusal(editor, "textDocument/hover", textDocument=document) == INVALID_PARAMS
    assert editor.quit() == 0
