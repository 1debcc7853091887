import json
import os
import shutil
import subprocess
import sys

import pytest

import promptsize
from tests.tokenizers.reference import reference
from tests.workspace import BIN, REPOSITORY, words

PROMPT = f"# Role\n{words(5)}\n# Steps\n{words(10)}\n"


def run_process(*arguments, text=b"", **environment):
    command = [BIN / "promptsize", *arguments]
    return subprocess.run(command, input=text, capture_output=True, env=os.environ | environment)


def test_real_prompts_count_as_tiktoken_counts_them(workspace, corpus):
    paths = sorted((corpus / "system-prompts").rglob("*.md"))
    assert len(paths) > 40
    for name in ("o200k_base", "cl100k_base"):
        prompts = workspace.json("count", "--tokenizer", name, *paths)["prompts"]
        texts = [path.read_text(encoding="utf-8-sig") for path in paths]
        expected = [len(reference(name).encode_ordinary(text)) for text in texts]
        assert [prompt["tokens"] for prompt in prompts] == expected
        assert [sum(part["tokens"] for part in prompt["parts"]) for prompt in prompts] == expected


def test_check_as_text(workspace):
    workspace.write({"a.md": PROMPT, "AGENTS.md": "word"})
    workspace.write({"promptsize.toml": "[[prompt]]\nfiles = ['a.md']\nmax_input_tokens = 20"})
    assert workspace.run("check") == (
        1,
        "a.md:4:40: over-budget 23 tokens, 3 over the budget of 20 (o200k_base). "
        "Largest: Steps 14. Never-trim: 9. See promptsize explain.\n"
        "Checked 2 prompts (1 with no budget): 1 error.\n",
        "",
    )


def test_count_as_json(workspace):
    report = workspace.write({"a b/é.md": PROMPT}).json("count", "a b/é.md", "--max-context", 9)
    [prompt] = report["prompts"]
    assert (report["version"], report["findings"]) == (1, [])
    expected = {"path": "a b/é.md", "name": None, "format": "markdown", "tokenizer": "o200k_base"}
    expected |= {"exact": True, "floor": False, "tokens": 23, "budget": 9, "never_trim_tokens": 9}
    assert prompt.items() >= (expected | {"permanent_tokens": None}).items()
    assert [(p["name"], p["line"], p["tokens"], p["never_trim"]) for p in prompt["parts"]] == [
        ("Role", 1, 9, True),
        ("Steps", 3, 14, False),
    ]


def test_explain_shows_shares_and_origins(workspace):
    workspace.write({"a.md": PROMPT, "promptsize.toml": "[budget]\n\nmax_input_tokens = 20"})
    status, out, _ = workspace.run("explain", "a.md", "--max-context", 99)
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert "Role 9 39% ███████▉ never-trim" in lines
    assert "max_input_tokens = 20 from promptsize.toml:3" in lines
    assert "max_context = 99 from the command line" in lines


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("check a.md --max-input-tokens 23", 0),
        ("check a.md --max-input-tokens 23 --strict", 1),
        ("check a.md --max-input-tokens 22", 1),
        ("count a.md --max-input-tokens 1", 0),
        ("count bad.md", 1),
        ("check", 0),
        ("check --strict", 1),
        ("check missing.md", 2),
        ("check --config missing.toml", 2),
        ("check a.md --model nope", 2),
        ("check a.md --max-input-tokens -1", 2),
        ("check a.md --max-context 5 --max-response-tokens 9", 2),
        ("", 2),
    ],
)
def test_exit_status(workspace, arguments, status):
    workspace.write({"a.md": PROMPT, "bad.md": b"\xff"})
    assert workspace.run(*arguments.split()).status == status


