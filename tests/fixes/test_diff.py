import io
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from hypothesis import given, settings

from promptsize_linter.main import run
from tests.fixes.test_invariants import FILES, SHARES, reusing_workspace, tokens
from tests.server.samples import card, png

FILLER = "".join(f"{number}\n" for number in range(7))


def check_diff(workspace, name, text, *flags):
    """git, given the diff, must make the file that `fix` does."""
    command = ("fix", name, *flags)
    diff = workspace.write({name: text}).run(*command, "--diff").out
    assert workspace.read(name) == text
    workspace.run(*command)
    fixed = workspace.read(name)
    workspace.write({name: text, "fix.patch": diff}).git("apply", "--allow-empty", "fix.patch")
    assert workspace.read(name) == fixed
    return diff


@pytest.mark.parametrize(
    ("text", "hunks"),
    [
        ("a. \nb\n", "@@ -1,2 +1,2 @@\n-a. \n+a.\n b\n"),
        ("a. \nb", "@@ -1,2 +1,2 @@\n-a. \n+a.\n b\n\\ No newline at end of file\n"),
        ("a. \n\f\x1bb\n", "@@ -1,2 +1,2 @@\n-a. \n+a.\n \f\x1bb\n"),
        ("a\rb\nc. \nd\n", "@@ -1,3 +1,3 @@\n a\rb\n-c. \n+c.\n d\n"),
        (
            "a. \rb\r",
            "@@ -1 +1 @@\n-a. \rb\r\n\\ No newline at end of file\n"
            "+a.\rb\r\n\\ No newline at end of file\n",
        ),
        ("\ufeffa. \r\n", "@@ -1 +1 @@\n-\ufeffa. \r\n+\ufeffa.\r\n"),
        (
            f"a. \n{FILLER}b. \n\n\nc\n",
            "@@ -1,4 +1,4 @@\n-a. \n+a.\n 0\n 1\n 2\n"
            "@@ -6,7 +6,6 @@\n 4\n 5\n 6\n-b. \n+b.\n \n-\n c\n",
        ),
    ],
)
def test_a_diff_shows_three_lines_around_each_change(workspace, text, hunks):
    assert f"--- a/p.md\n+++ b/p.md\n{hunks}Would" in check_diff(workspace, "p.md", text)


@pytest.mark.parametrize(
    ("name", "link"), [("p.md", {"p.md": Path("real/p.md")}), ("to/p.md", {"to": Path("real")})]
)
def test_a_diff_names_the_file_behind_a_link(workspace, name, link):
    workspace.write({"real/p.md": "", **link})
    assert "--- a/real/p.md\n" in check_diff(workspace, name, "a. \n")


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("c.png", {"c.png": png(card(first_mes="b. \nc"))}),
        ("c.md", {"../outside.md": "b. \nc", "c.md": Path("../outside.md")}),
    ],
)
def test_git_skips_a_change_that_it_could_not_make(workspace, name, files):
    workspace.write({"a.md": "a. \n", **files, "z.md": "z. \n"})
    before = (workspace.folder / name).read_bytes()
    diff = workspace.run("fix", "--diff", "a.md", name, "z.md").out
    assert "\n# @@ -" in diff
    workspace.write({"fix.patch": diff}).git("apply", "fix.patch")
    assert (workspace.read("a.md"), workspace.read("z.md")) == ("a.\n", "z.\n")
    assert (workspace.folder / name).read_bytes() == before


def test_a_terminal_gets_control_characters_spelt_out(workspace):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    workspace.write({"p.md": "a. \n\f\x1bb\rc\n"})
    with redirect_stdout(Terminal()) as terminal:
        run(["fix", "--diff", "p.md"])
    assert " \\x0c\\x1bb\\rc\n" in terminal.getvalue()


@settings(reusing_workspace, max_examples=60)
@given(file=FILES, share=SHARES)
def test_any_diff_applies(workspace, file, share):
    workspace.write(dict([file]))
    budget = max(1, int(tokens(file[0]) * share))
    check_diff(workspace, *file, "--lossy", "--max-input-tokens", budget)
