"""A card or a lorebook, edited as prose. In a card, each text costs 6 tokens of framing."""

import json

import pytest

from tests.formats.sillytavern.samples import archive, book
from tests.server.editor import EVERYTHING, Refused
from tests.server.samples import budget, card, card_in, in_every_encoding, png
from tests.server.test_cards import address, read, write
from tests.server.test_fixes import actions, carry_out, titled
from tests.workspace import words

LORE_BUDGET = "[budget]\nmax_context = 400\n"
"""A quarter of that is for lore."""


def prose(editor, name):
    return address(editor, name).removesuffix(".json") + ".prose"


@pytest.fixture
def show(editor, workspace):
    def write_and_open(name, content, settings=""):
        content = json.dumps(content) if isinstance(content, dict) else content
        workspace.write({name: content, "promptsize.toml": settings})
        editor.open(uri := prose(editor, name), read(editor, uri))
        editor.status(uri)
        return uri

    return write_and_open


def hints(editor, name):
    """Gives each hint with the last word before it."""
    found = editor.ask("inlayHint", name, range=EVERYTHING)
    before = (editor.text(name)[: editor.offset(name, each["position"])] for each in found)
    return [
        (text.strip(" =").split()[-1], each["label"])
        for text, each in zip(before, found, strict=True)
    ]


def always_on(*sizes):
    entries = [{"content": words(size), "constant": True, "comment": f"E{size}"} for size in sizes]
    return book(*(each | {"order": -at} for at, each in enumerate(entries)))


@in_every_encoding
def test_marks_and_counts_stand_at_the_text_they_are_about(editor, show):
    description = '😀 "Tall"\r\n=== Name ===\r\nend'
    uri = show("ann.png", png(card(description=description, first_mes=words(60))), budget(70))
    status = editor.status(uri)
    assert [editor.within(uri, each) for each in status["neverTrim"]] == [
        "Ann",
        '😀 "Tall"\n\\=== Name ===\nend',
    ]
    over = status["prompts"][0]["tokens"] - 70
    assert editor.within(uri, status["cut"]) == " word" * over
    assert ("message", "66 tokens") in hints(editor, uri)
    for place in ("=== First message", " word"):
        assert editor.hover(uri, place).replace("*", "").startswith("first_mes: 66 tokens")


@pytest.mark.parametrize("name", ["ann.png", "ann.json"])
def test_quotes_and_paragraphs_are_counted_as_typed_and_saved(editor, workspace, show, name):
    stored = {"first_mes": words(4), **card()}
    uri = show(name, png(stored) if name.endswith("png") else stored)
    before = editor.status(uri)["prompts"][0]["tokens"]
    editor.retype(uri, f"===\n{words(4)}\n", f'===\n{words(4)}\n\n"{words(9)}\n')
    # The line breaks and the quotation mark are one token each.
    assert editor.status(uri)["prompts"][0]["tokens"] == before + 11
    write(editor, uri, editor.text(uri))
    data, greeting = (workspace.folder / name).read_bytes(), f'{words(4)}\n\n"{words(9)}'
    saved = card_in(data) if name.endswith("png") else json.loads(data)
    assert saved == {"first_mes": greeting, **card(first_mes=greeting)}


def test_a_file_keeps_its_bom_its_line_endings_and_its_layout(editor, workspace, show):
    text = "\ufeff" + json.dumps(always_on(3), indent=4).replace("\n", "\r\n")
    uri, file = show("world.json", text.encode()), workspace.folder / "world.json"
    write(editor, uri, editor.text(uri).replace("Keys:", "Keys: inn").replace("\n", "\r\n"))
    assert file.read_bytes().decode() == text.replace(
        "[]", "[\r\n" + " " * 16 + '"inn"\r\n' + " " * 12 + "]"
    )


@pytest.mark.parametrize("name", ["ann.png", "ann.charx", "ann.json"])
def test_saving_without_an_edit_changes_no_byte(editor, workspace, show, name):
    stored = card(description="a\r\n=== Scenario ===\r\0\n\n", scenario="\ud83d ")
    data = {
        "png": png(stored),
        "charx": archive({"card.json": stored}),
        "json": json.dumps(stored).encode(),
    }
    uri = show(name, data[name[4:]])
    write(editor, uri, editor.text(uri))
    assert (workspace.folder / name).read_bytes() == data[name[4:]]


