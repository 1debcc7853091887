"""Takes the manual's pictures, and pictures of each feature in four themes under build/."""

import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.samples import png
from tests.editors.vscode import vscode
from tests.workspace import BIN, REPOSITORY, Workspace

GALLERY = REPOSITORY / "build/screenshots"
THEMES = {
    "vs-dark": "Dark Modern",
    "vs": "Light Modern",
    "hc-black": "Dark High Contrast",
    "hc-light": "Light High Contrast",
}
LOOK = {
    "breadcrumbs.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.fontSize": 13,
    "editor.occurrencesHighlight": "off",
    "editor.scrollBeyondLastLine": False,
    "editor.stickyScroll.enabled": False,
}
CARD_BUDGET = """
[[prompt]]
files = ["*.png"]
max_context = 4096
max_response_tokens = 300
max_permanent_tokens = 220
"""


def scenes(window):
    """Sets up each scene, then yields its name."""
    window.open("prompts/support.md")
    window.run("promptsize: Explain This Prompt")
    window.expect_marks("# Identity", "tint", "lock")
    expect(window.breakdown.locator(".excess")).to_be_visible()
    expect(window.line("# Steps")).to_contain_text("tokens")
    expect(window.lens).to_be_visible()
    window.point_at("Customer: My chain")
    window.keyboard.press("Home")
    window.keyboard.press("Shift+End")
    expect(window.count).to_contain_text("selected")
    yield "selection"

    expect(window.hover("the old one")).to_contain_text("Total")
    yield "hover"

    window.point_at("Customer: The rear light")
    window.keyboard.press("End")
    window.quick_fix("Trim to fit")
    yield "quick-fixes"

    window.keyboard.press("Escape")
    window.open("tavern/maren.png")
    expect(window.card_tab.locator(".problem").first).to_be_visible()
    yield "card-tab"

    window.run("promptsize: Edit Character Card as Prose")
    window.expect_marks("exact, dry", "tint", "lock")
    expect(window.line("budget ends")).to_be_visible()
    expect(window.breakdown.locator(".bar .reply")).to_be_visible()
    yield "card"

    window.open("promptsize.toml")
    expect(window.hover("max_input_tokens")).to_be_visible()
    yield "budget-file"
    window.run("View: Close All Editors")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "fernway")
        shutil.copytree(REPOSITORY / "examples", folder)
        card = png(json.loads((REPOSITORY / "examples/lighthouse/maren.json").read_text()))
        Workspace(folder).write({"tavern/maren.png": card, "tavern/promptsize.toml": CARD_BUDGET})
        with vscode(home, folder, path=[BIN], settings=LOOK, scale=1.5) as window:
            window.page.set_viewport_size({"width": 1240, "height": 980})
            for kind, theme in THEMES.items():
                window.run("Preferences: Color Theme")
                window.picker.get_by_placeholder("Color Theme").fill(theme)
                window.choose(theme)
                expect(window.page.locator(f".monaco-workbench.{kind}")).to_be_visible()
                for scene in scenes(window):
                    path = GALLERY / f"{scene}-{kind}.png"
                    window.page.screenshot(path=path, animations="disabled")
    shutil.copy(GALLERY / "quick-fixes-vs-dark.png", REPOSITORY / "docs/images/editor.png")
    shutil.copy(GALLERY / "card-vs-dark.png", REPOSITORY / "docs/images/card.png")


if __name__ == "__main__":
    main()
