import json
import re

import pytest

from promptsize.base.text.edits import Edit
from promptsize.fixes.draft import Draft
from promptsize.fixes.losses import losses_in
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.fixes.verifier import Revision
from promptsize.fixes.ways_forward import ways_forward
from promptsize.project.project import Project
from tests.fixes.deferring.cases import (
    ABOUT,
    CARD,
    FREED,
    TALK,
    applied,
    budget,
    entry,
    offered,
    titles,
)
from tests.formats.sillytavern.samples import book, v2
from tests.workspace import words

MOVE = "Move the example dialogue from description to mes_example"
FREE = 'Free "description" from never-trim'
TIGHT = "max_permanent_tokens = 60"
TALKER = {CARD: v2(description=f"{ABOUT}\n\n{TALK}")}
# Lore must stay below 250 tokens, of which 6 are overhead and one an entry is a line break.
WINDOW = "max_context = 1000"


def land(name, tokens):
    return f"{name} is a {words(tokens)}."


LANDS = [land("Karsovia", 30), land("Velmora", 200), land("Drumlith", 100), land("Ostrava", 50)]
TRAVELLER = {CARD: v2(description="\n\n".join([ABOUT, *LANDS]))}


@pytest.mark.parametrize(
    ("limits", "rule"),
    [
        (TIGHT, "over-budget"),
        ("sections = { description = 20 }", "section-over-budget"),
        ("max_context = 1000\nmin_history_tokens = 900", "no-room-for-history"),
    ],
)
def test_dialogue_moves_for_each_finding_that_it_solves(workspace, limits, rule):
    fix, *_ = offered(workspace, TALKER | budget(limits, FREED))
    assert (titles([fix]), fix.rule, fix.lossy) == ([MOVE], rule, False)
    assert fix.title.endswith(" permanent tokens, fits)")
    assert applied(workspace, fix) == v2(description=ABOUT, mes_example=f"<START>\n{TALK}")
    assert workspace.findings() == []


def test_a_never_trim_field_is_freed_by_the_fix_that_takes_from_it(workspace):
    card = v2(description=f"{ABOUT}\n\n{TALK}", scenario=land("Karsovia", 20))
    fix, *_ = offered(workspace, {CARD: card} | budget(TIGHT, 'never_trim = ["name", "!Role"]'))
    assert titles([fix]) == [f"{FREE} and m{MOVE[1:]}"]
    assert applied(workspace, fix)["data"]["description"] == ABOUT
    assert '["name", "!Role", "!description"]' in workspace.read("promptsize.toml")


def test_freeing_alone_changes_only_the_budget_file(workspace):
    fixes = offered(workspace, TALKER | budget(TIGHT))
    assert titles(fixes)[1:] == [FREE, "Raise this prompt's budget to 200"]
    assert applied(workspace, fixes[1]) == TALKER[CARD]
    assert titles(offered(workspace))[0] == MOVE


@pytest.mark.parametrize(
    ("fields", "setting"),
    [
        ({"description": f"<!-- never-trim:start -->\n{TALK}\n<!-- never-trim:end -->"}, ""),
        ({"description": f"# Persona\n{TALK}"}, ""),
        ({"description": TALK, "system_prompt": "{{description}}"}, ""),
        ({"description": f"{TALK} {{{{setvar::mood::calm}}}}"}, ""),
        ({"description": f"```\n{TALK}\n```"}, ""),
        ({"description": TALK, "mes_example": ["mistyped"]}, ""),
        ({"description": TALK}, "sillytavern = { strip_examples = true }"),
        ({"description": TALK}, "sections = { mes_example = 50 }"),
        ({"description": LANDS[1]}, "sillytavern = { import_embedded_lorebook = false }"),
        ({"description": LANDS[1]}, "sillytavern = { world_info_budget_cap = 100 }"),
    ],
)
@pytest.mark.parametrize("freed", [FREED, ""])
def test_nothing_moves_that_is_protected_or_would_come_to_harm(workspace, fields, setting, freed):
    card = v2(**fields | {"description": f"{ABOUT}\n\n{fields['description']}"})
    fixes = offered(workspace, {CARD: card} | budget(TIGHT, freed, setting))
    assert fixes
    assert not any(re.search(r"(?i)\bmove", fix.title) for fix in fixes)


