"""Shorten with a model: the editor's own, or a command."""

import os
import re
import shlex
import sys
import time
from functools import partial

import pytest

from tests import needs
from tests.fixes.rewriting import model
from tests.fixes.rewriting.model import FILLER, faithful
from tests.server.editor import CAPABLE, Refused
from tests.server.samples import budget, card
from tests.server.test_cards import read
from tests.server.test_fixes import actions, carry_out, titled
from tests.server.test_prose_view import prose
from tests.tokenizers.reference import reference

NAME = "system.md"
REFUNDS = f"# Refunds\n\n{FILLER.capitalize()}refund each order within 30 days of the sale.\n\n"
SHIPPING = f"# Shipping\n\n{FILLER.capitalize()}ship each parcel within 2 days.\n"
WORDY = REFUNDS + SHIPPING
AS_VS_CODE = {"askModel": True, "previewCommand": "preview", "shortenCommand": "shorten"}
TO_FIT = "Shorten with a model to fit"


def tokens(text):
    return len(reference().encode_ordinary(text))


def command(manner, folder):
    change_folder = "cd /d" if needs.IS_WINDOWS else "cd"
    return f'{change_folder} "{folder}" && "{sys.executable}" "{model.__file__}" {manner}'


@pytest.fixture
def start(editor_with, workspace):
    def start(most=None, manner="faithful", **options):
        workspace.write({"promptsize.toml": budget(most or tokens(faithful(WORDY)))})
        editor = editor_with(**options or AS_VS_CODE)
        editor.model = manner and partial(model.answer, manner)
        editor.open(NAME, WORDY)
        return editor

    return start


def begin(editor, **params):
    """Starts a run, and returns its id once the model has a question."""
    command = {"command": "promptsize.server.shorten", "arguments": [editor.uri(NAME)]}
    request = editor.send("workspace/executeCommand", **command, **params)
    editor.until(lambda: editor.questions)
    return request


def notices(editor, method):
    return [params for name, params in editor.received if name == method]


def test_the_editors_model_shortens_a_prompt_until_it_fits(start):
    editor = start()
    fix = editor.command("shorten", NAME)
    saving = tokens(WORDY) - tokens(faithful(WORDY))
    assert fix["title"] == f"Shorten with a model (−{saving} tokens, fits)"
    assert "compares words and can't judge meaning" in fix["message"]
    assert not notices(editor, "workspace/applyEdit")
    carry_out(editor, {"documentChanges": fix["changes"]})
    assert editor.text(NAME) == faithful(WORDY)


def test_a_field_is_shortened_in_a_cards_prose_view(start, workspace):
    editor = start()
    workspace.write({"ann.json": card(first_mes=SHIPPING)})
    editor.open(uri := prose(editor, "ann.json"), text := read(editor, uri))
    fix = editor.command("shorten", uri, editor.position(uri, text.index("ship each")))
    carry_out(editor, {"documentChanges": fix["changes"]})
    assert editor.text(uri) == text.replace(SHIPPING, faithful(SHIPPING)) != text


def test_an_estimated_saving_has_no_minus_sign_before_its_mark(start, workspace):
    editor = start()
    workspace.write({"promptsize.toml": budget(1000) + 'tokenizer = "estimate-bytes"\n'})
    fix = editor.command("shorten", NAME, editor.position(NAME, WORDY.index("ship each")))
    assert re.search(r"\(~\d+ tokens fewer", fix["title"])


def test_only_the_section_at_the_cursor_is_sent(start):
    editor = start(1000)
    offered = titled(actions(editor, NAME, "Shipping"), 'Shorten "Shipping" with a model')
    assert offered["command"]["command"] == "shorten"
    fix = editor.command("shorten", *offered["command"]["arguments"])
    carry_out(editor, {"documentChanges": fix["changes"]})
    assert editor.text(NAME) == REFUNDS + faithful(SHIPPING)
    assert not any("refund" in question for question in editor.questions.values())


def test_listing_the_quick_fixes_calls_no_model(start):
    editor = start()
    titles = [each["title"].partition(" (")[0] for each in actions(editor, NAME, "ship each")]
    assert titles[:3] == [TO_FIT, 'Shorten "Shipping" with a model', 'Remove "Shipping"']
    assert not editor.questions


def test_a_result_that_still_is_over_says_how_far_it_got(start):
    after = tokens(faithful(WORDY))
    fix = start(after - 5).command("shorten", NAME)
    assert fix["message"].startswith(
        f"It would go from {tokens(WORDY)} to {after} tokens, still 5 over."
    )
    assert fix["changes"] and "fits" not in fix["title"]