def test_a_mistake_keeps_the_counts_and_blocks_saving_and_fixes(editor, workspace, show):
    uri = show("ann.png", original := png(card(first_mes=f"{words(40)}   \n\n\n\nend")), budget(30))
    editor.retype(uri, "Ann\n", "Ann\n=== Looks ===\n")
    status = editor.status(uri)
    assert status["prompts"] and status["mistake"].startswith("Line 3: This is no heading")
    (mistake,) = (each for each in editor.diagnostics[uri] if each["code"] == "unreadable")
    assert editor.within(uri, mistake["range"]) == "=== Looks ==="
    with pytest.raises(Refused, match="Line 3: This is no heading"):
        write(editor, uri, editor.text(uri))
    with pytest.raises(Refused, match="until this is mended: Line 3"):
        editor.command("trimToFit", uri)
    assert (workspace.folder / "ann.png").read_bytes() == original


def test_a_long_field_has_a_size_for_each_paragraph(editor, show):
    description = f"{words(99)} one\n{words(59)} two\n\nshort\nlines"
    uri = show("ann.json", card(description=description))
    assert hints(editor, uri)[1:5] == [
        ("Description", "171 tokens · never-trim"),
        ("one", "101 tokens"),
        ("two", "61 tokens"),
        ("lines", "3 tokens"),
    ]


def test_a_heading_counts_with_the_paragraph_below_it(editor, show):
    uri = show("world.json", book({"content": f"{words(99)} one\n\n# Two\n\n{words(59)} two"}))
    assert hints(editor, uri)[1:] == [("one", "101 tokens"), ("two", "63 tokens")]


def test_the_outline_has_the_headings_in_the_order_shown(editor, show):
    entries = [{"content": words(3), "key": ["inn"]}, {"content": words(5), "constant": True}]
    uri = show("world.json", book(*entries, {"comment": "Empty"}))
    outline = [(each["name"], each.get("detail")) for each in editor.ask("documentSymbol", uri)]
    assert outline == [("inn", "3 tokens"), ("Lore #1", "5 tokens"), ("Empty", None)]


DIALOGUE = '{{user}}: Where to?\r\n{{char}}: "Over the water, ' + words(60) + '."'
PLACE = f"The Gull Inn is a tavern by the quay. The Gull Inn has {words(60)}."
FREED = "[budget]\nmax_permanent_tokens = 40\nnever_trim = ['!description']\n"
EXAMPLES = f"<START>\r\n{{{{user}}}}: Hi\r\n<START>\r\n{{{{user}}}}: {words(60)}"
KEYED = {"keys": ["inn"], "content": words(120), "enabled": True, "constant": True}


@pytest.mark.parametrize(
    "fields, settings, title",
    [
        ({"mes_example": EXAMPLES}, budget(60), "Trim to fit"),
        ({"description": f"Ann is tall.\r\n\r\n{DIALOGUE}"}, FREED, "Move the example dialogue"),
        ({"description": f"Ann is tall.\r\n\r\n{PLACE}"}, FREED, "Move the text about"),
        ({"description": f"Ann is tall.\n\n{DIALOGUE}"}, FREED.partition("never")[0], "Free"),
        ({"character_book": {"entries": [KEYED]}}, LORE_BUDGET, "Make"),
    ],
    ids=lambda each: each if isinstance(each, str) and "[" not in each else "",
)
def test_a_quick_fix_does_in_the_prose_what_it_does_in_the_json(
    editor, workspace, show, fields, settings, title
):
    uri, as_json = show("ann.png", png(card(**fields)), settings), address(editor, "ann.png")
    editor.open("promptsize.toml")
    editor.open(as_json, read(editor, as_json))
    offered = {each: actions(editor, each, "Ann") for each in (as_json, uri)}
    assert [each["title"] for each in offered[uri]] == [each["title"] for each in offered[as_json]]
    for found in offered.values():
        edit = titled(found, title)["edit"]
        own = [
            each for each in edit["documentChanges"] if "toml" not in each["textDocument"]["uri"]
        ]
        carry_out(editor, {"documentChanges": own})
    write(editor, uri, editor.text(uri))
    saved = card_in((workspace.folder / "ann.png").read_bytes())
    # Text that moves takes the line endings of the field that it moves to.
    texts = (json.dumps(each) for each in (saved, json.loads(editor.text(as_json)), card(**fields)))
    in_prose, in_json, original = (json.loads(each.replace(r"\r", "")) for each in texts)
    assert in_prose == in_json != original


