import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from promptsize.base.files import absolute
from promptsize.base.guards import INFLATED_CARD_BYTES
from promptsize.project.project import Project
from tests.formats.sillytavern.samples import JPEG, archive, chunk, png, text_chunk, v2
from tests.workspace import words

CARD = v2(description=words(10), first_mes=words(4))
OTHER = v2(description=words(99))
# "Ann" is one token, and each field that isn't empty adds 6.
TOTAL, PERMANENT = 7 + 16 + 10, 7 + 16
YAML = f"name: Ann\ncontext: |-\n  {words(10)}\ngreeting: '{words(4)}'\nexample_dialogue: unread\n"

SAME_CARD = {
    "v2.json": CARD,
    "v3.json": CARD | {"spec": "chara_card_v3"},
    "no spec.json": {"data": CARD["data"]},
    "v1.json": CARD["data"] | {"system_prompt": "Dropped on import."},
    "v1 copies.json": CARD | {"description": "Stale.", "first_mes": words(4)},
    "pygmalion.json": {"char_name": "Ann", "char_persona": words(10), "char_greeting": words(4)},
    "camel.json": {"name": "Ann", "description": words(10), "firstMessage": words(4)},
    "both names.json": CARD["data"] | {"char_name": "Ann", "char_persona": words(10)},
    "form.json": {"ch_name": "Ann", "description": words(10), "first_mes": words(4)},
    "windows.JSON": "\ufeff" + json.dumps(CARD, indent=2).replace("\n", "\r\n"),
    "card.yaml": YAML,
    "windows.yml": "\ufeff" + YAML.replace("\n", "\r\n"),
    **{
        f"{kind}.png": png(text_chunk("chara", CARD, kind))
        for kind in ("tEXt", "unpadded", "zTXt", "iTXt", "iTXt compressed")
    },
    "late.png": png(after=[text_chunk("Chara", CARD)]),
    "ccv3 wins.png": png(text_chunk("chara", OTHER), text_chunk("ccv3", CARD)),
    "first chara wins.png": png(text_chunk("chara", CARD), text_chunk("chara", OTHER)),
    "unsaved.png": CARD,
    "card.charx": archive({"assets/a.png": png(), "card.json": CARD}),
    "behind a jpeg.charx": JPEG + archive({"card.json": CARD}),
}
REFUSED = {
    "avatar.png": (png(), "no chara or ccv3 chunk"),
    "converted.png": (JPEG, "not a PNG"),
    "cut in the card.png": (png(text_chunk("chara", CARD))[:80], "cut short"),
    "cut before the card.png": (png(after=[text_chunk("chara", CARD)])[:50], "cut short"),
    "not base64.png": (png(chunk(b"tEXt", b"chara\0a")), "not base64"),
    "not deflated.png": (png(chunk(b"zTXt", b"chara\0\0abc")), "does not inflate"),
    "not json.png": (png(chunk(b"tEXt", b"chara\0YWJj")), "Invalid JSON"),
    "other.charx": (archive({"a.txt": b""}), "no card.json"),
    "backyard.byaf": (archive({"manifest.json": {"characters": []}}), "BYAF"),
    "eliza.json": ({"name": "Ann", "bio": ["Sails."], "messageExamples": []}, "ElizaOS"),
    "agnai.json": ({"name": "Ann", "persona": {}, "scenario": "", "sampleChat": ""}, "Agnai"),
    "cut.charx": (archive({"card.json": CARD})[:-30], "corrupt"),
    "hollow.json": ({"spec": "chara_card_v2"}, "no data"),
    "empty.json": ({"spec": "chara_card_v2", "data": {}}, "none of a card's text"),
    "package.json": ({"name": "left-pad", "description": "Pads."}, "not a kind of prompt"),
}


def refusal(workspace, name, content):
    report = workspace.write({name: content}).json("count", name)
    [finding] = report["findings"]
    assert (report["prompts"], finding["rule"]) == ([], "unreadable")
    return finding["message"]


@pytest.mark.parametrize("name", SAME_CARD)
def test_every_form_of_a_card_is_found_and_counts_alike(workspace, name):
    report = workspace.write({f"cards/{name}": SAME_CARD[name]}).json("check")
    counts = [(p["format"], p["tokens"], p["permanent_tokens"]) for p in report["prompts"]]
    assert (counts, report["findings"]) == ([("card", TOTAL, PERMANENT)], [])


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(workspace, name):
    content, cause = REFUSED[name]
    assert cause in refusal(workspace, name, content)


