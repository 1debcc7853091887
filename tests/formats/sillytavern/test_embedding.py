import base64
import io
import json
import re
import zipfile

import pytest

from promptsize.fixes.cards import open_card, save_card
from promptsize.formats.sillytavern.stored.containers import embed
from promptsize.project.project import Project
from tests.formats.sillytavern.samples import JPEG, archive, chunk, png, text_chunk, v2

COMMENT = chunk(b"tEXt", b"Comment\0Drawn by Ann")


def lore(*contents, **extra):
    return {"entries": [{"keys": [text], "content": text, **extra} for text in contents]}


def cards_in(data):
    found = re.findall(rb"(?s)(....)tEXt(chara|ccv3)\0([A-Za-z0-9+/=]*)", data)
    return {
        name.decode(): json.loads(base64.b64decode(text[: int.from_bytes(size) - len(name) - 1]))
        for size, name, text in found
    }


@pytest.mark.parametrize(
    ("old", "new", "spare", "expected"),
    [
        pytest.param(
            v2(scenario="a"),
            v2(scenario="b"),
            v2(scenario="a", tags=[1]) | {"scenario": "a"},
            v2(scenario="b", tags=[1]) | {"scenario": "b"},
            id="the field and its V1 copy follow",
        ),
        pytest.param(
            v2(tags=[3]),
            v2(tags=[3], scenario="b"),
            v2(),
            v2(scenario="b"),
            id="a new field is added",
        ),
        pytest.param(
            v2(scenario="a"),
            v2(scenario="b"),
            {"name": "Ann", "scenario": "a"},
            {"name": "Ann", "scenario": "b"},
            id="a V1 card follows",
        ),
        pytest.param(
            v2(scenario="a", first_mes="c"),
            v2(scenario="b", first_mes="d"),
            v2(scenario="its own", first_mes="c"),
            v2(scenario="its own", first_mes="d"),
            id="what differed is not lost",
        ),
        pytest.param(
            v2(character_book=lore("a", "b", "c", use_regex=False)),
            v2(character_book=lore("a", "c", use_regex=False)),
            v2(character_book=lore("a", "b", "c")),
            v2(character_book=lore("a", "c")),
            id="a removed entry goes from both",
        ),
    ],
)
def test_a_change_reaches_the_other_chunk(old, new, spare, expected):
    data = embed(png(text_chunk("chara", spare), text_chunk("ccv3", old)), json.dumps(new))
    assert cards_in(data) == {"chara": expected, "ccv3": new}


def test_a_spare_chunk_keeps_its_own_text_when_entries_change_places():
    def image(*order):
        def card(**texts):
            return v2(character_book={"entries": [{"id": e, "content": texts[e]} for e in order]})

        return card(a="A", b="B"), card(a="Own", b="B")

    def chunks(main, spare):
        return png(text_chunk("ccv3", main), text_chunk("chara", spare))

    main, spare = image("b", "a")
    saved = embed(chunks(*image("a", "b")), json.dumps(main))
    assert cards_in(saved) == {"ccv3": main, "chara": spare}


def test_a_v1_copy_follows_in_the_edited_card(workspace):
    workspace.write({"a.png": png(text_chunk("chara", v2(scenario="a") | {"scenario": "a"}))})
    path = workspace.folder / "a.png"
    assert json.loads(open_card(path).text) == v2(scenario="a")
    save_card(Project.open(), open_card(path), json.dumps(v2(scenario="b")))
    assert cards_in(path.read_bytes()) == {"chara": v2(scenario="b") | {"scenario": "b"}}


@pytest.mark.parametrize("kind", ["tEXt", "zTXt", "iTXt", "iTXt compressed"])
def test_only_the_cards_chunk_changes(kind):
    def image(card):
        return png(COMMENT, after=[text_chunk("Chara", card, kind), COMMENT]) + b"trailer"

    new = v2(scenario="longer than it was")
    assert embed(image(v2(scenario="a")), json.dumps(new)) == image(new)


@pytest.mark.parametrize("prefix", [b"", JPEG])
def test_other_archive_members_keep_their_bytes(prefix):
    members = {"a.png": png(), "card.json": v2(scenario="a"), "ü/z.bin": bytes(range(256))}
    old = archive(members)
    text = json.dumps(v2(scenario="longer than it was"))

    new = embed(prefix + old, text)

    first, card, last = (each.header_offset for each in zipfile.ZipFile(io.BytesIO(old)).infolist())
    assert new.startswith(prefix + old[first:card])
    assert old[last : old.index(b"PK\1\2")] in new
    for readable in new, new.removeprefix(prefix):
        written = zipfile.ZipFile(io.BytesIO(readable))
        contents = [(name, written.read(name)) for name in written.namelist()]
        assert contents == [*(members | {"card.json": text.encode()}).items()]
