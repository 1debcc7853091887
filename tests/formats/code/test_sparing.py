"""A scan reads little code, and each file once, and its results don't show it."""

from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptsize.base.dependencies import FileChange
from promptsize.base.text.source import Location, Source
from promptsize.formats.code.importers import importers
from promptsize.formats.code.parsing.files import SourceFile
from promptsize.formats.code.searching import AnyOf
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from tests.formats.code.test_following import counted, followed

CLERK = "You are a clerk at a parcel depot. "
RULES = "Weigh each parcel before it leaves the bay."
SHARED = {
    "rules.py": f'def rules(): return "{RULES}"\nSYSTEM_PROMPT = "{CLERK}"',
    "a.py": f'from rules import rules\nSYSTEM_PROMPT = "{CLERK}A: " + rules()',
    "b.py": f'from rules import rules\nSYSTEM_PROMPT = "{CLERK}B: " + rules()',
}


def scanned(project, path):
    return [counted(each) for each in project.analyse(path, Certainty.SCANNED).prompts]


def files_read(workspace, name):
    project = Project.open()
    _, asked = project.memo.record(scanned, project, workspace.folder / name)
    return sorted(Path(each.path).name for each in asked if each.kind == "content")


@pytest.mark.parametrize("order", list(permutations(SHARED)), ids=" ".join)
def test_a_file_is_parsed_once_in_any_order(workspace, monkeypatch, order):
    parsed, parse = [], SourceFile.__init__

    def watched(file, source, language):
        parsed.append(source.path.name)
        parse(file, source, language)

    monkeypatch.setattr(SourceFile, "__init__", watched)
    workspace.write(SHARED)
    project = Project.open()
    assert {name: scanned(project, workspace.folder / name) for name in order} == {
        "rules.py": [CLERK],
        "a.py": [f"{CLERK}A: {RULES}"],
        "b.py": [f"{CLERK}B: {RULES}"],
    }
    assert sorted(parsed) == sorted(SHARED)


def test_all_that_share_a_parsed_file_follow_its_changes(workspace):
    folder, project = workspace.write(SHARED).folder, Project.open()
    for name in SHARED:
        scanned(project, folder / name)
    workspace.write({"rules.py": 'def rules(): return "Be brief."'})
    project.forget([FileChange(folder / "rules.py", "content")])
    assert [scanned(project, folder / name) for name in ("a.py", "b.py")] == [
        [f"{CLERK}A: Be brief."],
        [f"{CLERK}B: Be brief."],
    ]


@pytest.mark.parametrize(
    ("code", "is_followed"),
    [
        (f'prompt = f"{CLERK}{{ask(rules())}}"', True),
        ('prompt = f"Type your name here: {ask(rules())}"', False),
        ('prompt = f"Type your name here: {Box(rules())}"', False),
        ('def prompt(): log.debug(f"The rules are now {rules()}")', False),
        ('def f():\n  """Generate the answer with the LLM."""\n  return "> " + rules()', False),
    ],
    ids=["a prompt", "an argument", "an object", "a log", "a docstring"],
)
def test_only_what_may_be_in_a_prompt_is_followed(workspace, code, is_followed):
    workspace.write({**SHARED, "a.py": f"from rules import rules\n{code}"})
    assert ("rules.py" in files_read(workspace, "a.py")) == is_followed


@pytest.mark.parametrize(
    "code",
    [
        'P = "a" + str(x.f(y.g("some more words")))',
        'class A:\n  def f(self, x): self.r = x.g(self.r, "some more words")\nP = "a" + A().r',
        'def f(x): return x.g(f(x), "some more words")\nP = "a" + f(y)',
    ],
    ids=["deep inside", "in a loop of attributes", "in a loop of calls"],
)
def test_prose_that_goes_into_an_unknown_makes_a_floor(workspace, code):
    prompt = followed(workspace, "a.py", code)
    assert (counted(prompt), len(prompt.parsed.omissions)) == ("a", 1)


@pytest.mark.parametrize(
    ("statement", "is_followed"),
    [
        ("import type { A }", False),
        ("import { type A }", False),
        ("import {\n  type B as C,\n  type A,\n}", False),
        ("import { type B, A }", True),
        ("import { A, type B }", True),
        ("import { type as B, A }", True),
    ],
)
def test_the_scan_and_the_hook_agree_that_types_carry_no_text(workspace, statement, is_followed):
    code = f'{statement} from "./b";\nconst systemPrompt = `{CLERK}${{A}}`;'
    workspace.write({"a.ts": code, "b.ts": ""}).commit()
    names = workspace.stage({"b.ts": 'export const A = "Go.";'})
    assert ("b.ts" in files_read(workspace, "a.ts")) == is_followed
    reached = importers([Path("/b.ts")], {Path("/a.ts"): code.encode()})
    assert (Path("/a.ts") in reached) == is_followed
    assert len(workspace.json("check", "--changed", *names)["prompts"]) == is_followed


WORDS = AnyOf("prompt(?!er)", r"\bsystem\b", r"tool\w*text", any_case=True)
PIECES = st.sampled_from(["prompt", "PROMPT", "er", "System", "tool", "Text", " ", "_", "é"])


@settings(max_examples=200)
@given(st.lists(PIECES).map("".join), st.integers(0, 20), st.integers(0, 60))
def test_patterns_find_apart_what_they_find_together(text, start, length):
    start, end = min(start, len(text)), min(start + length, len(text))
    code = Location(Source(Path("a.py"), text), start, end)
    assert WORDS.is_in(code) == bool(WORDS.joined.search(text, start, end))
    starts = any(WORDS.joined.match(text, each) for each in range(start, end))
    assert WORDS.places(text).any_in(code) == starts
