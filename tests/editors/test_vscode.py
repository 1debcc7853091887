"""The extension's features, in one shared window. Each test has files of its own."""

import io
import json
import os
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.editors.samples import (
    BUDGET,
    BUDGET_FILE,
    CARD,
    FITTING,
    HISTORY,
    IDENTITY,
    IN_CODE,
    OPENING,
    OTHER_CARD,
    PROGRAM,
    STEPS,
    TOO_LONG,
    png,
    split_png,
    tokens,
)
from tests.editors.vscode import vscode
from tests.editors.waiting import eventually
from tests.workspace import BIN, Workspace, words


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    # The server is found in the workspace's environment.
    files = {"promptsize.toml": BUDGET_FILE, ".venv/bin/promptsize-lsp": BIN / "promptsize-lsp"}
    return Workspace(tmp_path_factory.mktemp("a project")).write(files | {"AGENTS.md": words(3)})


@pytest.fixture(scope="module")
def window(project, tmp_path_factory):
    with vscode(tmp_path_factory.mktemp("home"), project.folder) as opened:
        # Without a server, fail once here and not slowly in every test.
        opened.open("AGENTS.md")
        expect(opened.count).to_have_text("3 tokens")
        yield opened


def against_budget(text):
    return f"{tokens(text)} / {BUDGET} tokens"


def test_typing_changes_the_count_and_brings_the_overshoot(window, show):
    show("prompts/typing.md", FITTING)
    expect(window.count).to_have_text(against_budget(FITTING))
    expect(window.count).not_to_have_class(re.compile("has-background-color"))

    window.keyboard.press("Control+End")
    window.keyboard.type("Say hello")
    expect(window.count).to_have_text(against_budget(f"{FITTING}Say hello"))

    near = f"{FITTING}Say hello {words(BUDGET - tokens(FITTING) - 2)}"
    window.keyboard.insert_text(near.removeprefix(f"{FITTING}Say hello"))
    expect(window.count).to_have_text(f"{BUDGET} / {BUDGET} tokens")
    expect(window.count).to_have_class(re.compile("warning-kind"))

    window.keyboard.type(" extra")
    expect(window.count).to_have_text(f"{BUDGET + 1} / {BUDGET} tokens")
    expect(window.count).to_have_class(re.compile("error-kind"))
    expect(window.lens).to_contain_text("1 over")
    window.expect_marks("extra", "cut", "faded", "error")


def test_protected_text_is_marked_and_text_past_the_budget_is_faded(window, show):
    show("prompts/marks.md", TOO_LONG)
    window.expect_marks("# Identity", "tint", "lock")
    window.expect_marks("ferry pilot", "tint")
    window.expect_marks("# Steps")
    window.expect_marks("The ferry is old.")
    expect(window.line("# Steps")).to_contain_text(str(tokens(STEPS)))
    window.expect_marks("It still runs.", "faded")


def test_a_source_file_has_a_count_above_each_prompt_and_a_mark_in_each(project, window, show):
    project.write({"app/promptsize.toml": f"[budget]\nmax_input_tokens = {tokens(OPENING) + 2}"})
    show("app/pilot.py", PROGRAM)
    expect(window.lens).to_contain_text([f"{tokens(text)} / " for text in IN_CODE.values()])
    for shift in IN_CODE:
        window.expect_marks(f"{shift} shift budget ends.", "cut", "faded", "error")
    window.point_at("Night shift")
    expect(window.count).to_contain_text(f"{tokens(IN_CODE['Night'])} / ")
    window.point_at("import os")
    expect(window.count).to_be_hidden()
    expect(window.line("DAY_PROMPT")).not_to_contain_text("token")

    show("app/plain.py", "import sys\n")
    window.point_at("import sys")
    expect(window.lens).to_have_count(0)
    expect(window.count).to_be_hidden()


