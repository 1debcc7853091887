"""Behaviour that no recording covers. Expected values are worked out from SillyTavern's rules."""

from unittest.mock import Mock

import pytest

from promptsize import simulate
from promptsize.formats.sillytavern.assembly.budget_trace import BudgetTrace
from promptsize.formats.sillytavern.assembly.js_regex import within
from tests.formats.sillytavern.samples import book, v2
from tests.reports.scenes import contents, entry
from tests.workspace import words

EXAMPLES = "<START>\n{{user}}: one\n<START>\n{{char}}: two"


def test_a_worked_context_budget():
    trace = BudgetTrace(8192 - 300)
    for tokens in 3, 130, 9, 15, 200:
        trace.reserve("reservation", tokens)
    assert trace.remaining == 7535
    assert all(trace.add("fixed", tokens) for tokens in (150, 800, 200, 100, 80, 50, 800, 100))
    assert trace.remaining == 5255
    trace.free("reservation", 130)
    assert trace.add("its text", 130)
    assert trace.remaining == 5255


def test_a_worked_lore_budget(play):
    lore = [entry(content=words(size)) for size in (300, 500, 800, 600)]
    result = play(lore=[*lore, entry(content=words(400), ignoreBudget=True)], window=(8192, 300))
    assert result["world_info"] == {
        "budget": 1973,
        "overflowed": True,
        "activated_uids": [0, 1, 2, 4],
    }
    assert result["lore_dropped"] == [{"uid": 3, "reason": "past the lore budget"}]


def secondary(logic):
    keys = (["b", "c"], ["b", "z"], ["y", "z"])
    return [entry("a", selective=True, selectiveLogic=logic, keysecondary=each) for each in keys]


CHAIN = [entry("a", content="p"), entry("p", content="q"), entry("q")]
GROUP = [entry("a", "b", group="g"), entry("a", group="h, g", content=words(9))]
LONG = words(300)


@pytest.mark.parametrize(
    ("lore", "settings", "active"),
    [
        (secondary(0), {}, [0, 1]),
        (secondary(1), {}, [1, 2]),
        (secondary(2), {}, [2]),
        (secondary(3), {}, [0]),
        ([entry("", " "), entry("a", scanDepth=0), entry(scanDepth=0)], {}, [2]),
        ([entry("Ann")], {"world_info_include_names": False}, []),
        ([entry(r"/^\x01Ann: a/"), entry("/É$/i"), entry(r"/ \w$/"), entry("/(/")], {}, [0, 1]),
        ([*CHAIN[:2], entry("Q", content="r"), entry("/r$/")], {}, [0, 1, 2, 3]),
        ([*CHAIN[:2], entry("a", selective=True, keysecondary=["q"])], {}, [0, 1, 2]),
        (CHAIN, {"world_info_recursive": False}, [0]),
        (CHAIN, {"world_info_max_recursion_steps": 2}, [0, 1]),
        ([entry(delayUntilRecursion=2), entry(delayUntilRecursion=1), entry()], {}, [2, 1, 0]),
        ([entry(probability=1), entry(probability=0, useProbability=False)], {}, [0, 1]),
        (GROUP, {"world_info_recursive": False}, [1]),
        ([GROUP[0], GROUP[1] | {"probability": 0}], {}, [0]),
        (GROUP, {"world_info_use_group_scoring": True}, [0]),
        ([entry(group="g", content="p"), entry("p", group="g", groupOverride=True)], {}, [0]),
        ([entry(delay=3), entry(delay=4)], {}, [0]),
        ([entry(triggers=["swipe"]), entry(triggers=["normal"])], {}, [1]),
        ([entry(characterFilter={"names": [name]}) for name in ("Bo", "Ann")], {}, [1]),
        ([entry("old")], {"world_info_min_activations": 1}, [0]),
        ([entry(content=LONG, ignoreBudget=True), entry()], {}, [0]),
        ([entry(content="p"), entry(content=LONG), entry("p", ignoreBudget=True)], {}, [0]),
    ],
)
def test_activation(play, lore, settings, active):
    result = play(chat=["old", "Well", "a b c é"], lore=lore, **{"world_info_depth": 1} | settings)
    assert result["world_info"]["activated_uids"] == active


@pytest.mark.parametrize(("strategy", "active"), [(0, [1, 7, 0]), (1, [7, 1, 0]), (2, [1, 0, 7])])
def test_which_book_goes_first(play, strategy, active):
    own = {"id": 7, "keys": [], "constant": True, "enabled": True, "insertion_order": 5}
    card = {"character_book": {"entries": [own]}}
    result = play(
        card, lore=[entry(order=1), entry(order=9)], world_info_character_strategy=strategy
    )
    assert result["world_info"]["activated_uids"] == active


