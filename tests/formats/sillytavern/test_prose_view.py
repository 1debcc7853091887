"""The prose view: what it shows, and what a save does to the stored JSON."""

import json
import random
import re
from pathlib import Path

import pytest

from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.source import Source
from promptsize.fixes.cards import stored_json
from promptsize.formats.sillytavern.document import CardAsProse
from promptsize.formats.sillytavern.prose_view.additions import additions
from promptsize.formats.sillytavern.prose_view.blocks import Block, written
from promptsize.formats.sillytavern.prose_view.stored import StoredCard
from promptsize.formats.sillytavern.prose_view.view import ProseView
from promptsize.syntax.json_nodes import parse_json
from tests.formats.sillytavern.samples import book, v2

PATH = Path("card.json")
INN = {"id": 4, "keys": ["inn"], "comment": "Inn", "content": "Warm.", "enabled": True, "x": 1}
MILL = {**INN, "id": 7, "keys": ["mill"], "comment": "Mill", "content": "Cold.", "x": 2}
NEW_BAR = {"keys": ["bar"], "secondary_keys": [], "comment": "Bar", "content": "Loud."}
NEW_BAR |= {"constant": False, "selective": False, "insertion_order": 100, "enabled": True}
NEW_BAR |= {"position": "after_char", "use_regex": False, "extensions": {}}


def with_lore(*entries):
    return v2(character_book={"entries": list(entries)})


def stored(text):
    return StoredCard(parse_json(Source(PATH, text)))


def saved(text, view):
    document = CardAsProse(parse_json(Source(PATH, text)))
    return apply_edits(text, document.edits_for(Source(PATH, view)))


def retyped(text, old, new):
    view = stored(text).text
    assert old in view
    return saved(text, view.replace(old, new, 1))


def test_each_text_stands_under_its_heading():
    card = v2(
        description='She said "no".\r\n\r\n=== Name ===',
        first_mes="Hi",
        alternate_greetings=["Yo"],
        character_book={
            "entries": [{**INN, "keys": ["inn", "a, b", "/x{1,2}/i"], "enabled": False}]
        },
    )
    assert stored(json.dumps(card)).text == (
        "=== Name ===\nAnn\n\n"
        '=== Description ===\nShe said "no".\n\n\\=== Name ===\n\n'
        "=== Personality ===\n\n=== Scenario ===\n\n"
        "=== First message ===\nHi\n\n=== Greeting 1 ===\nYo\n\n"
        "=== Example messages ===\n\n=== Character's note ===\n\n=== System prompt ===\n\n"
        "=== Post-history instructions ===\n\n=== Creator's notes ===\n\n"
        '=== Lore #4: Inn ===\nKeys: inn, "a, b", /x{1,2}/i\n'
        "Always on: no\nEnabled: no\n\nWarm.\n\n"
    )