def test_hover_and_selection_give_counts(window, show):
    show("prompts/hover.md", FITTING)
    expect(window.count).to_have_text(against_budget(FITTING))
    hover = window.hover("Greet each")
    expect(hover).to_contain_text(re.compile(rf"Steps\D+{tokens(STEPS)} tokens"))
    expect(hover).to_contain_text("o200k_base")

    window.point_at("ferry pilot")
    window.keyboard.press("Home")
    window.keyboard.press("Shift+End")
    expect(window.count).to_contain_text(f"({tokens(IDENTITY.splitlines()[2])} selected)")


@pytest.mark.parametrize("way", ["quick-fix", "command"])
def test_trimming_to_fit_clears_the_overshoot(window, show, project, way):
    name = f"prompts/{way}.md"
    show(name, TOO_LONG)
    expect(window.count).to_have_text(against_budget(TOO_LONG))
    if way == "command":
        window.run("promptsize: Trim to Fit")
    else:
        window.point_at("It still runs.")
        window.quick_fix("Trim to fit")
        window.keyboard.press("Enter")
    window.apply_preview()

    expect(window.editor.locator(".squiggly-error")).to_have_count(0)
    window.run("File: Save")
    eventually(lambda: project.read(name).rstrip(), equals=FITTING.rstrip())
    expect(window.count).to_have_text(against_budget(project.read(name)))


def preview_a_move(window, show, project, folder):
    """Returns the prompt, and the file that its last section is to move to."""
    project.write({f"{folder}/promptsize.toml": f"[budget]\nmax_input_tokens = {BUDGET}\n"})
    show(f"{folder}/AGENTS.md", TOO_LONG)
    expect(window.count).to_have_text(against_budget(TOO_LONG))
    window.point_at("It still runs.")
    window.choose_quick_fix('Move "History" to docs/agents/history.md')
    expect(window.preview).to_contain_text(re.compile(r"Read\s\[History\]"))
    expect(window.preview.locator(".header", has_text="history.md")).to_be_visible()
    return project.folder / folder / "AGENTS.md", project.folder / folder / "docs/agents/history.md"


def test_one_click_moves_a_section_and_its_new_file_needs_no_saving(window, show, project):
    prompt, target = preview_a_move(window, show, project, "moved")
    assert not target.exists()
    window.apply_preview()
    window.expect_tab("AGENTS.md")
    expect(window.line("Read [History]")).to_be_visible()
    assert target.read_text() == HISTORY
    window.run("File: Save")
    pointer = "Read [History](docs/agents/history.md) when your task involves this topic."
    link = f"# History\n{pointer}\n"
    eventually(prompt.read_text, equals=FITTING + link)

    window.keyboard.press("Control+z")
    expect(window.line("It still runs.")).to_be_visible()
    eventually(lambda: not target.exists())


@pytest.mark.parametrize("changed", ["AGENTS.md", "history.md"])
def test_no_part_of_a_fix_is_applied_after_one_of_its_files_changed(window, show, project, changed):
    prompt, target = preview_a_move(window, show, project, folder := f"stale-{changed[:-3]}")
    if changed == prompt.name:
        window.open(f"{folder}/{changed}")
        window.point_at("Greet each")
        window.keyboard.type("x")
        window.page.get_by_role("tab", name="Preview: Move").click()
    else:
        project.write({target: "Mine"})
    window.apply_preview()
    expect(window.notifications).to_contain_text(f"{changed} has changed")
    window.run("Notifications: Clear All Notifications")
    window.expect_tab("AGENTS.md")
    expect(window.line("It still runs.")).to_be_visible()
    assert not target.exists() if changed == prompt.name else target.read_text() == "Mine"


def test_fix_all_makes_only_the_safe_trims(window, show, project):
    show("prompts/safe.md", TOO_LONG.replace("passenger.\n\n", "passenger. \n\n\n\n\n"))
    expect(window.count).to_contain_text("tokens")
    window.run("Fix All")
    expect(window.count).to_have_text(against_budget(TOO_LONG))
    window.run("File: Save")
    eventually(lambda: project.read("prompts/safe.md"), equals=TOO_LONG)