@pytest.mark.parametrize("flags", [[], ["--tokenizer", "estimate"]])
def test_init_leaves_room_to_pass_strictly(workspace, flags):
    card = {"name": "A", "first_mes": words(300)}
    workspace.write({"AGENTS.md": words(95), "a/AGENTS.md": "word", "vendor/AGENTS.md": words(999)})
    workspace.write({"prompts/[x].md": words(1990), "prompts/README.md": words(9999)})
    workspace.write({"anywhere/card.json": card, "package.json": {"name": "x"}})
    assert workspace.run("init", *flags).status == 0
    assert workspace.run("check", "--strict").status == 0
    prompts = workspace.json("count")["prompts"]
    assert len(prompts) == 4
    assert max(each["budget"] for each in prompts) < 2 * max(each["tokens"] for each in prompts)
    assert all(each["budget"] for each in prompts)

    written = workspace.read("promptsize.toml")
    assert workspace.run("init").status == 2
    assert workspace.read("promptsize.toml") == written


def test_init_lets_no_prompt_more_than_double(workspace):
    sizes = {"huge": 19_000, "small": 307, "a": 2000, "b": 2100, "c": 2500}
    workspace.write({f"{name}/AGENTS.md": words(size) for name, size in sizes.items()})
    opening = "You are a clerk. Always weigh each parcel, and never guess its weight."
    code = {"LONG_PROMPT": words(900), "SHORT_PROMPT": words(90)}
    workspace.write({"bot.py": "".join(f'{k} = "{opening} {v}"\n' for k, v in code.items())})
    assert workspace.run("init").status == 0
    prompts = workspace.json("count")["prompts"]
    assert len(prompts) == 7
    assert all(1.2 * each["tokens"] < each["budget"] <= 2 * each["tokens"] for each in prompts)
    # A new file gets the budget of the usual size: 2,500 and a quarter, rounded up.
    [new] = workspace.write({"new/AGENTS.md": "a"}).json("count", "new")["prompts"]
    assert new["budget"] == 3200


def test_standard_input(workspace):
    done = run_process("count", "-", "--format", "json", text=b"\xef\xbb\xbfword\r\nword")
    assert [(p["path"], p["tokens"]) for p in json.loads(done.stdout)["prompts"]] == [("-", 3)]


def test_colour_is_ours_alone(workspace):
    workspace.write({"é.md": "# \x1b[2Jtitle\nword"})
    plain = run_process("explain", "é.md", LC_ALL="C").stdout
    assert b"\x1b" not in plain
    assert b"\\x1b[2Jtitle" in plain
    assert b"\x1b[1m" in run_process("check", "é.md", "--max-context", "1", FORCE_COLOR="1").stdout


def test_checking_markdown_loads_nothing_heavy(workspace):
    workspace.write({"AGENTS.md": PROMPT, "promptsize.toml": "[budget]\nmax_input_tokens = 99"})
    script = "import sys, promptsize_linter.main as m; m.run(['check']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = "pygls lsprotocol rich pydantic yaml jinja2 tree_sitter genai_prices pyromark tomlkit"
    assert "tomllib" in loaded
    assert not set(heavy.split()) & set(loaded)


def test_library(tmp_path):
    assert promptsize.count("\ufeffword\r\nword", model="gpt-4") == 3
    assert promptsize.count("你好世界", tokenizer="estimate") == 6
    with pytest.raises(promptsize.PromptsizeError, match="not both"):
        promptsize.count("", model="gpt-4", tokenizer="estimate")
    with pytest.raises(promptsize.PromptsizeError, match="must be a string, not NoneType"):
        promptsize.count(None)
    report = promptsize.check([shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")])
    assert not report.ok
    assert [(each.path.name, each.rule) for each in report.findings] == [
        ("support.md", "over-budget")
    ]


def test_a_large_batch_counts_as_tiktoken_counts_each_file(workspace):
    texts = {f"prompts/{n:02}.md": f"Zyxt {n} qwv’s 😀\n\n" * (200 + n) for n in range(60)}
    workspace.write(texts)
    counted = json.loads(run_process("count", "--format", "json").stdout)
    expected = [len(reference().encode_ordinary(text)) for text in texts.values()]
    assert [prompt["tokens"] for prompt in counted["prompts"]] == expected
