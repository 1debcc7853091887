"""The bars and rows of a breakdown, beside the figures above them."""

import json
import re

import pytest

from tests.formats.sillytavern.samples import book
from tests.server.samples import card
from tests.server.test_prose_view import LORE_BUDGET, always_on
from tests.workspace import words


@pytest.fixture
def breakdown(editor, workspace):
    def of(content, settings=""):
        workspace.write({"promptsize.toml": f'{settings}[[prompt]]\nfiles = ["a.json"]\n'})
        editor.open("a.json", json.dumps(content))
        (found,) = editor.ask("promptsize/breakdown", "a.json")
        return found

    return of


def segments(bar):
    return [(each["label"], each["tokens"]) for each in bar["segments"]]


def rows(parent):
    return [each for row in parent["rows"] for each in (row, *rows(row))]


# SillyTavern counts the entries as one message: 6 tokens, and a line break after each.
@pytest.mark.parametrize(
    "sizes, state, figures, bar, dropped",
    [
        ((20, 30), "ok", "58 / 100", [("Sent", 58), ("Room for triggered lore", 42)], []),
        (
            (60, 50, 5),
            "over",
            "124 / 100",
            [("Sent", 67), ("Never sent: 2 entries", 57)],
            ["E50", "E5"],
        ),
    ],
)
def test_a_lorebook_stands_against_its_lore_budget(
    editor, breakdown, sizes, state, figures, bar, dropped
):
    found = breakdown(always_on(*sizes), LORE_BUDGET)
    figures += " tokens of always-on lore"
    assert (found["state"], found["lore"], found["bars"][0]["title"]) == (state, figures, figures)
    assert segments(found["bars"][0]) == bar
    assert [each["name"] for each in rows(found) if each["neverSent"]] == dropped
    assert editor.ask("codeLens", "a.json")[0]["command"]["title"].startswith(figures)
    assert figures in editor.hover("a.json", "word")
    assert ("never sent" in editor.hover("a.json", f'"{words(sizes[-1])}"')) == bool(dropped)


def test_with_no_setting_a_lorebook_is_set_beside_the_default_and_not_judged(breakdown):
    found = breakdown(always_on(1000))
    # A quarter of 4,095 less 300.
    assert found["lore"] == "1,007 / 949 tokens of always-on lore in the default context"
    assert found["state"] == "none"
    assert rows(found)[1]["notes"] == ["never sent in the default context"]


def test_the_lore_bar_says_why_it_differs_from_its_rows(breakdown):
    rivals = [{"content": words(size), "constant": True, "group": "sea"} for size in (10, 20)]
    exempt = {"content": words(200), "constant": True, "ignoreBudget": True}
    notes = " ".join(breakdown(book(*rivals, exempt), LORE_BUDGET)["bars"][0]["notes"])
    assert "leaves out 1 entry" in notes and "ignoreBudget, 1 entry" in notes


def entry(size, **others):
    return {"keys": ["inn"], "content": words(size), "enabled": True, **others}


def test_a_cards_entries_say_when_they_are_sent(breakdown):
    entries = [entry(1, constant=True), entry(2), entry(3, enabled=False)]
    found = breakdown(card(character_book={"entries": entries}))
    assert [each["notes"] for each in found["rows"][-3:]] == [
        ["always on"],
        ["on demand"],
        ["disabled"],
    ]


@pytest.mark.parametrize(
    "settings, state, unit",
    [
        ("max_input_tokens = 500", "ok", "tokens"),
        ("max_context = 1000", "ok", "tokens"),
        ("max_context = 1000\nmax_response_tokens = 100", "ok", "tokens"),
        ("max_input_tokens = 500\nmax_permanent_tokens = 100", "ok", "permanent tokens"),
        ("max_input_tokens = 500\nmax_chars = 20", "over", "characters"),
        ("max_context = 300", "over", "tokens of always-on lore"),
        ("max_context = 1000\nmin_history_tokens = 950", "over", "tokens of fixed content"),
    ],
)
def test_the_first_bar_adds_up_to_the_figures_above_it(breakdown, settings, state, unit):
    lore = {"entries": [entry(90, constant=True)]}
    found = breakdown(card(character_book=lore), f"[budget]\n{settings}\n")
    size, most = re.match(rf"([\d,]+) / ([\d,]+) {unit} ·", found["label"]).groups()
    size, most, bar = int(size.replace(",", "")), int(most.replace(",", "")), found["bars"][0]
    used = sum(each["tokens"] for each in bar["segments"] if each["kind"] not in ("room", "reply"))
    room = sum(each["tokens"] for each in bar["segments"] if each["kind"] == "room")
    assert (found["state"], used, room, bar["limit"]) == (state, size, max(0, most - size), most)
    notes = " ".join(note for each in found["bars"] for note in each["notes"])
    keeps_none = "max_context" in settings and "max_response" not in settings
    assert notes.count("No room is kept for the reply") == keeps_none


def test_the_rows_of_a_request_show_their_opening_words(breakdown):
    parts = [{"type": "text", "text": f"And\n now {words(50)}"}, {"type": "text", "text": "More"}]
    messages = [{"role": "user", "content": "Hello there"}, {"role": "user", "content": parts}]
    found = breakdown({"model": "gpt-4o", "messages": messages})
    openings = [each["opening"] for each in rows(found) if each["kind"] == "message"]
    assert openings == ["Hello there", f"And now {words(50)}"[:59] + "…"]
