"""Cards and lorebooks as prose, in one shared window. Each test has files of its own."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.editors.samples import CARD, png, split_png
from tests.editors.vscode import vscode
from tests.editors.waiting import eventually
from tests.formats.sillytavern.samples import book
from tests.workspace import BIN, Workspace, words

BUDGET_FILE = """
[[prompt]]
files = ["tight/*"]
max_input_tokens = 170

[[prompt]]
files = ["worlds/*"]
max_context = 400
"""
# Many people have these on, and they would change a card that was only opened and saved.
TIDYING = {"files.trimTrailingWhitespace": True, "files.trimFinalNewlines": True}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("cards")).write({"promptsize.toml": BUDGET_FILE})


@pytest.fixture(scope="module")
def window(project, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with vscode(home, project.folder, path=[BIN], settings=TIDYING) as opened:
        yield opened


@pytest.fixture(autouse=True)
def closing_editors(window):
    yield
    window.run("View: Close All Editors")


def with_fields(**fields):
    return CARD | {"data": CARD["data"] | fields}


def save(window):
    window.run("File: Save")
    expect(window.page.locator(".tab.active.dirty")).to_have_count(0)


def test_quotation_marks_and_paragraphs_typed_into_a_png_are_there_after_a_reload(
    window, show, project
):
    card = with_fields(personality="unhurried  \r\nobservant")
    show("cards/odile.png", png(card))
    window.card_tab.get_by_role("img", name="odile.png").click()
    window.expect_tab("odile.png.prose")
    window.expect_marks("observant", "tint")
    before = int(re.search(r"\d+", window.count.inner_text())[0])

    window.point_at("observant")
    window.keyboard.press("End")
    window.keyboard.type('\n\n"Fog," she says.\nIt lifts')
    expect(window.line('"Fog," she says.')).to_be_visible()
    eventually(lambda: int(re.search(r"\d+", window.count.inner_text())[0]) > before + 7)
    save(window)
    typed = 'unhurried  \r\nobservant\r\n\r\n"Fog," she says.\r\nIt lifts'
    file = project.folder / "cards/odile.png"
    assert split_png(file.read_bytes()) == (with_fields(personality=typed), png())

    window.run("View: Close All Editors")
    window.page.reload()
    expect(window.page.get_by_role("tab", name="promptsize")).to_be_visible()
    window.open("cards/odile.png")
    window.card_tab.get_by_role("button", name="Edit as prose").click()
    expect(window.line('"Fog," she says.')).to_be_visible()
    expect(window.line("It lifts")).to_be_visible()


def test_a_pictures_tab_shows_the_count_and_leads_to_each_problem(window, show, project):
    show("tight/over.png", png(CARD))
    expect(window.card_tab.locator(".total")).to_contain_text("/ 170 tokens")
    expect(window.count).to_have_class(re.compile("error-kind"))
    expect(window.page.get_by_role("tab", name="over.png")).to_have_count(1)
    window.card_tab.locator(".problem", has_text="over the budget").click()
    window.expect_tab("over.png.prose")
    expect(window.line("budget ends")).to_be_visible()

    window.run("promptsize: Trim to Fit")
    window.apply_preview()
    expect(window.count).not_to_have_class(re.compile("error-kind"))
    save(window)
    card, _ = split_png((project.folder / "tight/over.png").read_bytes())
    assert (
        card["data"]["mes_example"].strip()
        == CARD["data"]["mes_example"].rpartition("\n<START>")[0]
    )
    window.open("tight/over.png")
    expect(window.card_tab.locator(".total")).to_be_visible()
    expect(window.card_tab.locator(".problem.error")).to_have_count(0)


def test_a_card_can_still_be_seen_as_a_plain_picture(window, show):
    show("cards/plain.png", png(CARD))
    expect(window.card_tab.locator(".total")).to_be_visible()
    window.run("View: Reopen Editor With...")
    window.choose("Image Preview")
    expect(window.page.locator(".statusbar")).to_contain_text("64x64")
    # Long enough for the extension to have taken the tab back, if it were going to.
    window.page.wait_for_timeout(1500)
    expect(window.page.locator(".statusbar")).to_contain_text("64x64")


def test_a_minified_lorebook_leads_to_its_entries_and_takes_a_new_one(window, show, project):
    sizes = {"Harbour": 30, "Bells": 50, "Fog": 40}
    entries = [
        {"comment": name, "content": f"{name} {words(size)}", "constant": True, "order": -at}
        for at, (name, size) in enumerate(sizes.items())
    ]
    show("worlds/senn.json", json.dumps(book(*entries), separators=(",", ":")))
    expect(window.count).to_contain_text("/ 100 tokens of always-on lore")
    expect(window.lens).to_contain_text("Edit as prose")
    window.count.click()
    rows = window.breakdown.locator(".row")
    expect(rows.filter(has_text="never sent").locator(".name")).to_have_text(["Fog"])
    window.breakdown.get_by_role("button", name="Sort by size").click()
    expect(rows.locator(".name")).to_have_text(["always on", "Bells", "Fog", "Harbour"])

    rows.filter(has_text="Fog").click()
    window.expect_tab("senn.json.prose")
    expect(window.page.locator('[id="status.editor.selection"]')).to_have_text("Ln 13, Col 1")
    window.point_at("=== Lore #2")
    for key in ("ArrowDown", "ArrowDown", "End", "Control+Backspace"):
        window.keyboard.press(key)
    window.keyboard.type("no")
    expect(window.count).not_to_have_class(re.compile("error-kind"))

    window.keyboard.press("Control+Home")
    window.lens.get_by_text("Add a lore entry").click()
    expect(window.page.locator('[id="status.editor.selection"]')).to_have_text("Ln 20, Col 7")
    window.keyboard.type("ferry, boat")
    save(window)
    saved = json.loads(project.read("worlds/senn.json"))["entries"]
    assert (saved["2"]["constant"], saved["3"]["key"]) == (False, ["ferry", "boat"])


def test_text_with_no_place_is_kept_and_can_be_saved_elsewhere(window, show, project):
    show("cards/stray.png", png(CARD))
    window.run("promptsize: Edit Character Card as Prose")
    window.point_at("=== Name")
    window.keyboard.press("Control+Home")
    window.keyboard.type("A thought\n")
    expect(window.count).to_have_text("Can't be saved yet")
    window.run("File: Save")
    expect(window.notifications).to_contain_text("Line 1: This text is above the first heading")
    assert (project.folder / "cards/stray.png").read_bytes() == png(CARD)
    window.save_instead_as("cards/stray.txt")
    window.expect_tab("stray.txt")
    assert project.read("cards/stray.txt").startswith("A thought\n=== Name ===\nOdile\n")