RUNAWAY, UNROLLED = "/(a|aa)+$/", "/((a{999}){999}){999}/"


@pytest.mark.parametrize(
    "slow",
    [
        entry(RUNAWAY),
        entry(UNROLLED),
        *(
            entry("Ann", selective=True, selectiveLogic=n, keysecondary=[UNROLLED])
            for n in range(4)
        ),
    ],
)
def test_a_runaway_pattern_lets_its_entry_in_and_is_named(play, slow):
    result = play(chat=["a" * 80 + "!"], lore=[slow])
    assert result["world_info"]["activated_uids"] == [0]
    [warning] = result["warnings"]
    assert RUNAWAY in warning or UNROLLED in warning


def test_runaway_patterns_are_named_in_order_and_leave_sound_ones_alone(play):
    keys = [f"/{letter}{{999999}}/" for letter in "abcdefghijkl"]
    result = play(lore=[entry(*keys), entry("/absent/"), entry("/Hi/")])
    assert result["world_info"]["activated_uids"] == [0, 2]
    assert [warning.split()[2] for warning in result["warnings"]] == keys


def test_a_search_that_a_busy_machine_held_up_is_tried_again():
    search = Mock(side_effect=[TimeoutError, None])
    assert within(0.2, search) is None


def test_lore_reads_the_variables_that_the_definition_sets(play):
    card = {"description": "{{setvar::ship::Tern}}"}
    assert contents(play(card, lore=[entry(content="{{getvar::ship}}")]))[0] == "Tern"


@pytest.mark.parametrize("layout", [list, lambda entries: dict(enumerate(entries))])
@pytest.mark.parametrize(
    "options",
    [
        {"key": [], "position": 4, "depth": 0},
        {"keys": [], "position": 4, "depth": 0},
        {"keys": [], "position": "before_char", "extensions": {"position": 4, "depth": 0}},
    ],
)
def test_a_lorebooks_options_hold_in_either_layout(workspace, play, layout, options):
    workspace.write(
        {"b.json": {"entries": layout([{"content": "x", "constant": True, **options}])}}
    )
    assert contents(play(flags=["--lorebook", "b.json"])) == ["[Start a new Chat]", "Hi", "x"]


def test_without_a_chat_both_ends_are_shown(play):
    # The budget of 250 has no room for the second entry, nor for the last beside the third.
    lore = [entry(), *(entry("a", content=words(size)) for size in (300, 200, 200))]
    result = play({"first_mes": "a"}, chat=None, lore=lore)
    assert result["world_info"]["activated_uids"] == [0]
    assert result["lore_full"]["world_info"]["activated_uids"] == [0, 2]
    # A line end joins the two entries.
    assert result["room_for_history"] - result["lore_full"]["room_for_history"] == 201


@pytest.mark.parametrize(
    ("settings", "kept"), [({}, (2, 0)), ({"pin_examples": True}, (0, 2))], ids=["usual", "pinned"]
)
def test_pinned_examples_go_before_history(play, settings, kept):
    # 3 are reserved and the marker is 11. A message is 20, and an example 18 or 19.
    result = play({"mes_example": EXAMPLES}, [words(15)] * 3, window=(64, 0), **settings)
    assert (result["chat_messages_kept"], result["example_blocks_kept"]) == kept


def test_a_marker_that_does_not_fit_is_a_mandatory_overflow(play):
    assert play(window=(14, 0))["error"] is None
    assert play(window=(13, 0))["error"] == "Mandatory prompts exceed the context size."


def test_a_chats_metadata_overrides_the_card(play):
    metadata = {"scenario": "At sea.", "note_prompt": "Be brief.", "note_depth": 0}
    result = play({"scenario": "Ashore."}, metadata=metadata)
    assert contents(result) == ["At sea.", "[Start a new Chat]", "Hi", "Be brief."]


def test_a_preset_can_name_speakers_and_ask_to_continue(play):
    preset = {"names_behavior": 1, "new_chat_prompt": "", "continue_nudge_prompt": "Go on."}
    assert play(chat=["Hi", "Yo", "So"], preset=preset, flags=["--continue"])["messages"] == [
        {"role": "assistant", "content": "Hi", "name": "Ann"},
        {"role": "user", "content": "Yo", "name": "User"},
        {"role": "assistant", "content": "So"},
        {"role": "system", "content": "Go on."},
    ]


