import io
import json
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from promptsize.formats.sillytavern.stored.png import card_chunks
from promptsize_linter.main import run
from tests.fixes.deferring.cases import ABOUT, CARD, FREED, TALK, budget
from tests.fixes.test_invariants import reusing_workspace
from tests.formats.sillytavern.samples import archive, png, text_chunk, v2
from tests.workspace import words

MOVE = ("fix", "--move", "--max-permanent-tokens", 60)
BEFORE = {"description": f"{ABOUT}\n\n{TALK}"}
AFTER = {"description": ABOUT, "mes_example": f"<START>\n{TALK}"}


def with_copies(fields):
    return {"name": "Ann", **fields, **v2(**fields)}


def pygmalion(fields):
    names = {"description": "char_persona", "mes_example": "example_dialogue"}
    return {"char_name": "Ann", **{names[key]: value for key, value in fields.items()}}


@pytest.mark.parametrize(
    "layout",
    [lambda f: v2(**f), with_copies, pygmalion, lambda f: {"name": "Ann", "first_mes": "Hi", **f}],
)
@pytest.mark.parametrize("examples", [{}, *({"mes_example": e} for e in (None, "", "<START>"))])
def test_dialogue_moves_in_any_layout(workspace, layout, examples):
    workspace.write({CARD: layout(BEFORE | examples), **budget(FREED)})
    assert workspace.run(*MOVE).status == 0
    assert json.loads(workspace.read(CARD)) == layout(AFTER)


def test_both_chunks_of_a_png_take_the_move(workspace):
    card = with_copies(BEFORE | {"mes_example": ""})
    workspace.write({"cards/a.png": png(text_chunk("chara", card), text_chunk("ccv3", card))})
    assert workspace.write(budget(FREED)).run(*MOVE).status == 0
    chunks = card_chunks((workspace.folder / "cards/a.png").read_bytes())
    assert [json.loads(each.read()) for each in chunks] == [with_copies(AFTER)] * 2


def test_a_charx_takes_the_move(workspace):
    workspace.write({"cards/a.charx": archive({"card.json": v2(**BEFORE), "icon": b"x"})})
    assert workspace.write(budget(FREED)).run(*MOVE).status == 0
    with zipfile.ZipFile(workspace.folder / "cards/a.charx") as written:
        assert (json.loads(written.read("card.json")), written.read("icon")) == (v2(**AFTER), b"x")


def test_the_moved_dialogue_is_sent_as_messages_after_the_older_examples(workspace):
    card = v2(description=f"You: Who?\nAnn: {words(99)}", mes_example="{{char}}: Old.")
    [change] = workspace.write({CARD: card, **budget(FREED)}).json(*MOVE)["changes"]
    assert (change["losses"], [(e["text"], e["to"]) for e in change["moves"]]) == (
        [],
        [("description", CARD)],
    )
    sent = workspace.json("simulate", CARD)["messages"]
    assert [(each["name"], each["content"]) for each in sent if "name" in each] == [
        ("example_assistant", "Old."),
        ("example_user", "Who?"),
        ("example_assistant", words(99)),
    ]


@pytest.mark.parametrize("limits", ["max_permanent_tokens = 60", "min_history_tokens = 3700"])
def test_a_definition_stays_until_it_is_freed(workspace, limits):
    before = workspace.write({CARD: v2(**BEFORE), **budget(limits)}).read(CARD)
    status, out, _ = workspace.run("fix", "--move")
    assert (status, workspace.read(CARD)) == (1, before)
    assert '["!description"]' in out
    assert "which is enough" in out
    assert workspace.write(budget(limits, FREED)).run("fix", "--move").status == 0
    assert json.loads(workspace.read(CARD)) == v2(**AFTER)


@pytest.mark.parametrize(
    "flags",
    [("--move",), ("--move", "--max-permanent-tokens", 5), ("--move", "--max-input-tokens", 60)],
)
def test_nothing_moves_unless_that_makes_the_card_fit(workspace, flags):
    before = workspace.write({CARD: v2(**BEFORE), **budget(FREED)}).read(CARD)
    assert workspace.run("fix", *flags).status == (len(flags) > 1)
    assert workspace.read(CARD) == before


