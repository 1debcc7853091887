from tests.fixes.deferring.cases import ABOUT, TALK, budget
from tests.server.samples import card, card_in, png
from tests.server.test_cards import address, read, write
from tests.server.test_fixes import actions, carry_out


def test_a_move_is_made_in_the_json_view_of_a_png(editor, workspace):
    def with_copies(**fields):
        return {**fields, **card(**fields)}

    picture = png(with_copies(description=f"{ABOUT}\n{TALK}", mes_example=""))
    workspace.write({"cards/ann.png": picture, **budget("max_permanent_tokens = 60")})
    uri = address(editor, "cards/ann.png")
    editor.open("promptsize.toml")
    editor.open(uri, read(editor, uri))
    editor.until(lambda: editor.rules(uri) == ["over-budget"])
    action, *_ = actions(editor, uri, "word")
    assert [each["code"] for each in action["diagnostics"]] == ["over-budget"]
    carry_out(editor, action["edit"])
    assert 'never_trim = ["!description"]' in editor.text("promptsize.toml")
    editor.until(lambda: editor.rules(uri) == [])
    write(editor, uri, editor.text(uri))
    saved = card_in((workspace.folder / "cards/ann.png").read_bytes())
    assert saved == with_copies(description=ABOUT, mes_example=f"<START>\n{TALK}")