FLAT = {"char_name": "Ann", "char_persona": "Tall", "description": "Tall", "world_scenario": "Sea"}
NAI = {"text": "Warm.", "displayName": "Inn", "keys": ["inn"], "forceActivation": False}
EDITS = {
    "quotes and paragraphs": (
        v2(scenario="Sea"),
        "Sea",
        '"Sea"\n\nAir',
        v2(scenario='"Sea"\n\nAir'),
    ),
    "new lines end as the field's do": (
        v2(scenario="a\r\nb\nc\r\nd"),
        "a\nb\nc\nd",
        "A\nb\nc\nd\ne",
        v2(scenario="A\r\nb\nc\r\nd\r\ne"),
    ),
    "what no editor can show stays": (
        v2(scenario="a\r\0\ud83d Sea"),
        "Sea",
        "Air",
        v2(scenario="a\r\0\ud83d Air"),
    ),
    "V1 copies follow, unless they differed": (
        {"name": "Ann", "scenario": "Own", **v2(scenario="Ann")},
        "Ann\n\n=== Description ===\n\n=== Personality ===\n\n=== Scenario ===\nAnn",
        "Bea\n\n=== Description ===\n\n=== Personality ===\n\n=== Scenario ===\nBea",
        {"name": "Bea", "scenario": "Own", **v2(name="Bea", scenario="Bea")},
    ),
    "the notes' copy has another name": (
        {"creatorcomment": "Mine", **v2(creator_notes="Mine")},
        "Mine",
        "Ours",
        {"creatorcomment": "Ours", **v2(creator_notes="Ours")},
    ),
    "old names": (FLAT, "Tall", "Short", FLAT | {"char_persona": "Short", "description": "Short"}),
    "an absent field": (v2(), "Scenario ===\n", "Scenario ===\nSea", v2(scenario="Sea")),
    "a null field": (v2(scenario=None), "Scenario ===\n", "Scenario ===\nSea", v2(scenario="Sea")),
    "a first note": (
        v2(),
        "note ===\n",
        "note ===\nBe kind",
        v2(extensions={"depth_prompt": {"prompt": "Be kind", "depth": 4, "role": "system"}}),
    ),
    "a first greeting": (
        v2(),
        "=== Example",
        "=== greeting ===\nYo\n=== Example",
        v2(alternate_greetings=["Yo"]),
    ),
    "a greeting goes": (
        v2(alternate_greetings=["A", None, "B\r\nC"]),
        "=== Greeting 1 ===\nA\n\n",
        "",
        v2(alternate_greetings=["B\r\nC", None]),
    ),
    "keys": (
        with_lore(INN),
        "Keys: inn",
        'Keys: inn,pub , "a,b",',
        with_lore(INN | {"keys": ["inn", "pub", "a,b"]}),
    ),
    "blank lines among the options": (
        with_lore(INN),
        "Keys: inn\nAlways on: no\n\n",
        "\nKeys: inn\n\nAlways on: yes\n\nEnabled: no\n\n",
        with_lore(INN | {"enabled": False, "constant": True}),
    ),
    "stand-ins are saved as what they stand for": (
        v2(scenario="one\rtwo\n\0 three\r\r\n"),
        "two",
        "",
        v2(scenario="one\r\r\n\0 three\r\r\n"),
    ),
    "a greeting keeps its line endings when the one above it goes": (
        v2(alternate_greetings=["A\r\nB", "The second of the greetings\nD"]),
        "A\nB\n\n=== Greeting 2 ===\nThe second of the greetings\nD",
        "The second of the greetings\nD\nE",
        v2(alternate_greetings=["The second of the greetings\nD\nE"]),
    ),
    "a book without ids gets none, since its entries go by their places": (
        with_lore({"keys": ["inn"], "content": "Warm."}),
        "Warm.",
        "Warm.\n\n=== Lore: Bar ===\nKeys: bar\n\nLoud.",
        with_lore({"keys": ["inn"], "content": "Warm."}, NEW_BAR),
    ),
    "a new id is past every place": (
        with_lore(INN | {"id": 0}, {"keys": [], "content": "Last."}),
        "Warm.",
        "Warm.\n\n=== Lore: Bar ===\nKeys: bar\n\nLoud.",
        with_lore(INN | {"id": 0}, {"id": 3, **NEW_BAR}, {"keys": [], "content": "Last."}),
    ),
    "RisuAI's names": (
        {"type": "risu", "data": [{"key": "inn, pub", "content": "Warm.", "alwaysActive": True}]},
        "pub\nAlways on: yes\n\nWarm",
        "bar\nAlways on: no\n\nLoud",
        {"type": "risu", "data": [{"key": "inn, bar", "content": "Loud.", "alwaysActive": False}]},
    ),
    "always on": (with_lore(INN), "on: no", "on: Yes", with_lore(INN | {"constant": True})),
    "disabled": (
        with_lore(INN),
        "on: no",
        "on: no\nEnabled: no",
        with_lore(INN | {"enabled": False}),
    ),
    "an entry is rewritten whole and keeps its settings": (
        with_lore(INN, MILL),
        "Inn ===\nKeys: inn\nAlways on: no\n\nWarm.",
        "Bar ===\nKeys: bar\n\nLoud.",
        with_lore(INN | {"keys": ["bar"], "comment": "Bar", "content": "Loud."}, MILL),
    ),
    "an entry gives way to a new one, which takes nothing from it": (
        with_lore(INN, MILL),
        " #4: Inn ===\nKeys: inn",
        ": Bar ===\nKeys: bar",
        with_lore(
            {"id": 8, **NEW_BAR, "content": "Warm."},
            MILL,
        ),
    ),
    "a first entry": (
        v2(),
        "notes ===\n",
        "notes ===\n\n=== Lore: Bar ===\nKeys: bar\n\nLoud.",
        v2(
            character_book={
                "extensions": {},
                "entries": [{"id": 0, **NEW_BAR}],
            }
        ),
    ),
    "SillyTavern's own names": (
        book({"content": "Warm.", "disable": True}),
        "Keys:\nAlways on: no\nEnabled: no",
        "Keys: inn",
        book({"content": "Warm.", "key": ["inn"], "disable": False}),
    ),
    "a new entry in SillyTavern's own layout": (
        book({"content": "Warm."}),
        "Warm.",
        "Warm.\n\n=== Lore ===\nAlways on: yes\n\nLoud.",
        book(
            {"content": "Warm."},
            {
                "keysecondary": [],
                "comment": "",
                "content": "Loud.",
                "constant": True,
                "disable": False,
                "order": 100,
                "position": 0,
            },
        ),
    ),
    "NovelAI's names": (
        {"entries": [NAI]},
        "Inn ===\nKeys: inn\nAlways on: no\n\nWarm",
        "Bar ===\nKeys: inn\nAlways on: yes\n\nLoud",
        {"entries": [NAI | {"text": "Loud.", "displayName": "Bar", "forceActivation": True}]},
    ),
}
LAYOUTS = [{"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}, {}]


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("before, old, new, after", EDITS.values(), ids=EDITS)
def test_a_save_changes_only_what_was_edited(before, old, new, after, layout):
    assert retyped(json.dumps(before, **layout), old, new) == json.dumps(after, **layout)


def test_a_fix_can_add_an_entry_while_the_removal_of_another_is_unsaved():
    card = stored(json.dumps(with_lore(INN)))
    view = ProseView(card, Source(PATH, card.text.partition("=== Lore")[0]))
    entries = view.json.text.index("[]")
    edits = view.shown_edits([Edit(entries, entries + 2, json.dumps([{"id": 4, **NEW_BAR}]))])
    assert apply_edits(view.source.text, edits).endswith(
        "=== Lore: Bar ===\nKeys: bar\nAlways on: no\n\nLoud.\n\n"
    )


def test_an_edited_string_keeps_its_own_escapes_and_the_file_its_numbers():
    text = '{"name":"A",  "first_mes" : "\\u00e9\\/ old\\u000a", "n":1.50e0, "n":-0}'
    assert retyped(text, "old", "née") == text.replace("old", "née")


MISTAKES = {
    "above the first heading": ("=== Name", "stray\n=== Name", "stray", "above the first"),
    "an unknown heading": ("Warm.", "Warm.\n=== Looks ===", "=== Looks ===", "backslash"),
    "a damaged heading": ("=== Lore #7", "== Lore #7", "== Lore #7: Mill ===", "no heading"),
    "a heading joined to the text above": (
        "Warm.\n\n",
        "Warm.",
        "Warm.=== Lore #7: Mill ===",
        "no heading",
    ),
    "a field twice": ("Warm.", "Warm.\n\n=== name ===\nBea", "=== name ===", "twice"),
    "a field's heading is gone": (
        "=== Name ===\nAnn\n\n",
        "",
        "=== Description ===",
        "Name === is missing",
    ),
    "a copied entry": ("#7: Mill", "#4: Mill", "=== Lore #4: Mill ===", "Another entry is #4"),
    "another book's entry": ("#7", "#9", "=== Lore #9: Mill ===", "no entry #9"),
    "a misspelt option": ("Keys: mill", "Key: mill", "Key: mill", "blank line"),
    "no yes or no": (
        "mill\nAlways on: no",
        "mill\nAlways on: maybe",
        "Always on: maybe",
        "yes or no",
    ),
    "a heading without its spaces": (
        "Warm.",
        "Warm.\n===Greeting===",
        "===Greeting===",
        "no heading",
    ),
    "a heading with too few marks": ("Warm.", "Warm.\n== Lore ==", "== Lore ==", "no heading"),
    "an entry's heading is gone": (
        "=== Lore #7: Mill ===\n",
        "",
        "Keys: mill",
        "below the heading",
    ),
    "an option twice": ("Keys: mill", "Keys: mill\nKeys: dam", "Keys: dam", "twice"),
}


@pytest.mark.parametrize("old, new, line, reason", MISTAKES.values(), ids=MISTAKES)
def test_text_with_no_place_is_refused_with_its_line(old, new, line, reason):
    text = json.dumps(with_lore(INN, MILL))
    view = stored(text).text.replace(old, new)
    number = view.split("\n").index(line) + 1
    with pytest.raises(PromptsizeError, match=f"^Line {number}: .*{reason}"):
        saved(text, view)


@pytest.mark.parametrize(
    "card, old, new, reason",
    [
        (FLAT, "Sea", "Sea\n\n=== Greeting ===\nYo", "no place"),
        (v2(scenario=["Sea"]), "Ann", "Ann\n\n=== Scenario ===\nAir", "no place"),
        ({"entries": [NAI]}, "Warm.", "Warm.\n\n=== Lore ===\n\nLoud.", "the program that made"),
        (FLAT | {"char_persona": "Hidden"}, "Tall", "", "can't hold"),
    ],
)
def test_what_the_file_cannot_hold_is_refused(card, old, new, reason):
    with pytest.raises(PromptsizeError, match=reason):
        retyped(json.dumps(card), old, new)


@pytest.mark.parametrize("ids", [(4, 7, 9), (None, None, None), (1, 1, 2), (None, 3, 3)])
def test_entries_keep_their_settings_through_saves_that_remove_add_and_reorder(ids):
    entries = [
        {"id": id, "keys": [name], "content": name, "enabled": True, "own": name}
        for id, name in zip(ids, "abc", strict=True)
    ]
    text = json.dumps({"entries": entries})
    _, b, c = stored(text).blocks
    new = Block("lore", "d", keys=("d",))
    text = saved(text, written([c, new, b]))
    # The editor still holds the text that it had before that save.
    assert saved(text, written([c, new, b])) == text
    text = saved(text, written([b._replace(text="B", keys=()), new, c._replace(text="C")]))
    found = [(each["content"], each.get("own")) for each in json.loads(text)["entries"]]
    assert found == [("B", "b"), ("d", None), ("C", "c")]


@pytest.mark.parametrize(
    "kind, typed, blocks",
    [
        ("greeting", "Yo", [Block("greeting", "Yo")]),
        ("lore", "inn", [Block("lore", "", "0", "New entry", ("inn",))]),
    ],
)
def test_typing_after_an_addition_fills_it(kind, typed, blocks):
    card = stored(text := json.dumps(v2(first_mes="Hi", creator_notes="Mine")))
    _, edit, cursor = additions(ProseView(card, Source(PATH, card.text)))[kind]
    view = apply_edits(card.text, [edit])
    after = stored(saved(text, view[:cursor] + typed + view[cursor:]))
    assert [each for each in after.blocks if each not in card.blocks] == blocks


PIECES = [
    *(
        "word",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        '"',
        "\\",
        "é",
        "😀",
        "\ud83d",
        "\0",
        "\u2028",
        "\ufeff",
    ),
    *("=== Name ===", "=== Lore #0: x ===", "=== Greeting 1 ===", "=== ", " ===", "===", "\t", "␍"),
    *(
        "Keys: a",
        "==lore",
        "Always on: yes",
        ",",
        "/",
        "/a,b/i",
        ":",
        "#1",
        "@@activate\n",
        "{{char}}",
        "<START>",
    ),
]
TYPABLE = [each for each in PIECES if not re.search("[\r\0\ud83d]", each)]


def noise(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.choice([0, 1, 2, 3, 12])))


def generated(rng):
    def entry(at):
        keys = [noise(rng) for _ in range(rng.randrange(3))]
        uid = rng.choice([{}, {"id": at}, {"id": 0}])
        names = {"keys": keys, "enabled": rng.random() < 0.8} if is_card else {"key": keys}
        return {**uid, **names, "comment": noise(rng), "content": noise(rng), "own": at}

    is_card = rng.random() < 0.7
    entries = [entry(at) for at in range(rng.randrange(4))]
    if not is_card:
        return {"entries": {str(at): each for at, each in enumerate(entries)}}
    names = ["name", "description", "first_mes", "mes_example", "system_prompt", "creator_notes"]
    fields = {name: noise(rng) for name in rng.sample(names, 4)}
    greetings = [noise(rng) for _ in range(rng.randrange(3))]
    card = v2(**fields, alternate_greetings=greetings, character_book={"entries": entries})
    return dict(rng.sample(sorted(fields.items()), 2)) | card


def dumped(rng, value):
    text = json.dumps(value, ensure_ascii=rng.random() < 0.5, **rng.choice(LAYOUTS))
    return text.encode(errors="backslashreplace").decode()


def strings(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)
    elif isinstance(value, str):
        yield value


def check_round_trip(text, rng):
    card = stored(text)
    assert saved(text, card.text) == text
    assert saved(text, card.text.replace("\n", "\r\n")) == text
    if not card.blocks:
        return

    blocks, at = list(card.blocks), rng.randrange(len(card.blocks))
    old, cut = blocks[at].text, rng.randint(0, len(blocks[at].text))
    typed = f"«¡{noise(rng, TYPABLE)}»"
    blocks[at] = blocks[at]._replace(text=old[:cut] + typed + old[cut:])
    view = written(blocks)
    after = saved(text, view)
    assert stored(after).text == view
    assert saved(after, view) == after
    # Without what was typed, the file holds the strings that it held.
    untyped = (re.sub("(?s)«¡.*»", "", each) for each in strings(json.loads(after)))
    originals = (re.sub("(?s)«¡.*»", "", each) for each in strings(json.loads(text)))
    assert sorted(set(untyped) - {"", "system"}) == sorted(set(originals) - {"", "system"})

    edited = ProseView(card, Source(PATH, view))
    end = view.index("»", view.index("«¡")) + 1
    for mark in "«»":
        inside = edited.in_json(start := view.rindex(mark, 0, end))
        assert edited.json.text[inside] == mark
        first, last = edited.in_view(inside, inside + 1)
        assert (view[first:start].strip("\\"), last) == ("", start + 1)


@pytest.mark.parametrize("seed", range(8))
def test_generated_cards_round_trip(seed):
    rng = random.Random(seed)
    for _ in range(100):
        check_round_trip(dumped(rng, generated(rng)), rng)


def test_the_cards_and_lorebooks_of_the_corpus_round_trip(corpus):
    rng, files = random.Random(1), [*corpus.glob("cards/*/*"), *corpus.glob("lorebooks/*/*")]
    others = {"example.character.json"}
    cards = [
        stored_json(Disk(), file).source.text for file in sorted(files) if file.name not in others
    ]
    assert len(cards) > 25
    for text in cards * 3:
        check_round_trip(text, rng)
