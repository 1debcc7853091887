import pytest
from hypothesis import given, settings

from tests.fixes.test_invariants import FILES, SHARES, reusing_workspace, tokens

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


@settings(reusing_workspace, max_examples=60)
@given(file=FILES, share=SHARES)
def test_any_diff_applies(workspace, file, share):
    workspace.write(dict([file]))
    budget = max(1, int(tokens(file[0]) * share))
    check_diff(workspace, *file, "--lossy", "--max-input-tokens", budget)