@pytest.mark.parametrize(
    ("name", "budget"), [("a.png", ""), ("a.json", '[budget]\nparse_as = "card"')]
)
def test_a_name_and_a_description_are_enough_where_it_must_be_a_card(workspace, name, budget):
    card = {"name": "Ann", "description": words(10)}
    files = {"a.png": png(text_chunk("chara", card)), "a.json": card, "promptsize.toml": budget}
    assert workspace.write(files).json("count", name)["prompts"][0]["tokens"] == PERMANENT


def test_a_charx_may_be_named_as_the_jpeg_that_it_follows(workspace):
    workspace.write({"a.jpeg": SAME_CARD["behind a jpeg.charx"]})
    assert workspace.json("count", "a.jpeg")["prompts"][0]["tokens"] == TOTAL


def test_a_card_that_inflates_past_the_limit_is_refused(workspace):
    bomb = png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(b"A" * INFLATED_CARD_BYTES * 2, 1)))
    assert "32 MiB" in refusal(workspace, "a.png", bomb)
    bomb = archive({"card.json": b" " * (INFLATED_CARD_BYTES + 1)})
    assert "32 MiB" in refusal(workspace, "a.charx", bomb)


def test_a_guess_skips_strangers_but_not_corrupt_cards(workspace):
    names = "avatar.png", "converted.png", "package.json", "cut in the card.png"
    workspace.write({f"cards/{name}": REFUSED[name][0] for name in names})
    assert workspace.findings() == ["cards/cut in the card.png:1:1 unreadable"]


@pytest.mark.parametrize(
    "stray",
    [
        {"scenario": None},
        {"personality": ["kind"]},
        {"extensions": "{}"},
        {"extensions": {"depth_prompt": {"prompt": 4}}},
        {"character_book": None},
        {"alternate_greetings": [None]},
        {"character_book": {"entries": [{"keys": [], "content": None}]}},
        {"character_book": {"entries": [{"keys": [], "enabled": None}]}},
        {"character_book": {"entries": [{"keys": [], "extensions": "{}"}]}},
    ],
)
def test_a_mistyped_field_costs_only_itself(workspace, stray):
    report = workspace.write({"a.json": v2(**CARD["data"], **stray)}).json("check", "a.json")
    assert report["prompts"][0]["tokens"] == TOTAL
    assert [(f["rule"], f["severity"]) for f in report["findings"]] == [
        ("invalid-field", "warning")
    ]


def test_each_greeting_example_and_entry_has_its_own_count(workspace):
    card = v2(
        mes_example=f"{words(3)}\n<START>\n{words(2)}",
        alternate_greetings=[words(5), ""],
        character_book={"entries": [{"keys": ["a", "b"], "content": f"@@activate\n{words(8)}"}]},
    )
    [prompt] = workspace.write({"a.json": card}).json("count", "a.json")["prompts"]
    inner = [(each["name"], each["tokens"]) for part in prompt["parts"] for each in part["parts"]]
    # The second example is "<", "START", ">\n" and two words.
    assert inner == [
        *[("example 1", 4), ("example 2", 5)],
        *[("greeting 1", 11), ("greeting 2", 0), ("a, b", 8)],
    ]
    assert prompt["tokens"] == sum(part["tokens"] for part in prompt["parts"]) == 7 + 15


@pytest.mark.parametrize(
    "budget", ['model = "llama-3-8b-instruct"', 'sillytavern = { api = "text" }']
)
def test_only_tiktoken_under_chat_completion_adds_to_a_field(workspace, budget):
    workspace.write({"a.json": CARD, "promptsize.toml": f"[budget]\n{budget}"})
    assert workspace.json("count", "a.json")["prompts"][0]["tokens"] == 15


def analysed(name, data):
    return Project.open().edited({absolute(name): data}).analyse(absolute(name))


@given(
    st.sampled_from([name for name, each in SAME_CARD.items() if isinstance(each, bytes)]),
    st.floats(0, 1, exclude_max=True),
    st.binary(max_size=4),
    st.integers(0, 4),
)
def test_a_damaged_container_is_read_or_refused(name, place, junk, lost):
    data = SAME_CARD[name]
    at = int(place * len(data))
    analysis = analysed(name, data[:at] + junk + data[at + lost :])
    assert bool(analysis.prompts) != bool(analysis.failure)


def test_real_cards_and_lorebooks_are_counted(corpus):
    paths = [path for kind in ("cards", "lorebooks") for path in corpus.glob(f"{kind}/*/*")]
    failed = [path for path in paths if analysed(path, path.read_bytes()).failure]
    assert len(paths) > 20
    # ElizaOS characters are another program's format.
    assert [path.parent.name for path in failed] == ["elizaOS__characterfile"]