def test_the_breakdown_shows_names_as_text_and_jumps_to_them(window, show):
    markup = "Use `<b>bold</b>` &amp; more"
    text = f"{TOO_LONG}\n# {markup}\n"
    show("prompts/breakdown.md", text)
    expect(window.count).to_have_text(against_budget(text))
    window.count.click()

    view = window.breakdown
    expect(view.locator(".total")).to_have_text(against_budget(text))
    sizes = [tokens(IDENTITY), tokens(STEPS), tokens(f"{HISTORY}\n"), tokens(f"# {markup}\n")]
    expect(view.locator(".row .count")).to_have_text(list(map(str, sizes)))
    expect(view.locator(".row .name").last).to_contain_text("<b>bold</b>")
    policy = view.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy
    expect(view.locator("b")).to_have_count(0)
    bar, protected = (view.locator(each).bounding_box() for each in (".bar", ".bar .protected"))
    assert protected["width"] == pytest.approx(bar["width"] * sizes[0] / sum(sizes), abs=2)

    view.locator(".row", has_text="Steps").click()
    expect(window.page.locator('[id="status.editor.selection"]')).to_have_text("Ln 5, Col 1")


def test_a_floor_is_shown_as_one(window, show):
    show("prompts/floor.j2", words(7) + "{{ question }}")
    expect(window.count).to_have_text(f"≥7 / {BUDGET} tokens")
    window.count.click()
    expect(window.breakdown.locator(".total")).to_have_text(f"≥7 / {BUDGET} tokens")


def rewrite_personality(window, name):
    """Adds two tokens to the card in the active tab. Returns the card as it then is."""
    window.page.get_by_role("button", name="Open Character Card as JSON").click()
    window.expect_tab(f"{name}.json")
    expect(window.count).to_contain_text("tokens")
    before = int(re.search(r"\d+", window.count.inner_text())[0])
    window.expect_marks('"personality"', "tint", "lock")

    window.point_at('"personality"')
    for key in ("End", "ArrowLeft", "ArrowLeft"):
        window.keyboard.press(key)
    window.keyboard.type(" and fog")
    expect(window.count).to_have_text(f"{before + 2} tokens")
    return CARD | {"data": CARD["data"] | {"personality": CARD["data"]["personality"] + " and fog"}}


def test_a_png_card_survives_an_edit(window, show, project):
    show("cards/odile.png", png(CARD))
    edited = rewrite_personality(window, "odile.png")
    window.run("File: Save")
    file = project.folder / "cards/odile.png"
    eventually(lambda: split_png(file.read_bytes()), equals=(edited, png()))
    # VS Code doesn't reload a document that it still takes for unsaved.
    expect(window.page.locator(".tab.active.dirty")).to_have_count(0)

    file.write_bytes(png(CARD | {"data": CARD["data"] | {"name": "Changed elsewhere"}}))
    expect(window.line("Changed elsewhere")).to_be_visible()


@pytest.mark.parametrize("age", ["older", "newer"])
def test_another_card_in_the_file_is_only_overwritten_on_purpose(window, show, project, age):
    show(f"cards/{age}.png", png(CARD))
    edited = rewrite_personality(window, f"{age}.png")
    file, other = project.folder / f"cards/{age}.png", png(OTHER_CARD)
    file.write_bytes(other)
    if age == "older":
        os.utime(file, (0, 0))
    # This reads the other card, but the edit is still one of the first.
    window.run("File: Compare Active File with Saved")
    expect(window.page.locator(".monaco-diff-editor:visible")).to_contain_text("Somebody")
    window.page.get_by_role("tab", name=re.compile(rf"^{age}\.png\.json(,|$)")).click()

    window.run("File: Save")
    expect(window.dialog).to_contain_text(f"The card in {age}.png has changed")
    window.dialog.get_by_role("button", name="Cancel").click()
    expect(window.notifications).to_contain_text("Save As")
    assert file.read_bytes() == other

    window.notifications.get_by_role("button", name="Retry").click()
    window.dialog.get_by_role("button", name="Overwrite").click()
    eventually(lambda: split_png(file.read_bytes()), equals=(edited, png()))


