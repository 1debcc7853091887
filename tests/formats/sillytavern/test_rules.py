import pytest

from promptsize import check
from tests.formats.sillytavern.samples import book, v2
from tests.workspace import pointed_at, words

LORE = [
    {"keys": [], "comment": name, "content": words(100), "constant": True, "enabled": True}
    for name in ("first", "second")
]
DEPTH_PROMPT = {"depth_prompt": {"prompt": words(20)}}
CARD = v2(description=words(100), extensions=DEPTH_PROMPT, character_book={"entries": LORE})
# Reserved, the description, the new-chat marker, the depth prompt, and two entries on two lines.
FIXED = 3 + 105 + 11 + 25 + 206


def judged(workspace, content, budget="", sillytavern=""):
    toml = f'[budget]\n{budget}\n[budget.sillytavern]\nmain_prompt = ""\n{sillytavern}'
    workspace.write({"cards/a.json": content, "promptsize.toml": toml})
    return check("cards/a.json")


@pytest.mark.parametrize(
    ("budget", "fails"),
    [
        (f"max_context = 2000\nmin_history_tokens = {2000 - FIXED}", False),
        (f"max_context = 2000\nmin_history_tokens = {2001 - FIXED}", True),
        (f"max_context = {FIXED + 50}", False),
        (f"max_context = {FIXED + 50}\nmax_response_tokens = 50", True),
        (f"min_history_tokens = {3795 - FIXED}", False),
        (f"min_history_tokens = {3796 - FIXED}", True),
    ],
)
def test_room_for_history(workspace, budget, fails):
    findings = judged(workspace, CARD, budget, "world_info_budget = 100").findings
    assert [each.rule for each in findings] == ["no-room-for-history"] * fails


@pytest.mark.parametrize("content", [CARD, book(*LORE)], ids=["embedded", "standalone"])
@pytest.mark.parametrize(
    ("budget", "sillytavern", "dropped"),
    [
        # Both entries with their line ends and tiktoken's 6 are 208, and equal is too many.
        ("", "world_info_budget_cap = 209", []),
        ("", "world_info_budget_cap = 208", ["second"]),
        ("max_context = 1000", "world_info_budget = 10", ["first", "second"]),
        ("", "", []),
    ],
)
def test_always_on_lore_must_fit(workspace, content, budget, sillytavern, dropped):
    findings = judged(workspace, content, budget, sillytavern).findings
    assert [(each.rule, each.message.split('"')[1]) for each in findings] == [
        ("world-info-over-budget", name) for name in dropped
    ]
    assert all(pointed_at(each).startswith('"content"') for each in findings)


def test_a_small_entry_is_told_which_one_took_its_room(workspace):
    lore = book(LORE[0], LORE[1] | {"content": "x"})
    findings = judged(workspace, lore, "", "world_info_budget_cap = 50").findings
    assert 'Largest: "first" 100.' in findings[1].message


def test_a_book_that_is_not_imported_is_not_judged(workspace):
    settings = "world_info_budget_cap = 1\nimport_embedded_lorebook = false"
    assert judged(workspace, CARD, "", settings).findings == []


def test_the_window_does_not_limit_lore_that_waits_for_its_keys(workspace):
    keyed = book({"key": ["a"], "content": words(2000)})
    assert judged(workspace, keyed, "max_context = 1000").findings == []
    findings = judged(workspace, keyed, "max_input_tokens = 1000").findings
    assert [each.rule for each in findings] == ["over-budget"]


def test_a_broken_story_string_is_a_finding(workspace):
    settings = 'api = "text"\nstory_string = "{{#if system}}"'
    [finding] = judged(workspace, CARD, "max_context = 2000", settings).findings
    assert (finding.rule, "story_string" in finding.message) == ("unreadable", True)


def test_the_breakdown_adds_up_to_the_window(workspace):
    [card] = judged(workspace, CARD, "max_context = 2000\nmax_response_tokens = 300").prompts
    context = card.context
    assert (context.permanent, context.lore) == (7 + 106 + 26, 206)
    assert (context.room_for_chat, context.reply) == (1700 - FIXED, 300)
    assert sum(context[:5]) == 2000