def test_greetings_and_entries_are_added_by_a_lens_and_removed_at_their_heading(
    editor, workspace, show
):
    uri = show("ann.json", card(alternate_greetings=["Old"]))
    for lens in editor.ask("codeLens", uri)[1:]:
        editor.request("workspace/executeCommand", **lens["command"])
        carry_out(editor, [p for m, p in editor.received if m == "workspace/applyEdit"][-1]["edit"])
    editor.retype(uri, "Greeting 2 ===\n", "Greeting 2 ===\nNew")
    carry_out(
        editor, titled(actions(editor, uri, "=== Greeting 1"), "Remove this greeting")["edit"]
    )
    write(editor, uri, editor.text(uri))
    data = json.loads(workspace.read("ann.json"))["data"]
    assert data["alternate_greetings"] == ["New"]
    assert [each["comment"] for each in data["character_book"]["entries"]] == ["New entry"]


def test_a_card_that_is_open_twice_has_the_count_of_each_text(editor, show):
    uri = show("ann.json", card())
    editor.open("ann.json")
    before = editor.status(uri)["prompts"][0]["tokens"]
    editor.retype(uri, words(10), words(15))
    editor.retype("ann.json", words(10), words(11))
    editor.settle()
    counts = [editor.status(each)["prompts"][0]["tokens"] for each in (uri, "ann.json")]
    assert counts == [before + 5, before + 1]
    assert read(editor, editor.status("ann.json")["proseUri"]).startswith("=== Name ===\nAnn")


def test_the_view_follows_what_it_does_not_show_and_the_loss_of_its_card(editor, workspace, show):
    lore = always_on(60, 61)
    uri = show("world.json", lore, LORE_BUDGET)
    assert [
        editor.within(uri, each).partition(" ===")[0] for each in editor.status(uri)["neverSent"]
    ] == ["=== Lore #1: E61"]
    lore["entries"]["1"]["order"] = 100
    workspace.write({"world.json": json.dumps(lore)})
    editor.settle()
    assert [
        editor.within(uri, each).partition(" ===")[0] for each in editor.status(uri)["neverSent"]
    ] == ["=== Lore #0: E60"]
    (workspace.folder / "world.json").unlink()
    editor.settle()
    assert "No such file" in editor.status(uri)["unreadable"]


def test_overwriting_another_card_puts_back_all_of_the_one_that_was_edited(editor, workspace, show):
    own = book({"content": "a", "order": 1}, {"content": "b", "order": 2})
    uri = show("world.json", own)
    began_as = editor.request("promptsize/readCard", uri=uri)["token"]
    other = json.dumps(book({"content": "x", "probability": 5}, {"content": "a", "order": 1}))
    workspace.write({"world.json": other})
    text = editor.text(uri).replace("\nb\n", "\nc\n")
    with pytest.raises(Refused, match="other settings are unknown"):
        write(editor, uri, text, beganAs="forgotten")
    assert workspace.read("world.json") == other
    write(editor, uri, text, beganAs=began_as)
    own["entries"]["1"]["content"] = "c"
    assert json.loads(workspace.read("world.json")) == own


def test_a_change_to_what_the_view_does_not_show_is_no_conflict(editor, workspace, show):
    uri = show("ann.json", card())
    token = editor.request("promptsize/readCard", uri=uri)["token"]
    workspace.write({"ann.json": json.dumps(card(tags=["new"]))})
    write(editor, uri, editor.text(uri).replace("Ann", "Bea"), expected=token, beganAs=token)
    assert json.loads(workspace.read("ann.json")) == card(name="Bea", tags=["new"])


def test_a_card_that_is_not_open_is_described_with_places_in_its_prose(editor, workspace):
    workspace.write({"ann.png": png(card(first_mes=words(30))), "promptsize.toml": budget(50)})
    uri = prose(editor, "ann.png")
    described = editor.request("promptsize/describeCard", uri=uri)
    editor.open(uri, read(editor, uri))
    assert described["prompts"] == editor.ask("promptsize/breakdown", uri)
    (finding,) = described["diagnostics"]
    assert editor.within(uri, finding["range"]) == " word" * (7 + 16 + 36 - 50)


def test_a_v1_copy_says_that_it_is_not_sent(editor):
    editor.open("ann.json", json.dumps({"name": "Ann", "first_mes": "Own", **card()}))
    assert hints(editor, "ann.json")[:2] == [
        ('{"name":', "V1 copy, not sent"),
        ('"first_mes":', "V1 copy, not sent · differs from data.first_mes"),
    ]
    assert "SillyTavern sends data.first_mes" in editor.hover("ann.json", "Own")
    assert "V1" not in editor.hover("ann.json", words(10))
