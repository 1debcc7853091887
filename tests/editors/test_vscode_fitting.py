"""Making a prompt fit when no trim does, in a window that has language models."""

import re

import pytest
from playwright.sync_api import expect

from tests.editors.samples import tokens
from tests.editors.vscode import vscode
from tests.editors.waiting import eventually
from tests.fixes.rewriting.model import faithful
from tests.server.samples import EXACT
from tests.server.test_shortening import REFUNDS, SHIPPING, WORDY
from tests.workspace import BIN, Workspace, words

SHORT = faithful(WORDY)
TO_FIT = "promptsize: Shorten with a Model to Fit"
IDENTITY = "# Identity\n\nYou are a ferry pilot.\n\n"
HISTORY = f"# History\n\n{words(120)}\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("a project"))
    # Every test shows that a workspace has no say in which model is used.
    settings = {"promptsize.rewriter": f"touch '{project.folder}/ran'"}
    yield project.write({".vscode/settings.json": settings, "models.json": []})
    assert not (project.folder / "ran").exists()


@pytest.fixture(scope="module")
def window(project, tmp_path_factory):
    with vscode(tmp_path_factory.mktemp("home"), project.folder, path=[BIN], models=True) as opened:
        yield opened


@pytest.fixture
def folder(project, request):
    return Workspace(project.folder / re.sub(r"\W", "", request.node.name)[5:])


@pytest.fixture
def show(window, project, folder):
    """Writes files with their budget, and opens the first."""

    def write_and_open(files, most, models=()):
        project.write({"models.json": list(models), "models.log": ""})
        folder.write(files | {"promptsize.toml": f"{EXACT}\nmax_input_tokens = {most}\n"})
        window.open(f"{folder.folder.name}/{next(iter(files))}")
        expect(window.count).to_contain_text(f"/ {most} tokens")

    yield write_and_open
    window.run("Notifications: Clear All Notifications")
    window.run("File: Save All Files")
    window.run("View: Close All Editors")


def expect_applied(window, folder, name, text):
    window.apply_preview()
    expect(window.page.locator(".tab.active.dirty")).to_contain_text(name.rpartition("/")[2])
    window.run("File: Save")
    eventually(lambda: folder.read(name), equals=text)


def test_the_model_that_the_user_picks_shortens_a_prompt_to_fit(window, show, folder, project):
    show({"system.md": WORDY}, tokens(SHORT), ["Slow", "Faithful"])
    window.point_at("# Refunds")
    window.choose_quick_fix("Shorten with a model to fit")
    expect(window.picker).to_contain_text("Faithful")
    assert project.read("models.log") == ""
    window.choose("Faithful")
    expect(window.notifications).to_contain_text("compares words")
    expect_applied(window, folder, "system.md", SHORT)


def test_one_section_is_shortened_though_the_prompt_is_still_over(window, show, folder):
    show({"system.md": WORDY}, tokens(SHORT), ["Faithful"])
    window.point_at("# Shipping")
    window.run("promptsize: Shorten This Section with a Model")
    result = REFUNDS + faithful(SHIPPING)
    expect(window.notifications).to_contain_text(f"still {tokens(result) - tokens(SHORT)} over")
    expect_applied(window, folder, "system.md", result)


def test_cancelling_stops_the_calls(window, show, project):
    show({"system.md": WORDY}, tokens(SHORT), ["Slow"])
    window.run(TO_FIT)
    expect(window.notifications).to_contain_text("passage 1 of at most 2")
    eventually(lambda: project.read("models.log").split(), equals=["asked"] * 2)
    window.press("Cancel")
    project.write({"models.json": ["Faithful"]})
    window.point_at("# Shipping")
    window.run("promptsize: Shorten This Section with a Model")
    expect(window.preview).to_be_visible()

    # Had the first run gone on, each empty answer would bring a retry.
    project.write({"models.log": "go\n"})
    eventually(lambda: project.read("models.log").count("answered") >= 2)
    window.apply_preview()
    expect(window.count).to_contain_text(f"{tokens(REFUNDS + faithful(SHIPPING))} / ")
    assert "asked" not in project.read("models.log")


@pytest.mark.parametrize(
    ("models", "message"),
    [([], "VS Code has no language model"), (["Forbidden"], "was refused access to Forbidden")],
    ids=["none", "forbidden"],
)
def test_a_model_that_cannot_be_had_is_said_plainly(window, show, models, message):
    show({"system.md": WORDY}, tokens(SHORT), models)
    window.run(TO_FIT)
    expect(window.notifications).to_contain_text(message)


def test_a_refusal_has_a_button_for_each_way_forward(window, show, folder):
    title = "[Old](command:workbench.action.closeWindow) $(zap) days"
    show({"AGENTS.md": IDENTITY + HISTORY.replace("History", title)}, 100)
    window.run("promptsize: Trim to Fit")
    buttons = window.notifications.locator(".monaco-button")
    expect(buttons).to_have_text(["Move Text", "Shorten with a Model", "Drop Section"])
    expect(window.notifications).to_contain_text("Old")
    expect(window.notifications.locator(".notification-list-item-message a")).to_have_count(0)
    window.press("Drop Section")
    expect_applied(window, folder, "AGENTS.md", IDENTITY)


def test_the_button_for_a_rewrite_asks_the_model(window, show, folder):
    show({"system.md": WORDY}, tokens(SHORT), ["Faithful"])
    window.run("promptsize: Trim to Fit")
    window.press("Shorten with a Model")
    expect_applied(window, folder, "system.md", SHORT)


def test_a_closed_import_is_moved_from_the_file_that_imports_it(window, show, folder):
    show({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": IDENTITY + HISTORY}, 100)
    window.run("promptsize: Trim to Fit")
    window.press("Move Text")
    window.apply_preview()
    window.expect_tab("AGENTS.md")
    expect(window.lens).to_contain_text(re.compile(r"in\sCLAUDE\.md\s·\s\d+\sleft"))
    assert folder.read("docs/agents/history.md") == HISTORY


def test_a_button_is_void_once_the_closed_import_has_changed(window, show, folder):
    show({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": IDENTITY + HISTORY}, 100)
    window.run("promptsize: Trim to Fit")
    expect(window.notifications).to_contain_text("Drop Section")
    window.open(f"{folder.folder.name}/AGENTS.md")
    window.keyboard.type("Hello\n")
    window.press("Drop Section")
    expect(window.notifications).to_contain_text("AGENTS.md has changed")


@pytest.mark.parametrize("name", ["AGENTS.md", "docs/rules.md"])
def test_an_imported_file_shows_the_overshoot_that_it_is_part_of(window, show, folder, name):
    imported, importer = IDENTITY + HISTORY, f"{words(100)}\n@{name}\n"
    show({name: imported, "CLAUDE.md": importer}, 200)
    size = f"{tokens(imported) + tokens(importer)} / 200 tokens in CLAUDE.md"
    expect(window.count).to_have_text(size)
    expect(window.count).to_have_class(re.compile("error-kind"))
    expect(window.lens).to_contain_text(size)
    expect(window.line("# History")).to_contain_text(f"{tokens(HISTORY)} tokens")
    expect(window.hover("# Identity")).to_contain_text("CLAUDE.md takes in this file, and is over")
    window.point_at("# History")
    window.choose_quick_fix("Move sections to fit CLAUDE.md")
    window.apply_preview()
    expect(window.count).not_to_have_class(re.compile("error-kind"))