@pytest.mark.parametrize(
    ("options", "prompt"),
    [
        ({}, "Sails.\n***\nUser: one\n***\nAnn: two\n***\nAnn: Hi\nUser: Yo\nAnn:"),
        ({"strip_examples": True, "always_force_name2": False}, "Sails.\n***\nAnn: Hi\nUser: Yo"),
        ({"strip_examples": True, "flags": ["--continue"]}, "Sails.\n***\nAnn: Hi\nUser: Yo"),
        ({"window": (60, 0)}, "Sails.\n***\n"),
        (
            {"story_string": "{{char}}: {{description}}", "chat_start": "", "strip_examples": True},
            "Ann: Sails.\nAnn: Hi\nUser: Yo\nAnn:",
        ),
    ],
)
def test_text_completion(play, options, prompt):
    card = {"description": "Sails.", "mes_example": EXAMPLES}
    assert play(card, ["Hi", "Yo"], api="text", **options)["prompt"] == prompt


def test_text_completion_must_stay_below_its_limit(play):
    # "Ann", ":", " Hi" and "\n" are 4 tokens; the closing "\n", "Ann" and ":" are 3.
    options = {"api": "text", "token_padding": 0, "chat_start": ""}
    assert [play(window=(size, 0), **options)["chat_messages_kept"] for size in (7, 8)] == [0, 1]


def test_continuing_removes_examples_that_only_fitted_one_by_one(play):
    # A line's closing "!\n" takes the next line's "/", so these cost more together than apart.
    card = {"description": "Sails.", "mes_example": "<START>\nAhoy!" * 20}
    options = {"api": "text", "token_padding": 0, "example_separator": "/usr", "window": (70, 0)}
    replying = play(card, ["Hi", "Yo"], **options)
    continuing = play(card, ["Hi", "Yo"], flags=["--continue"], **options)
    assert replying["prompt_tokens"] > 70 + 5
    assert continuing["prompt_tokens"] <= 70
    assert continuing["prompt"].startswith("Sails.\n/usr\nAhoy!")
    assert continuing["chat_messages_kept"] == 2


def test_the_ledger_says_what_was_dropped_and_why(workspace, play):
    lore = [entry(content=LONG), entry(disable=True), entry("a"), entry("b")]
    play({"mes_example": EXAMPLES}, [words(15)] * 4, lore, window=(60, 0))
    run = workspace.run("simulate", "card.json", "--chat", "chat", "--lorebook", "lorebook")
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    assert (
        "Lore: 1 always on (300 tokens), 2 with keys (2 tokens), 1 disabled (1 token). "
        "Of those with keys, none fired." in lines
    )
    assert "entry 0 300 dropped: past the lore budget" in lines
    assert "2 chat messages 40 6" in lines
    assert "1 chat message 20 6 dropped: older than one that doesn't fit" in lines


@pytest.mark.parametrize(
    ("size", "settings", "line"),
    [
        (200, {}, "scenario 6 97 dropped: after one that doesn't fit"),
        (200, {"api": "text"}, "That is more than the context leaves."),
        (75, {}, "No message fits."),
        (1024, {}, "SillyTavern's editor warns of a card above 1,024 tokens"),
    ],
)
def test_the_ledger_tells_of_a_card_that_is_too_large(workspace, play, size, settings, line):
    play({"description": words(size), "scenario": "word"}, window=(100, 0), **settings)
    run = workspace.run("simulate", "card.json", "--chat", "chat")
    assert line in " ".join(run.out.split())


@pytest.mark.parametrize(
    ("files", "flags", "status", "cause"),
    [
        ({"promptsize.toml": "[budget]\nmax_contxt = 1"}, [], 1, "invalid-config"),
        ({"card.json": book(entry())}, [], 1, "not a character card"),
        ({"b.json": {"a": 1}}, ["--lorebook", "b.json"], 1, "b.json:1:1: unreadable This is not"),
        ({"b.json": {"a": 1}}, ["--preset", "b.json"], 1, "not a Chat Completion preset"),
        ({"b.jsonl": ""}, ["--chat", "b.jsonl"], 1, "not a SillyTavern chat"),
        ({}, ["--chat", "absent"], 2, "No such file"),
    ],
)
def test_bad_input_is_refused(workspace, files, flags, status, cause):
    run = workspace.write({"card.json": v2()} | files).run("simulate", "card.json", *flags)
    assert (run.status, run.out) == (status, "")
    assert cause in run.err


def test_the_library_assumes_sillytaverns_default_window(workspace):
    workspace.write({"card.json": v2()})
    assert simulate("card.json").outcome.scene.budget == 4095 - 300
