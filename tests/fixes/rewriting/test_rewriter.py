"""`fix --rewriter`, with real commands that stand in for a model."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

import promptsize
from tests import needs
from tests.fixes.rewriting import model
from tests.fixes.rewriting.model import faithful
from tests.workspace import BIN, words

PLEASE = model.FILLER.capitalize()
INVOICES = f"{PLEASE}never send an invoice twice. {PLEASE}keep each invoice for 7 years in `vault`."
PARCELS = f"{PLEASE}weigh each parcel over 20 kg, and never stack parcels."
STEPS = f"Close the shop like this:\n\n- {PLEASE}lock 2 doors.\n- {PLEASE}never leave cash."
PROMPT = f"# Shop\n\n{PARCELS}\n\n## Bills\n\n{INVOICES}\n\n{STEPS}\n"


def command(manner):
    return f'"{sys.executable}" -S "{model.__file__}" {manner}'


def fix(workspace, manner, *flags, over=1, name="system.md"):
    tokens = sum(each["tokens"] for each in workspace.json("count", name)["prompts"])
    limit = "--max-input-tokens", tokens - over
    return workspace.run("fix", name, *limit, "--rewriter", command(manner), *flags)


def questions():
    return [path.read_bytes().decode() for path in Path("..").glob("asked/*")]


def passages():
    return sorted(
        each.split("<passage>\n")[1].removesuffix("\n</passage>\n") for each in questions()
    )


def saving(*texts):
    return sum(promptsize.count(text) - promptsize.count(faithful(text)) for text in texts)


@pytest.mark.parametrize("manner", ["faithful", "tagged", "wrapping", "corrigible"])
def test_it_shortens_paragraphs_and_lists_with_their_lead_in(workspace, manner):
    workspace.write({"system.md": PROMPT})
    status, out, err = fix(workspace, manner, over=saving(PROMPT))
    assert (status, err, workspace.read("system.md")) == (0, "", faithful(PROMPT))
    assert sorted(set(passages())) == sorted([INVOICES, PARCELS, STEPS])
    assert f"\n-{PARCELS}\n+{faithful(PARCELS)}\n" in out
    assert 'Reword the passage "It is really very important that you weigh' in out
    assert "can't judge meaning" in out


def test_it_starts_with_the_longest_and_stops_when_it_fits(workspace):
    workspace.write({"system.md": f"{PARCELS}\n\n{INVOICES}\n"})
    assert fix(workspace, "faithful").status == 0
    assert passages() == [INVOICES]
    assert workspace.read("system.md") == f"{PARCELS}\n\n{faithful(INVOICES)}\n"


def test_a_prompt_that_fits_asks_nothing(workspace):
    assert fix(workspace.write({"system.md": PROMPT}), "failing", over=0).status == 0
    assert questions() == []


@pytest.mark.parametrize(
    ("manner", "fault"),
    [("careless", '"20'), ("chatty", "added"), ("silent", "was empty"), ("idle", "was no shorter")],
)
def test_a_bad_answer_gets_one_retry_that_names_its_fault(workspace, manner, fault):
    status, out, _ = fix(workspace.write({"system.md": f"{PARCELS}\n"}), manner)
    assert (status, workspace.read("system.md")) == (1, f"{PARCELS}\n")
    assert sorted(fault in each.split("<passage>")[0] for each in questions()) == [False, True]
    assert "The passage at line 1 stays." in out
    assert "The model shortened 0 of 1 passage." in out


@pytest.mark.parametrize(
    ("manner", "seconds", "cause"),
    [("failing", 60, "status 1: No credit left"), ("slow", 0.5, "no answer in 0.5 seconds")],
)
def test_a_model_that_never_answers_is_an_error_and_is_not_asked_for_long(
    workspace, manner, seconds, cause
):
    if manner == "slow":
        needs.ending_of_child_processes()
    text = "".join(f"{PARCELS} Rule {number}.\n\n" for number in range(30))
    workspace.write({"system.md": text})
    start = time.monotonic()
    status, _, err = fix(workspace, manner, "--rewriter-timeout", seconds, over=300)
    assert (status, workspace.read("system.md")) == (2, text)
    assert cause in err
    assert len(questions()) < 10
    # It must have ended the commands, which sleep for a minute.
    assert time.monotonic() - start < 50


def test_a_failure_on_one_passage_leaves_the_others_to_do_it(workspace):
    workspace.write({"system.md": PROMPT})
    assert fix(workspace, "flaky", over=saving(PARCELS, STEPS)).status == 0
    assert workspace.read("system.md") == faithful(PROMPT).replace(faithful(INVOICES), INVOICES)


@pytest.mark.parametrize("as_json", [False, True])
def test_what_falls_short_is_not_written_and_comes_as_a_patch(workspace, as_json):
    saved = "\ufeff" + PROMPT.replace("\n", "\r\n")
    workspace.write({"system.md": saved.encode()}).git("init")
    flags = ["--format", "json"] if as_json else []
    status, out, _ = fix(workspace, "faithful", *flags, over=saving(PROMPT) + 1)
    path = workspace.folder / "system.md"
    assert (status, path.read_bytes()) == (1, saved.encode())
    assert f"get it to {promptsize.count(faithful(PROMPT))} tokens" in out
    patch = json.loads(out)["diff"] if as_json else out
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), check=True)
    assert path.read_bytes() == faithful(saved).encode()


@pytest.mark.parametrize(
    "unsent",
    [
        f"## Safety\n\n{INVOICES}",
        f"<!-- never-trim:start -->\n{INVOICES}\n<!-- never-trim:end -->",
        f"## {INVOICES}",
        f"```\n{INVOICES}\n```",
        f"- a\n  ```\n  {INVOICES}\n  ```",
        f"    {INVOICES}",
        f"> {INVOICES}",
        f"| a |\n|---|\n| {INVOICES} |",
        f"<!-- {INVOICES} -->",
        f"## Examples\n\n{INVOICES}",
        json.dumps({"note": INVOICES}),
    ],
)
def test_only_unprotected_prose_is_sent(workspace, unsent):
    workspace.write({"system.md": f"---\nnote: {INVOICES}\n---\n{PARCELS}\n\n{unsent}\n"})
    assert fix(workspace, "faithful", over=40).status == 1
    assert passages() == [PARCELS]


def in_card(text):
    return json.dumps({"spec": "chara_card_v2", "data": {"name": "Odile", "scenario": text}})


def greeting(guest):
    return f'You are a host. {PLEASE}greet {guest} at the door. {PLEASE}say "welcome" to {guest}.'


@pytest.mark.parametrize(
    "files",
    [
        {"a.j2": "{% if open %}\n" + greeting("{{ guest }}") + "\n{% endif %}\n"},
        {"a.j2": '{% include "b.j2" %}', "b.j2": greeting("{{ guest }}")},
        {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": f"{INVOICES}\n"},
        {"a.json": in_card(greeting("{{user}}") + "\r\n" + PARCELS)},
        {"a.py": f"def prompt(guest):\n    return f'''{greeting('{guest!r}')}'''\n"},
        {"a.py": f"PROMPT = '''\n    You are a clerk.\n\n    {INVOICES}\n    {PARCELS}\n'''\n"},
        {"a.ts": f"export const prompt = (guest) => `{greeting('${guest}')}`;\n"},
        {"a.js": f"const SYSTEM_PROMPT = {json.dumps(greeting('all'))};\n"},
    ],
    ids="+".join,
)
def test_it_rewrites_wherever_the_prose_stands_and_keeps_its_quoting(workspace, files):
    workspace.write(files | {"promptsize.toml": '[budget]\nnever_trim = ["!scenario"]'})
    status, out, _ = fix(workspace, "faithful", name=next(iter(files)))
    assert status == 0, out
    assert list(map(workspace.read, files)) == list(map(faithful, files.values()))


def test_a_long_list_goes_in_parts(workspace):
    items = "".join(f"- {PLEASE}shelve crate {number}.\n" for number in range(40))
    workspace.write({"system.md": f"Each day:\n{items}"})
    assert fix(workspace, "faithful", over=saving(items)).status == 0
    assert len(passages()) > 1
    assert all(re.match("Each day:\n- |- ", each) for each in passages())


def test_only_the_section_that_is_over_is_sent(workspace):
    text = f"{PARCELS} {PARCELS} {PARCELS}\n\n## Bills\n\n{INVOICES}\n"
    workspace.write({"system.md": text, "promptsize.toml": "[budget]\nsections = { Bills = 30 }"})
    assert workspace.run("fix", "--rewriter", command("faithful")).status == 0
    assert passages() == [INVOICES]


def test_it_comes_after_what_is_named_and_before_lossy_trims(workspace):
    one_example = "\n## Examples\n\n### One\n\nA.\n"
    workspace.write({"system.md": f"{PROMPT}{one_example}\n### Two\n\nB.\n"})
    assert fix(workspace, "faithful", "--drop", "Bills", "--diff").status == 0
    assert questions() == []
    assert fix(workspace, "faithful", "--lossy", over=saving(PROMPT) + 1).status == 0
    assert workspace.read("system.md") == faithful(PROMPT) + one_example


@pytest.mark.parametrize(("short_by", "status"), [(0, 0), (1, 1)])
def test_a_bundle_is_fitted_whole_or_not_at_all(workspace, short_by, status):
    files = {"a.md": INVOICES, "b.md": PARCELS}
    most = sum(promptsize.count(faithful(text)) for text in files.values()) - short_by
    table = f'[[bundle]]\nfiles = ["*.md"]\nmax_input_tokens = {most}'
    workspace.write(files | {"promptsize.toml": table})
    result = workspace.run("fix", "--rewriter", command("faithful"))
    assert (result.status, result.out.count("+++ b/")) == (status, 2)
    assert list(map(workspace.read, files)) == [
        t if status else faithful(t) for t in files.values()
    ]


def test_a_budget_file_cannot_name_a_rewriter(workspace):
    table = f"[budget]\nmax_input_tokens = 20\nrewriter = {json.dumps(command('faithful'))}"
    workspace.write({"system.md": PROMPT, "promptsize.toml": table})
    assert "invalid-config" in workspace.run("fix", "--lossy").out
    assert questions() == []


@pytest.mark.parametrize(("below", "status"), [("\n---\n", 0), ("---\n", 1)])
def test_a_list_may_become_a_paragraph_but_not_a_heading(workspace, below, status):
    assert fix(workspace.write({"system.md": f"{STEPS}\n{below}"}), "flattening").status == status


@pytest.mark.parametrize(("ending", "status"), [(" 10 percent", 0), (" 10%", 1), (" 10 {", 1)])
def test_an_answer_may_not_add_a_field_to_a_format_string(workspace, ending, status):
    script = f"import sys; print(sys.stdin.read().split('>')[1][:-10].replace({PLEASE!r}, '')"
    script += f".replace(' 10 percent', {ending!r}))"
    text = f"You are a host. {PLEASE}give %s 10 percent off."
    workspace.write({"a.py": f"def prompt(name):\n    return {text!r} % name\n", "../m.py": script})
    assert (
        fix(workspace, "", "--rewriter", f'"{sys.executable}" ../m.py', name="a.py").status
        == status
    )


def test_a_comment_between_joined_strings_stays(workspace):
    code = f'PROMPT = (\n    "You are a clerk. {PARCELS} "  # approved\n    "{INVOICES}"\n)\n'
    assert (
        fix(workspace.write({"a.py": code}), "faithful", name="a.py", over=saving(code)).status == 0
    )
    assert workspace.read("a.py") == faithful(code)


def test_in_a_bundle_the_model_is_not_asked_for_what_a_move_saves(workspace):
    guide = f"# Guide\n\nBe brief.\n\n## Layout\n\n```\n{words(200)}\n```\n"
    table = '[[bundle]]\nfiles = ["AGENTS.md", "a.md"]\nmax_input_tokens = 400'
    workspace.write({"AGENTS.md": guide, "a.md": f"{INVOICES}\n\n" * 8, "promptsize.toml": table})
    assert workspace.run("fix", "--move", "--rewriter", command("faithful")).status == 0
    assert questions() == []


def test_an_empty_command_is_a_mistake(workspace):
    assert workspace.write({"system.md": PROMPT}).run("fix", "--rewriter", "").status == 2


@needs.posix
def test_being_terminated_ends_the_commands(workspace):
    workspace.write({"system.md": PROMPT})
    slow = "echo $$ > ../pid; exec sleep 60"
    flags = ["--max-input-tokens", str(promptsize.count(PROMPT) - 1), "--rewriter", slow]
    with subprocess.Popen([BIN / "promptsize", "fix", *flags]) as process:
        pid = Path("../pid")
        while process.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.05)
        process.terminate()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