@pytest.mark.parametrize("fate", ["renamed", "emptied"])
def test_the_text_of_a_card_that_is_gone_can_be_saved_as_json(window, show, project, fate):
    show(f"cards/{fate}.png", png(CARD))
    edited = rewrite_personality(window, f"{fate}.png")
    file = project.folder / f"cards/{fate}.png"
    if fate == "renamed":
        file.rename(file.with_name("elsewhere.png"))
    else:
        file.write_bytes(png())
    window.run("File: Save")
    expect(window.notifications).to_contain_text(f"There is no card in {fate}.png")
    assert not file.exists() if fate == "renamed" else file.read_bytes() == png()

    window.save_instead_as(f"cards/{fate}-copy.json")
    window.expect_tab(f"{fate}-copy.json")
    assert json.loads(project.read(f"cards/{fate}-copy.json")) == edited
    expect(window.page.get_by_role("tab", name=f"{fate}.png.json")).to_have_count(0)
    expect(window.page.get_by_role("tab", name=f"{fate}-copy.json")).to_have_count(1)
    window.run("Notifications: Clear All Notifications")


def test_a_png_card_is_trimmed_to_fit(window, show, project):
    project.write({"tight/promptsize.toml": "[budget]\nmax_input_tokens = 170\n"})
    show("tight/trimmed.png", png(CARD))
    window.run("promptsize: Open Character Card as JSON")
    expect(window.count).to_have_class(re.compile("error-kind"))
    window.run("promptsize: Trim to Fit")
    window.apply_preview()
    expect(window.count).not_to_have_class(re.compile("error-kind"))
    window.run("File: Save")

    def examples():
        card, _ = split_png((project.folder / "tight/trimmed.png").read_bytes())
        return card["data"]["mes_example"].strip()

    eventually(examples, equals=CARD["data"]["mes_example"].rpartition("\n<START>")[0])


def test_text_that_is_no_card_is_not_saved(window, show, project):
    show("cards/kept.png", png(CARD))
    window.run("promptsize: Open Character Card as JSON")
    window.point_at('"spec"')
    window.keyboard.press("End")
    window.keyboard.type("oops")
    expect(window.count).to_have_text("No token count")
    window.run("File: Save")
    expect(window.notifications).to_contain_text("Invalid JSON")
    assert (project.folder / "cards/kept.png").read_bytes() == png(CARD)
    window.notifications.get_by_role("button", name="Revert").click()


def test_a_charx_card_survives_an_edit(window, show, project):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("card.json", json.dumps(CARD))
        archive.writestr("assets/icon.png", png())
    show("cards/odile.charx", packed.getvalue())
    edited = rewrite_personality(window, "odile.charx")
    window.run("File: Save")

    def saved():
        with zipfile.ZipFile(project.folder / "cards/odile.charx") as archive:
            return json.loads(archive.read("card.json")), archive.read("assets/icon.png")

    eventually(saved, equals=(edited, png()))


def test_a_picture_without_a_card_is_refused_with_the_reason(window, show):
    show("photo.png", png())
    window.run("promptsize: Open Character Card as JSON")
    expect(window.notifications).to_contain_text(re.compile("no .*card", re.IGNORECASE))
    window.expect_tab("photo.png")
    window.run("Notifications: Clear All Notifications")


def test_an_unsaved_file_can_be_treated_as_a_prompt_until_a_restart(window, show):
    window.run("File: New Untitled Text File")
    window.expect_tab("Untitled-1")
    window.editor.click()
    window.keyboard.insert_text(words(7))
    expect(window.count).to_be_hidden()
    window.run("promptsize: Treat This File as a Prompt")
    expect(window.count).to_have_text("7 tokens")

    window.run("promptsize: Restart the Server")
    expect(window.count).to_be_hidden()
    show("prompts/restarted.md", FITTING)
    expect(window.count).to_have_text(against_budget(FITTING))