def test_answers_that_lose_something_change_nothing(start):
    with pytest.raises(Refused, match=r"shortened 0 of 2 passages.*30"):
        start(manner="careless").command("shorten", NAME)


def test_a_prompt_that_fits_is_not_sent(start):
    editor = start(1000)
    with pytest.raises(Refused, match="Nothing here is over budget"):
        editor.command("shorten", NAME)
    assert not editor.questions


def test_the_editors_failure_is_passed_on(start):
    editor = start(1000, manner=None)
    arguments = [editor.uri(NAME), {"line": 0, "character": 0}]
    editor.send(
        "workspace/executeCommand", command="promptsize.server.shorten", arguments=arguments
    )
    editor.until(lambda: editor.questions)
    editor.reply(*editor.questions, error={"code": -32803, "message": "No credit left"})
    assert editor.answer()["error"]["message"] == "The model gave no answer: No credit left"


def test_all_else_works_meanwhile_and_an_edit_voids_the_result(start):
    editor = start(manner=None)
    begin(editor)
    editor.retype(NAME, "# Refunds", "# Returns")
    assert "Returns" in editor.hover(NAME, "refund each")
    assert editor.status(NAME)["prompts"][0]["state"] == "over"
    assert titled(actions(editor, NAME, "ship each"), "Raise")
    editor.model = partial(model.answer, "faithful")
    for request, question in [*editor.questions.items()]:
        editor.reply(request, result=editor.model(question))
    assert "system.md changed while the model was at work" in editor.answer()["error"]["message"]


@pytest.mark.parametrize("by", ["request", "progress"])
def test_cancelling_withdraws_the_questions(start, by):
    capabilities = CAPABLE | {"window": {"workDoneProgress": True}}
    editor = start(manner=None, capabilities=capabilities, **AS_VS_CODE)
    request = begin(editor)
    if by == "request":
        editor.notify("$/cancelRequest", id=request)
    else:
        editor.notify(
            "window/workDoneProgress/cancel", token=notices(editor, "$/progress")[0]["token"]
        )
    assert editor.answer()["error"]["code"] == -32800

    def withdrawn():
        return {each["id"] for each in notices(editor, "$/cancelRequest")}

    editor.until(lambda: withdrawn() == set(editor.questions))
    for request in editor.questions:
        editor.reply(request, result="Too late")
    editor.settle()
    steps = [each["value"]["kind"] for each in notices(editor, "$/progress")]
    assert steps == ["begin", "report", "end"]
    assert not notices(editor, "window/showMessage")


def test_any_editor_can_give_a_command(start, workspace):
    editor = start(rewriter=command("faithful", workspace.folder))
    editor.request(
        "workspace/executeCommand", **titled(actions(editor, NAME, "#"), TO_FIT)["command"]
    )
    [request] = notices(editor, "workspace/applyEdit")
    assert all(each["needsConfirmation"] for each in request["edit"]["changeAnnotations"].values())
    carry_out(editor, request["edit"])
    assert editor.text(NAME) == faithful(WORDY)
    assert "compares words" in notices(editor, "window/showMessage")[0]["message"]
    assert not editor.questions


@needs.posix
def test_cancelling_ends_the_command(start, tmp_path):
    record = tmp_path / "pid"
    editor = start(1000, rewriter=f"echo $$ >{shlex.quote(str(record))}; exec sleep 60")
    arguments = [editor.uri(NAME), {"line": 0, "character": 0}]
    request = editor.send(
        "workspace/executeCommand", command="promptsize.server.shorten", arguments=arguments
    )
    while not (record.exists() and record.read_text()):
        time.sleep(0.05)
    editor.notify("$/cancelRequest", id=request)
    assert editor.answer()["error"]["code"] == -32800
    with pytest.raises(ProcessLookupError):
        for _ in range(400):
            os.kill(int(record.read_text()), 0)
            time.sleep(0.05)


def test_an_editor_with_no_model_is_never_asked_and_takes_no_command_later(editor, workspace):
    workspace.write({"promptsize.toml": budget(10)})
    editor.open(NAME, WORDY)
    line = command("faithful", workspace.folder)
    editor.notify("workspace/didChangeConfiguration", settings={"promptsize": {"rewriter": line}})
    assert not any("model" in each["title"] for each in actions(editor, NAME, "ship each"))
    with pytest.raises(Refused, match="There is no model"):
        editor.command("shorten", NAME)
    with pytest.raises(Refused, match="takes a URI"):
        editor.command("shorten", NAME, {"rewriter": line})
    assert not editor.questions
