import io
import json
import zipfile

import pytest

from tests.server.editor import Refused
from tests.server.samples import END, PICTURE, budget, card, card_in, png
from tests.workspace import words


def address(editor, name):
    # VS Code writes one slash where there is no host.
    return editor.uri(name).replace("file://", "promptsize-card:") + ".json"


def read(editor, uri):
    return editor.request("promptsize/readCard", uri=uri)["text"]


def write(editor, uri, text, **others):
    return editor.request("promptsize/writeCard", uri=uri, text=text, **others)


def test_a_png_is_edited_with_live_counts_and_keeps_its_picture(editor, workspace):
    workspace.write({"é ann.png": png(card(name="😀")), "promptsize.toml": budget(60)})
    uri = address(editor, "é ann.png")
    editor.open(uri, read(editor, uri))
    assert editor.text(uri) == json.dumps(card(name="😀"), indent=2, ensure_ascii=False) + "\n"
    before = editor.status(uri)["prompts"][0]["tokens"]
    editor.retype(uri, f'"{words(4)}"', f'"{words(54)}"')
    assert editor.status(uri)["prompts"][0]["tokens"] == before + 50
    assert editor.rules(uri) == ["over-budget"]
    assert editor.within(uri, editor.status(uri)["cut"]) == " word" * (before + 50 - 60)
    write(editor, uri, editor.text(uri))
    saved = (workspace.folder / "é ann.png").read_bytes()
    assert card_in(saved) == card(name="😀", first_mes=words(54))


def test_a_charx_keeps_its_assets(editor, workspace):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("card.json", json.dumps(card()))
        archive.writestr("assets/icon.png", PICTURE)
    workspace.write({"ann.charx": packed.getvalue()})
    uri = address(editor, "ann.charx")
    write(editor, uri, read(editor, uri).replace("Ann", "Bea"))
    with zipfile.ZipFile(workspace.folder / "ann.charx") as archive:
        assert json.loads(archive.read("card.json")) == card(name="Bea")
        assert archive.read("assets/icon.png") == PICTURE


def test_v1_copies_are_shown_once_and_stay_in_step_through_several_saves(editor, workspace):
    workspace.write({"ann.png": png({"name": "Ann", "first_mes": "Its own", **card()})})
    uri = address(editor, "ann.png")
    text = read(editor, uri)
    assert text.count("Ann") == 1
    write(editor, uri, text := text.replace("Ann", "Bea"))
    write(editor, uri, text.replace(words(10), "Tall"))
    expected = {"name": "Bea", "first_mes": "Its own", **card(name="Bea", description="Tall")}
    assert list(card_in((workspace.folder / "ann.png").read_bytes()).items()) == [*expected.items()]


def test_a_save_that_names_the_card_it_expects_spares_any_other(editor, workspace):
    workspace.write({"ann.png": png({"name": "Ann", **card()})})
    uri, file = address(editor, "ann.png"), workspace.folder / "ann.png"
    token = editor.request("promptsize/readCard", uri=uri)["token"]
    # The text is laid out differently from what is read back, and has no V1 copy.
    for name in ("Bea", "Bea", "Cy 😀"):
        token = write(editor, uri, json.dumps(card(name=name)), expected=token)["token"]

    file.write_bytes(other := png(card(name="Di")))
    with pytest.raises(Refused, match=r"-32803.*ann\.png has changed"):
        write(editor, uri, json.dumps(card()), expected=token)
    assert file.read_bytes() == other
    assert write(editor, uri, json.dumps(card())) is None
    assert card_in(file.read_bytes()) == card()


@pytest.mark.parametrize(
    "text, reason", [('{\n"data": ', "Line 2: Invalid JSON"), ("[]", "card"), (None, None)]
)
def test_nothing_is_written_but_a_changed_card(editor, workspace, text, reason):
    original = png(card(scenario="\ud83d"))
    workspace.write({"ann.png": original})
    uri = address(editor, "ann.png")
    if reason:
        with pytest.raises(Refused, match=f"-32803.*{reason}"):
            write(editor, uri, text)
    else:
        write(editor, uri, read(editor, uri))
    assert (workspace.folder / "ann.png").read_bytes() == original


@pytest.mark.parametrize(
    "name, reason", [("plain.png", "not a card"), ("gone.png", "No such file")]
)
def test_a_file_with_no_card_is_refused(editor, workspace, name, reason):
    workspace.write({"plain.png": PICTURE + END})
    with pytest.raises(Refused, match=f"-32803.*{reason}"):
        read(editor, address(editor, name))