def test_dialogue_that_moves_and_is_then_trimmed_is_a_loss(workspace):
    workspace.write({CARD: v2(**BEFORE), **budget(FREED)})
    [change] = workspace.json(*MOVE, "--lossy", "--max-input-tokens", 60)["changes"]
    assert ["Who are you?" in each["text"] for each in change["losses"]] == [True]


def test_a_refusal_suggests_the_move_and_never_emptying_the_greeting(workspace):
    card = v2(**BEFORE, first_mes=f"# Dawn\n{words(200)}", mes_example=words(9))
    workspace.write({CARD: card, **budget(FREED)})
    [by_total] = workspace.json("fix", "--drop", "x", "--max-input-tokens", 200)["refusals"]
    assert {each["title"] for each in by_total["drop"]} == {"mes_example", "example 1"}
    [refusal] = workspace.json("fix", "--lossy", *MOVE[2:])["refusals"]
    assert (refusal["ways"][0]["means"], refusal["ways"][0]["enough"]) == ("move", True)


@pytest.mark.parametrize("command", ["check", "count", "explain"])
def test_the_flag_limits_permanent_tokens(workspace, command):
    workspace.write({CARD: v2(**BEFORE)})
    assert "permanent" in workspace.run(command, CARD, *MOVE[2:]).out
    assert workspace.run("check", *MOVE[2:]).status == 1
    assert workspace.run("check").status == 0


FIELD_BY_FIELD = [
    "@@ -1,4 +1 @@ description",
    f" {ABOUT}",
    "-",
    *(f"-{line}" for line in TALK.splitlines()),
    "@@ -0,0 +1,3 @@ mes_example",
    *(f"+{line}" for line in AFTER["mes_example"].splitlines()),
]


def test_a_diff_shows_fields_and_git_can_still_apply_it(workspace):
    diff = workspace.write({CARD: v2(**BEFORE), **budget(FREED)}).run(*MOVE, "--diff").out
    assert "".join(f"# {line}\n" for line in FIELD_BY_FIELD) in diff
    workspace.write({"fix.patch": diff}).git("apply", "fix.patch")
    assert json.loads(workspace.read(CARD)) == v2(**AFTER)


def test_on_a_terminal_a_diff_shows_only_fields(workspace, monkeypatch):
    workspace.write({CARD: v2(**BEFORE), **budget(FREED)})
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys, "stdout", terminal := io.StringIO())
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    run([*map(str, MOVE), "--diff"])
    assert terminal.getvalue().splitlines()[4:-1] == FIELD_BY_FIELD


LINES = st.sampled_from(
    [
        *(
            "",
            "<START>",
            "Examples:",
            "# Looks",
            "[a: b]",
            "é ’ 😀 \\",
            "*She nods.*",
            "  indented",
        ),
        *("{{user}}: Why?", "You: How?", '{{char}}: "So."', "**Ann:** Well.", "```", "</a>", "<a>"),
    ]
)


@reusing_workspace
@given(
    lines=st.lists(LINES, max_size=12),
    old=st.lists(LINES, max_size=3),
    line_break=st.sampled_from(["\n", "\r\n"]),
    ascii_only=st.booleans(),
)
def test_every_line_is_in_one_field_or_the_other(workspace, lines, old, line_break, ascii_only):
    def said(card):
        text = f"{card['description']}\n{card['mes_example']}"
        found = (line.strip() for line in text.splitlines())
        return sorted(e.rpartition(":")[2].strip("* ") for e in found if e not in ("", "<START>"))

    description = line_break.join([*TALK.splitlines(), *lines])
    before = with_copies({"description": description, "mes_example": line_break.join(old)})
    workspace.clear().write({CARD: json.dumps(before, ensure_ascii=ascii_only), **budget(FREED)})
    status = workspace.run("fix", "--move", "--max-permanent-tokens", 110).status
    after = json.loads(workspace.read(CARD))
    assert (words(100) in after["mes_example"]) == (status == 0)
    assert said(after) == said(before) == said(after["data"])