@pytest.mark.parametrize(
    ("excess", "names"),
    [(20, ["Karsovia"]), (80, ["Drumlith"]), (252, ["Velmora", "Ostrava"])],
)
def test_the_fewest_and_smallest_paragraphs_become_entries(workspace, excess, names):
    size = workspace.write(TRAVELLER).json("count", CARD)["prompts"][0]["permanent_tokens"]
    fix, *_ = offered(workspace, budget(f"max_permanent_tokens = {size - excess}", FREED))
    data = applied(workspace, fix)["data"]
    moved = [each for each in LANDS if each.split()[0] in names]
    entries = data["character_book"]["entries"]
    assert [(e["id"], e["keys"], e["content"]) for e in entries] == [
        (uid, [name], text) for uid, (name, text) in enumerate(zip(names, moved, strict=True))
    ]
    assert data["description"] == "\n\n".join([ABOUT, *(e for e in LANDS if e not in moved)])
    assert "over-budget" not in str(workspace.findings())


@pytest.mark.parametrize("indent", [None, 2, "\t"])
@pytest.mark.parametrize(
    "own_book", [None, {}, {"entries": []}, {"entries": [{"id": 7, "keys": [], "content": "a"}]}]
)
def test_a_new_entry_is_sent_when_the_chat_names_it(workspace, own_book, indent):
    card = v2(description=f"{ABOUT}\n\n{LANDS[1]}", character_book=own_book)
    chat = json.dumps({"name": "User", "is_user": True, "mes": "Where is Velmora?"})
    files = {CARD: json.dumps(card, indent=indent), "chat.jsonl": chat, **budget(TIGHT, FREED)}
    card = applied(workspace, offered(workspace, files, at="Velmora")[0])
    assert workspace.read(CARD) == json.dumps(card, indent=indent) or indent is None
    assert LANDS[1] not in str(workspace.json("simulate", CARD)["messages"])
    sent = workspace.json("simulate", CARD, "--chat", "chat.jsonl")
    assert LANDS[1] in str(sent["messages"])
    assert sent["world_info"]["activated_uids"] == [8 if own_book and own_book["entries"] else 0]


def test_a_v1_card_gets_no_book(workspace):
    card = {"name": "Ann", "first_mes": "Hi", "description": f"{ABOUT}\n\n{LANDS[1]}"}
    assert "lore" not in str(titles(offered(workspace, {CARD: card} | budget(TIGHT, FREED))))


def test_kinds_are_mixed_where_none_is_enough(workspace):
    card = v2(description=f"{ABOUT}\n\n{TALK}\n\n{LANDS[2]}")
    fix, *_ = offered(workspace, {CARD: card} | budget(TIGHT, FREED))
    assert titles([fix]) == [f'{MOVE}, and move the text about "Drumlith" to a lore entry']
    applied(workspace, fix)
    assert workspace.findings() == []


def test_the_paragraph_at_the_cursor_can_move_instead(workspace):
    files = TRAVELLER | budget("max_permanent_tokens = 400", FREED)
    assert titles(offered(workspace, files, at="Velmora"))[:2] == [
        'Move the text about "Karsovia" to a lore entry',
        'Move the text about "Velmora" to a lore entry',
    ]


@pytest.mark.parametrize(
    ("entries", "title", "waiting"),
    [
        ([entry("A", 100), entry("B", 40), entry("C", 120)], '"B" wait for its keys', "B"),
        (
            [entry("A", 100), entry("B", 40, key=[" "]), entry("C", 120)],
            '"A" wait for its keys',
            "A",
        ),
        (
            [entry("A", 200), entry("B", 110), entry("C", 150), entry("D", 20)],
            '"A" and "B" wait for their keys',
            "AB",
        ),
        (
            [entry("A", 300), entry("B", 40)],
            '"A" wait for its keys, though it is too long for the lore budget even then',
            "A",
        ),
    ],
)
def test_the_fewest_entries_wait_for_their_keys(workspace, entries, title, waiting):
    fix, *_ = offered(workspace, {CARD: book(*entries)} | budget(WINDOW))
    assert (titles([fix]), fix.rule) == ([f"Make {title}"], "world-info-over-budget")
    expected = (each | {"constant": each["comment"] not in waiting} for each in entries)
    assert applied(workspace, fix) == book(*expected)
    assert workspace.findings() == []


def test_an_entry_waits_in_a_cards_own_book_and_in_its_copy(workspace):
    def card(constant):
        lore = {"keys": ["a"], "content": words(200), "enabled": True, "constant": constant}
        own = {"entries": [lore, {**lore, "keys": [], "constant": True}]}
        return {"character_book": own, **v2(character_book=own)}

    fix, *_ = offered(workspace, {CARD: card(True)} | budget(WINDOW))
    assert fix.title == 'Make "a" wait for its keys (−201 tokens of always-on lore, fits)'
    assert applied(workspace, fix) == card(False)


