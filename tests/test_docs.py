"""The manual's examples are run, and its links and generated tables are checked."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest

import promptsize
from promptsize.project.budgets.schema import budget_file_shape
from scripts import write_reference
from tests import needs
from tests.workspace import BIN, REPOSITORY, words

DOCS = REPOSITORY / "docs"
GUIDES = sorted(DOCS.glob("guides/*.md"))
REFERENCE = [*sorted(REPOSITORY.glob("*.md")), *sorted(DOCS.glob("*.md"))]
PAGES = REFERENCE + GUIDES
# What each guide's reader starts with, and the name of the folder that it is copied to.
STARTS = {
    "agents": ("examples/agents", "repository"),
    "application": ("sample-app", "repository"),
    "cards": ("examples/lighthouse", "cards"),
}


def page_id(page):
    return page.relative_to(REPOSITORY).with_suffix("").as_posix().removeprefix("docs/")


def fences(page):
    """Returns the language and the text of each fenced block."""
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"))


def blocks(language, pages):
    return [
        pytest.param(block, id=f"{page_id(page)}-{number}")
        for page in pages
        for number, (its_language, block) in enumerate(fences(page))
        if its_language == language
    ]


def run_as_shown(workspace, block):
    """A command that is shown without its output need only succeed."""
    for step in re.split(r"^\$ promptsize ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        status, out, _ = workspace.run(*shlex.split(command))
        assert out == shown if shown else status == 0


@pytest.fixture
def clone(workspace):
    for name in ("examples", "sample-app"):
        shutil.copytree(REPOSITORY / name, workspace.folder / name)
    old, new, *_ = (text for language, text in fences(DOCS / "verify.md") if language == "text")
    return workspace.write({"old.md": old, "new.md": new})


@pytest.mark.parametrize("block", blocks("console", REFERENCE))
def test_commands_print_what_is_shown(clone, block):
    run_as_shown(clone, block)


@pytest.mark.parametrize("guide", GUIDES, ids=page_id)
def test_a_guide_leads_to_a_check_that_passes(workspace, monkeypatch, guide):
    start, name = STARTS[guide.stem]
    workspace.folder = shutil.copytree(REPOSITORY / start, workspace.folder / name)
    monkeypatch.chdir(workspace.folder)
    if name == "repository":
        workspace.commit()
    budget_file = workspace.folder / "promptsize.toml"
    for language, block in fences(guide):
        if language == "console":
            run_as_shown(workspace, block)
        elif language == "toml":
            with budget_file.open("a", encoding="utf-8") as file:
                file.write(block)
        elif language == "markdown":
            assert block in workspace.read("AGENTS.md")
    assert workspace.run("check").status == 0


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"my notes.md": words(5)}, None),
        ({"my notes.md": words(50)}, "over-budget"),
        ({"my notes.md": None}, "missing-import"),
    ],
)
def test_the_line_for_other_hook_tools_checks_what_a_commit_affects(workspace, change, rule):
    [line] = [text for _, text in fences(DOCS / "ci.md") if "xargs" in text]
    workspace.write(
        {
            "promptsize.toml": '[budget]\nmax_input_tokens = 30\n[rules]\nmissing-import = "error"',
            "CLAUDE.md": "@my\\ notes.md",
            "my notes.md": words(1),
            "prompts/untouched.md": words(50),
        }
    ).commit().stage(change)
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    command = [needs.program("sh"), "-c", line]
    hook = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    found = re.findall(r"(?m)^.+?:\d+:\d+: (\S+)", hook.stdout)
    assert (hook.returncode != 0, found) == ((True, [rule]) if rule else (False, []))


@pytest.mark.parametrize("block", blocks("python", PAGES))
def test_python_runs(clone, block):
    exec(block, {})


@pytest.mark.parametrize("name", promptsize.__all__)
def test_the_library_page_has_each_public_name_and_argument(name):
    page = (DOCS / "library.md").read_text(encoding="utf-8")
    assert f"`{name}`" in page
    if inspect.isfunction(function := getattr(promptsize, name)):
        [section] = re.findall(rf"(?ms)^## [^\n]*`{name}`.*?(?=^## |\Z)", page)
        # These take objects that aren't public, or stand for another function's arguments.
        arguments = inspect.signature(function).parameters.keys() - {"project", "options"}
        if name == "advise_compaction":
            arguments -= {"settings"}
        assert {each for each in arguments if not re.search(rf"\b{each}\b", section)} == set()


@pytest.mark.parametrize("block", blocks("toml", PAGES))
def test_budget_files_are_valid(block):
    values, mistakes = tomllib.loads(block), []
    # Editors' settings and baselines are TOML too.
    if values.keys() & budget_file_shape().keys and "version" not in values:
        budget_file_shape().read(values, (), mistakes)
    assert mistakes == []


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_reference_is_current():
    for path, text in write_reference.pages():
        assert path.read_text(encoding="utf-8") == text, "Run make reference."


def test_the_architecture_names_only_modules_that_exist():
    text = (DOCS / "architecture.md").read_text(encoding="utf-8")
    names = re.findall(r"`(\w+/[\w/]+(?:\.py|/))`", text)
    homes = REPOSITORY, REPOSITORY / "core/promptsize"
    assert names
    assert [name for name in names if not any((home / name).exists() for home in homes)] == []
