import pytest

from tests.workspace import words

ENTRY = '[[prompt]]\nfiles = ["*.md"]\n'
BUNDLE = '[[bundle]]\nname = "both"\nfiles = ["b.md", "a.md"]\n'
# "#", the title and each line break are one token, so these sections are 9 and 14 tokens.
SECTIONS = f"# Role\n{words(5)}\n# Steps\n{words(10)}\n"


@pytest.mark.parametrize(
    ("budget", "files", "expected"),
    [
        ("max_input_tokens = 10", words(8), []),
        ("max_input_tokens = 10", words(9), ["a.md:1:40 near-budget"]),
        ("max_input_tokens = 10\nwarn_at = 1", words(10), ["a.md:1:45 near-budget"]),
        ("max_input_tokens = 10", words(11), ["a.md:1:50 over-budget"]),
        ("max_input_tokens = 0", words(11), []),
        ("max_context = 12\nmax_response_tokens = 2", words(11), ["a.md:1:50 over-budget"]),
        ("max_chars = 3", "\ufeffé😀\r\nxy", ["a.md:2:1 over-budget"]),
        ("max_bytes = 4", "é😀x", ["a.md:1:2 over-budget"]),
        ("max_lines = 2", "a\rb\r\nc", ["a.md:3:1 over-budget"]),
        ("max_lines = 3", "a\x0c\u2028\x85\nb\n", []),
        (
            "max_lines = 1\nmax_chars = 3",
            "a\nbcd",
            ["a.md:2:1 over-budget", "a.md:2:2 over-budget"],
        ),
        ("max_input_tokens = 1\n[rules]\nover-budget = 'off'", words(5), []),
        ("sections = { steps = 14 }", SECTIONS, []),
        ("sections = { steps = 5 }", SECTIONS, ["a.md:4:10 section-over-budget"]),
        ("sections = { Stesp = 5 }", SECTIONS, ["promptsize.toml:3:14 section-unmatched"]),
        ("max_input_tokens = 9", SECTIONS, ["a.md:3:1 over-budget"]),
        (
            "max_input_tokens = 8",
            SECTIONS,
            ["a.md:1:1 never-trim-over-budget", "a.md:2:25 over-budget"],
        ),
        ("never_trim = ['steps']", {"a.md": "word", "b.md": SECTIONS}, []),
        ("never_trim = ['Role', 'Step']", SECTIONS, ["promptsize.toml:3:23 never-trim-unmatched"]),
        (
            "[[prompt]]\nfiles = ['a.md', 'gone/*', '!x']",
            "word",
            ["promptsize.toml:4:18 unused-pattern"],
        ),
        ("[[prompt]]\nfiles = ['./a.md']", "word", []),
        ("[[prompt]]\nfiles = ['!a.md']", "word", ["promptsize.toml:4:9 unused-pattern"]),
        ("[[prompt]]\nfiles = []", "word", ["promptsize.toml:4:9 unused-pattern"]),
        (
            f"{BUNDLE}max_input_tokens = 5",
            {"a.md": words(3), "b.md": words(4)},
            ["a.md:1:5 over-budget"],
        ),
        (
            "max_input_tokens = 2",
            {"a.md": b"ok\n\xe9", "b.md": words(3)},
            ["a.md:2:1 unreadable", "b.md:1:10 over-budget"],
        ),
        ("", "<a>\n" * 201 + "</a>\n" * 201, ["a.md:1:1 unreadable"]),
        ("", "<a>\n" * 200 + "</a>\n" * 200, []),
    ],
)
def test_findings(workspace, budget, files, expected):
    workspace.write(files if isinstance(files, dict) else {"a.md": files})
    assert workspace.write({"promptsize.toml": ENTRY + budget}).findings() == expected


def test_a_bundle_is_judged_whichever_member_is_named(workspace):
    budget = f"[budget]\nmax_input_tokens = 6\n{BUNDLE}"
    workspace.write({"promptsize.toml": budget, "a.md": words(3), "b.md": words(4)})
    [finding] = workspace.json("check", "b.md")["findings"]
    assert finding["message"].startswith('Bundle "both": 7 tokens, 1 over the budget of 6')


def test_a_file_past_the_size_limit_is_refused(workspace):
    with (workspace.folder / "big.md").open("wb") as file:
        file.truncate(16 * 2**20 + 1)
    assert "unreadable The file is larger than the limit of 16 MiB" in (
        workspace.run("check", "big.md").out
    )


def test_a_card_overshoots_inside_its_escapes(workspace):
    card = '{"name": "A", "first_mes": "\\u0077ord\\nword word"}'
    workspace.write({"card.json": card})
    # Each field costs 6 and its text: 7 for the name, then 6 + "word", "\n", "word".
    assert workspace.findings("card.json", "--max-input-tokens", 16) == [
        f"card.json:1:{card.rindex(' word') + 1} over-budget"
    ]