@pytest.mark.parametrize(
    ("settings", "raised"),
    [
        # With its overhead and line break it is 307 tokens, and the budget must be above that.
        (WINDOW, "31% of the context"),
        ("sillytavern = { world_info_budget_cap = 307 }", "a cap of 400 tokens"),
        (
            f"{WINDOW}\nsillytavern = {{ world_info_budget_cap = 100 }}",
            "31% of the context and a cap of 400 tokens",
        ),
    ],
)
@pytest.mark.parametrize(
    "stuck", [{"key": []}, {"content": f"@@activate\n{words(300)}"}, {"comment": "Vows"}]
)
def test_the_lore_budget_is_raised_for_an_entry_that_cant_wait(workspace, settings, raised, stuck):
    protected = 'never_trim = ["Vows"]' if "comment" in stuck else ""
    files = {CARD: book(entry("A", 300, **stuck))} | budget(settings, protected)
    fix, *others = offered(workspace, files)
    assert fix.title == f"Raise the lore budget to {raised}"
    assert "wait" not in str(titles(others))
    applied(workspace, fix)
    assert workspace.findings() == []


def test_no_fix_is_offered_that_leaves_its_finding_far_from_solved(workspace):
    bold = " ".join(["**word**", words(9)] * 20)
    entries = (entry(name, 0, key=[], content=bold) for name in "ABCDEF")
    assert offered(workspace, {CARD: book(*entries)} | budget(WINDOW)) == []


def test_a_move_is_the_first_way_forward_when_no_trim_fits(workspace):
    workspace.write(TALKER | budget(TIGHT, FREED))
    ways = list(ways_forward(QuickFixes(Project.open(), workspace.folder / CARD).trims()))
    assert [way.means for way in ways] == ["move", "rewrite"]
    assert titles([ways[0].fix]) == [MOVE]


def test_what_is_cut_from_a_speakers_name_is_a_loss(workspace):
    workspace.write({CARD: v2(first_mes="Ann (shy): Hello.")})
    draft = Draft(Revision(Project.open(), {}), workspace.folder / CARD)
    greeting = draft.texts[-1]
    result = draft.after([greeting.trim([Edit(3, 9)])])
    assert [each.name for each in losses_in(draft, result.revision).found] == ["(shy)"]


def test_a_trim_that_gets_back_to_a_baselines_ceiling_is_offered(workspace):
    workspace.write({CARD: v2(description=words(500)), **budget("max_input_tokens = 50")})
    workspace.run("baseline")
    fix, *_ = offered(workspace, {CARD: v2(description=words(500), mes_example=words(20))})
    assert (titles([fix]), fix.rule) == (["Remove example 1"], "grew")


def test_removing_one_of_a_cards_entries_says_what_lore_it_saves(workspace):
    lore = {"keys": [], "content": words(200), "enabled": True, "constant": True}
    card = v2(character_book={"entries": [lore, lore]})
    *_, fix = offered(workspace, {CARD: card} | budget(WINDOW))
    assert (fix.title, fix.lossy) == ('Remove "entry 1" (−201 tokens of always-on lore)', True)


@pytest.mark.parametrize(("link", "is_used"), [("gone", True), ("north", False)])
def test_no_text_moves_to_a_cards_own_book_if_a_linked_one_is_used_instead(
    workspace, link, is_used
):
    own = {"entries": [{"keys": ["inn"], "content": "Warm.", "enabled": True, "constant": True}]}
    data = {**TRAVELLER[CARD]["data"], "character_book": own, "extensions": {"world": link}}
    files = {
        "st/settings.json": {"main_api": "openai"},
        "st/worlds/north.json": book(entry("a", 1)),
    }
    setup = 'sillytavern = { settings = "st/settings.json", import_embedded_lorebook = true }'
    files |= {CARD: v2(**data), **budget("max_permanent_tokens = 250", FREED, setup)}
    assert any("lore entry" in each for each in titles(offered(workspace, files))) == is_used
    (prompt,) = Project.open().analyse(workspace.folder / CARD).prompts
    (part,) = (each for each in prompt.body.descendants() if each.kind == "lore")
    assert part.state == ("always on" if is_used else "unused copy")
