"""What a person does and sees in a VS Code window."""

import re

from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

from tests.editors.waiting import eventually

TRY_AGAIN_MS = 15_000
# Decorations have generated class names, so they are recognised by how they are drawn.
MARKS_ON_LINE = """async (editor, text) => {
  await new Promise(requestAnimationFrame);
  const lines = [...editor.querySelectorAll(".view-line")];
  const line = lines.find(each => each.textContent.replace(/\\s/g, " ").includes(text));
  if (!line) return ["no such line"];
  const middle = line.getBoundingClientRect().top + line.offsetHeight / 2;
  const drawn = (selector, pseudo) =>
    [...editor.querySelectorAll(selector)]
      .filter(each => {
        const box = each.getBoundingClientRect();
        return box.top < middle && middle < box.bottom;
      })
      .map(each => getComputedStyle(each, pseudo));
  const marks = {
    tint: drawn(".cdr[class*=ced-]").some(s => s.backgroundColor !== "rgba(0, 0, 0, 0)"),
    lock: drawn(".cgmr").some(s => s.backgroundImage.includes("lock-")),
    cut: drawn(".view-line span", "::before").some(s => s.width === "3px"),
    faded: drawn(".view-line span").some(s => s.opacity < 1),
    error: drawn(".squiggly-error").length > 0,
    cursor: drawn(".focused .cursor").length > 0,
  };
  return Object.keys(marks).filter(name => marks[name]);
}"""


class Window:
    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.keyboard = page.keyboard
        self.editor = page.locator(".editor-group-container.active .monaco-editor").first
        self.picker = page.locator(".quick-input-widget")
        self.lens = self.editor.locator(".codelens-decoration")
        self.count = page.locator('[id="promptsize.promptsize.tokens"]')
        self.notifications = page.locator(".notifications-toasts")
        self.dialog = page.locator(".monaco-dialog-box")
        self.preview = page.locator(".multiDiffEditor")
        self.breakdown = self._webview("[src*='purpose=webviewView']")
        self.card_tab = self._webview("[src*='=promptsize.']:not([src*='purpose=']):visible")

    def _webview(self, which):
        return self.page.frame_locator(f"iframe.webview{which}").frame_locator("#active-frame")

    def open(self, name):
        self._pick(str(self.folder / name), name.rpartition("/")[2])
        self.expect_tab(name.rpartition("/")[2])

    def expect_tab(self, title):
        tab = self.page.locator(".editor-group-container.active .tab.active .label-name")
        expect(tab).to_have_text(title)

    def run(self, command):
        self._pick(f">{command}", command)

    def _pick(self, typed, label):
        def pick():
            self.picker.locator("input[type=text]").fill(typed, timeout=TRY_AGAIN_MS)
            self.choose(label, timeout=TRY_AGAIN_MS)

        self._in_menu("F1", pick)

    def _in_menu(self, key, use):
        """Reopens the menu until `use` works: entries arrive late, and lost focus closes it."""

        def attempt():
            self.keyboard.press(key)
            try:
                use()
            except TimedOut:
                self.keyboard.press("Escape")
                return False
            return True

        eventually(attempt)

    def choose(self, label, **options):
        entries = self.picker.locator(".label-name")
        entries.get_by_text(label, exact=True).first.click(**options)
        self._rest_mouse()

    def _rest_mouse(self):
        # Left where it is, the mouse would raise a hover over the next thing to click.
        self.page.mouse.move(0, 0)

    def line(self, text):
        """The visible line that holds `text`."""
        spaced = r"\s".join(map(re.escape, text.split(" ")))
        return self.editor.locator(".view-line").filter(has_text=re.compile(spaced))

    def _marks(self, text):
        return set(self.editor.evaluate(MARKS_ON_LINE, text))

    def expect_marks(self, text, *marks):
        eventually(lambda: self._marks(text) - {"cursor"}, equals=set(marks))

    def point_at(self, text):
        """Clicks near the start of a line. Playwright's own click may scroll the editor away."""

        def attempt():
            self.keyboard.press("Escape")  # A hover could be in the way.
            if box := self.line(text).bounding_box():
                self.page.mouse.click(box["x"] + 30, box["y"] + box["height"] / 2)
                self._rest_mouse()
            return "cursor" in self._marks(text)

        eventually(attempt)

    def hover(self, text):
        self.point_at(text)
        self.run("Show or Focus Hover")
        return self.editor.locator(".monaco-hover:visible")

    def quick_fix(self, title):
        """Opens the menu at the cursor, and waits until its first choice has this title."""
        entry = self.page.locator(".action-widget .monaco-list-row.focused", has_text=title)
        self._in_menu("Control+.", lambda: entry.wait_for(timeout=TRY_AGAIN_MS))

    def choose_quick_fix(self, title):
        entry = self.page.locator(".action-widget .monaco-list-row", has_text=title)
        self._in_menu("Control+.", lambda: entry.wait_for(timeout=TRY_AGAIN_MS))
        # A layer over the menu keeps the mouse out until it moves.
        while "focused" not in entry.get_attribute("class"):
            self.keyboard.press("ArrowDown")
        self.keyboard.press("Enter")

    def apply_preview(self):
        self.page.locator(".editor-actions").get_by_role("button", name="Apply Fix").click()
        self._rest_mouse()

    def press(self, button):
        """Presses a button in a notification."""
        self.notifications.get_by_role("button", name=button, exact=True).click()
        self._rest_mouse()

    def save_instead_as(self, name):
        """Takes the way out that VS Code offers after a failed save."""
        self.notifications.get_by_role("button", name="Save As").click()
        path = self.picker.locator("input[type=text]")
        expect(path).to_have_value(re.compile(r"\.(json|prose)$"))
        path.fill(str(self.folder / name))
        self.picker.get_by_role("button", name="OK").click()
