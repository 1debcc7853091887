"""The result cache spares work, and never changes what a command says."""

import json
import os
import pickle
import random
import shutil
import sys
import time
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from promptsize import formats
from promptsize.base.cache import answers, folder
from promptsize.base.cache.folder import CacheFile
from promptsize.base.cache.plain_data import unpacked
from promptsize.base.disk import Disk
from promptsize.base.errors import Unreadable
from tests.projects import histories
from tests.workspace import words

LIMIT = "[budget]\nmax_input_tokens = 50\n"
SOURCE = 'from parts import RULES\n\nSYSTEM_PROMPT = "You are a helpful assistant. " + RULES\n'
CLAUDE_BUNDLE = '[[bundle]]\nhost = "claude-code"\nmax_input_tokens = 50\n'


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMPTSIZE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(params=["by stamps", "by contents"])
def either_way(request, monkeypatch):
    """A test's files are too new for their stamps to be trusted, unless we say otherwise."""
    if request.param == "by stamps":
        monkeypatch.setattr(answers, "SETTLING_SECONDS", 0)


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that have been parsed or scanned."""
    names = []

    def noting(function):
        def note(reading, **options):
            names.append(reading.path.name)
            return function(reading, **options)

        return note

    for name in ("parse", "scan"):
        monkeypatch.setattr(formats, name, noting(getattr(formats, name)))
    return names


def check(workspace, *arguments):
    """Returns what a command says, which must be what it says with no cache."""
    cached = workspace.run(*arguments)
    assert cached == workspace.run(*arguments, "--no-cache")
    return cached


def flipped(data, chance):
    at = chance.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]


# Each is given a cache file's bytes, and those of every cache file that there has been.
MISHAPS = {
    "none": lambda data, past, chance: data,
    "cut short": lambda data, past, chance: data[: chance.randrange(len(data))],
    "a flipped bit": lambda data, past, chance: flipped(data, chance),
    "an older one, or another run's": lambda data, past, chance: chance.choice(past),
    "two runs wrote at once": lambda data, past, chance: data + chance.choice(past),
}
COMMANDS = [
    ("check", "--format=json"),
    ("count",),
    ("check", "--max-input-tokens=30"),
    ("check", "prompts"),
]


@settings(max_examples=5, suppress_health_check=list(HealthCheck))
@given(history=histories(), seed=st.integers(0, 1000))
def test_a_damaged_stale_or_shared_cache_changes_nothing(
    workspace, cache, either_way, history, seed
):
    (files, edits), chance, past = history, random.Random(seed), []
    workspace.clear().write(files).commit()
    chosen = chance.choice(COMMANDS)
    for name, content in [("README.md", ""), *edits]:
        staged = workspace.stage({name: content})
        for command in (chosen, ("check", "--changed", *staged)):
            check(workspace, *command)
        workspace.commit()
        for path in sorted(cache.glob("results-*")):
            if data := path.read_bytes():
                past.append(data)
                mishap = chance.choice(["none", "none", *MISHAPS])
                path.write_bytes(MISHAPS[mishap](data, past, chance))


def same_size_and_time(workspace):
    path = workspace.folder / "AGENTS.md"
    before = path.stat()
    path.write_text("a b c d e")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def tokenizer_file(merges):
    vocabulary = {"a": 0, "b": 1} | {merge.replace(" ", ""): 2 for merge in merges}
    return {"model": {"type": "BPE", "vocab": vocabulary, "merges": merges}}


def card(world):
    data = {"name": "Odile", "description": "A guide.", "extensions": {"world": world}}
    return {"spec": "chara_card_v2", "data": data}


def lorebook(size):
    return {"entries": {"0": {"uid": 0, "key": [], "content": words(size), "constant": True}}}


CHANGES = {
    "an edit that keeps the size and the time": ({"AGENTS.md": "wordwords"}, same_size_and_time),
    "a new prompt": ({"AGENTS.md": "a"}, {"docs/AGENTS.md": "b"}),
    "a prompt that is deleted": ({"AGENTS.md": "a", "GEMINI.md": "b"}, {"GEMINI.md": None}),
    "an imported file": ({"CLAUDE.md": "@a.md", "a.md": "a"}, {"a.md": words(9)}),
    "an import that appears": ({"CLAUDE.md": "@a.md"}, {"a.md": words(9)}),
    "a nearer budget file": ({"a/AGENTS.md": "a"}, {"a/promptsize.toml": LIMIT}),
    "a budget in pyproject.toml": (
        {"AGENTS.md": "a", "pyproject.toml": ""},
        {"pyproject.toml": LIMIT.replace("[", "[tool.promptsize.")},
    ),
    "an imported module": (
        {"app.py": SOURCE, "parts.py": "RULES = 'Be brief.'"},
        {"parts.py": "RULES = 'Be brief, and be kind.'"},
    ),
    "code that starts to load a file": (
        {"app.py": "", "text/guide.txt": "You are a guide."},
        {"app.py": "prompt = open('text/guide.txt').read()"},
    ),
    "a prompt that git now ignores": (
        {"AGENTS.md": "a"},
        lambda workspace: workspace.write({".git/info/exclude": "AGENTS.md"}),
    ),
    "a rule file that only a host's bundle loads": (
        {"promptsize.toml": CLAUDE_BUNDLE, "CLAUDE.md": "a"},
        {".claude/rules/style.md": words(9)},
    ),
    "a link that leads elsewhere": (
        {"CLAUDE.md": "@to.md", "to.md": Path("a.md"), "a.md": "a", "b.md": words(9)},
        {"to.md": Path("b.md")},
    ),
    "a link that leaves the root for the same text": (
        {"CLAUDE.md": "@to/a.md", "to": Path("in"), "in/a.md": "a", "../out/a.md": "a"},
        {"to": Path("../out")},
    ),
    "a file that becomes a link to the same text outside the root": (
        {"AGENTS.md": "a", "../out/a.md": "a"},
        {"AGENTS.md": Path("../out/a.md")},
    ),
    "an ignored rule file, which an ignored budget file counts": (
        {
            ".git/info/exclude": "promptsize.toml\n.claude/",
            "promptsize.toml": CLAUDE_BUNDLE,
            ".claude/rules/a.md": "a",
        },
        {".claude/rules/b.md": words(9)},
    ),
    "a tokenizer.json": (
        {
            "promptsize.toml": '[budget]\ntokenizer = "t.json"',
            "t.json": tokenizer_file([]),
            "AGENTS.md": "ab",
        },
        {"t.json": tokenizer_file(["a b"])},
    ),
    "a card's lorebook": (
        {"characters/odile.json": card("alps"), "worlds/alps.json": lorebook(1)},
        {"worlds/alps.json": lorebook(9)},
    ),
}


@pytest.mark.parametrize(("files", "change"), CHANGES.values(), ids=CHANGES)
def test_a_change_shows_at_once(workspace, either_way, files, change):
    workspace.commit().write(files)
    before = check(workspace, "count")
    assert check(workspace, "count") == before
    change(workspace) if callable(change) else workspace.write(change)
    assert check(workspace, "count") != before


def test_a_new_repository_moves_the_root(workspace):
    workspace.write({"promptsize.toml": LIMIT, "app/AGENTS.md": words(60)})
    assert check(workspace, "check", "app/AGENTS.md").status == 1
    workspace.git("init", "app")
    assert check(workspace, "check", "app/AGENTS.md").status == 0


def test_the_hook_learns_that_git_now_ignores_a_budget_file(workspace):
    """Only a budget file of one's own counts the instructions of one's own."""
    workspace.write({"CLAUDE.md": "a", ".gitignore": "CLAUDE.local.md"}).commit()
    workspace.write({"promptsize.toml": CLAUDE_BUNDLE, "CLAUDE.local.md": words(60)})
    assert check(workspace, "check", "--changed", "CLAUDE.md").status == 0
    workspace.write({".git/info/exclude": "promptsize.toml"})
    assert check(workspace, "check", "--changed", "CLAUDE.md").status == 1


def test_two_writes_that_the_disk_gives_one_time_are_told_apart(workspace, monkeypatch):
    monkeypatch.setattr(answers, "stamp_of", lambda status: (status.st_ino, status.st_size))
    before = check(workspace.write({"AGENTS.md": "wordwords"}), "count")
    assert check(workspace.write({"AGENTS.md": "a b c d e"}), "count") != before


def test_the_results_of_other_flags_are_refused_under_any_file_name(workspace, cache):
    workspace.write({"AGENTS.md": words(9)}).run("check", "--max-input-tokens=5")
    (ours,) = cache.glob("results-*")
    ours.unlink()
    workspace.run("check", "--max-input-tokens=50")
    next(cache.glob("results-*")).rename(ours)
    assert workspace.run("check", "--max-input-tokens=5").status == 1


def test_a_tokenizer_that_a_flag_names_is_known_by_its_content(workspace):
    workspace.write({"AGENTS.md": "ab"})
    for merges, tokens in ([], 2), (["a b"], 1):
        workspace.write({"t.json": tokenizer_file(merges)})
        said = check(workspace, "count", "AGENTS.md", "--tokenizer=t.json")
        assert said.out.splitlines()[1].split()[0] == str(tokens)


@pytest.mark.parametrize(
    "command", [["check"], ["count", "--format=json"], ["check", "--changed", "b.md"]]
)
def test_only_what_changed_is_parsed_again(workspace, either_way, parsed, command):
    files = {"AGENTS.md": "a", "CLAUDE.md": "@b.md", "b.md": "b", "parts.py": "RULES = 'a'"}
    workspace.write({**files, "app.py": SOURCE, "promptsize.toml": LIMIT}).commit()
    workspace.run(*command)
    assert "AGENTS.md" in parsed
    for number in range(20):  # More than a cache file has batches
        parsed.clear()
        workspace.write({"b.md": words(number + 2)}).run(*command)
        assert parsed == ["CLAUDE.md"]


def test_commands_that_share_results_each_say_their_own(workspace):
    workspace.write({"CLAUDE.md": words(60), "promptsize.toml": LIMIT + CLAUDE_BUNDLE})
    for command in ("explain", "count", "check", "explain"):
        check(workspace, command, "--format=json")


def test_a_run_that_finds_nothing_new_writes_nothing(workspace, cache):
    workspace.write({"AGENTS.md": "a"}).run("check")
    written = {path: path.read_bytes() for path in cache.iterdir()}
    workspace.run("check")
    assert written and written == {path: path.read_bytes() for path in cache.iterdir()}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no stamps that can be trusted")
def test_a_file_that_nobody_touched_is_not_opened(workspace, monkeypatch):
    monkeypatch.setattr(answers, "SETTLING_SECONDS", 0)
    before = workspace.write({"AGENTS.md": "a"}).run("count")
    monkeypatch.delattr(Disk, "read")
    assert workspace.run("count") == before


@pytest.fixture
def our_code(tmp_path, monkeypatch):
    """The file of a loaded module, which a test may change."""
    module = ModuleType("promptsize.newer")
    module.__file__ = str(tmp_path / "newer.py")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    Path(module.__file__).write_text("first")
    return Path(module.__file__)


def test_other_code_of_the_same_version_starts_afresh(workspace, our_code, parsed):
    workspace.write({"AGENTS.md": "a"})
    for code in ("one", "other"):
        our_code.write_text(code)
        workspace.run("count")
        workspace.run("count")
    assert parsed == ["AGENTS.md", "AGENTS.md"]


@pytest.mark.parametrize("during_a_run", ["an upgrade", "the cache is emptied"])
def test_no_result_outlives_the_code_that_gave_it(
    workspace, our_code, cache, parsed, monkeypatch, during_a_run
):
    read = Disk.read

    def upgrade():
        time.sleep(0.05)  # The disk's clock is coarse.
        our_code.write_text("second")

    def read_meanwhile(disk, path, *limit):
        if during_a_run == "an upgrade":
            upgrade()
        elif path.name == "GEMINI.md":
            shutil.rmtree(cache, ignore_errors=True)
        return read(disk, path, *limit)

    if during_a_run == "the cache is emptied":
        workspace.write({f"{name}/AGENTS.md": name for name in "abcdef"}).run("count")
    with monkeypatch.context() as patch:
        patch.setattr(Disk, "read", read_meanwhile)
        workspace.write({"GEMINI.md": "a"}).run("count")
    if during_a_run == "the cache is emptied":
        upgrade()
    parsed.clear()
    workspace.run("count")
    assert "GEMINI.md" in parsed


def test_a_file_that_changes_during_a_run_is_not_remembered(workspace, monkeypatch):
    workspace.write({"CLAUDE.md": "@a.md", "GEMINI.md": "@a.md", "a.md": "a"})
    read = Disk.read

    def read_and_then_edit(disk, path, *limit):
        data = read(disk, path, *limit)
        if path.name == "a.md":
            path.write_text(words(9))
        return data

    with monkeypatch.context() as patch:
        patch.setattr(Disk, "read", read_and_then_edit)
        workspace.run("count")
    workspace.write({"a.md": "a"})
    check(workspace, "count")


def test_a_read_that_failed_only_once_is_not_remembered(workspace, monkeypatch):
    read = Disk.read

    def fail_once(disk, path, *limit):
        if path.name != "AGENTS.md":
            return read(disk, path, *limit)
        monkeypatch.setattr(Disk, "read", read)
        raise Unreadable("Another program holds the file.")

    monkeypatch.setattr(Disk, "read", fail_once)
    assert workspace.write({"AGENTS.md": "a"}).run("check").status == 1
    assert workspace.run("check").status == 0


def test_a_folder_that_cannot_be_written_changes_nothing(workspace, cache):
    cache.write_text("a file in the way")
    check(workspace.write({"AGENTS.md": "a"}), "count")


def test_a_copy_of_a_project_has_results_of_its_own(workspace, tmp_path, monkeypatch):
    workspace.write({"AGENTS.md": words(9)}).run("count")
    monkeypatch.chdir(shutil.copytree(workspace.folder, tmp_path / "copy"))
    Path("AGENTS.md").write_text(words(3))
    assert json.loads(check(workspace, "count", "--format=json").out)["prompts"][0]["tokens"] == 3


def test_the_oldest_files_make_room_and_only_ours(cache, monkeypatch):
    monkeypatch.setattr(folder, "_MOST_FILES", 3)
    cache.mkdir()
    (cache / "notes.txt").touch()
    os.utime(cache / "notes.txt", (0, 0))
    for number in range(5):
        CacheFile(str(number)).replace(b"data")
        os.utime(next(cache.glob(f"{number}.*")), (number + 1, number + 1))
    assert sorted(path.stem for path in cache.iterdir()) == ["2", "3", "4", "notes"]


@pytest.mark.parametrize("value", [print, Disk, formats.parse, shutil.Error])
def test_nothing_but_plain_data_is_unpacked(value):
    with pytest.raises(pickle.UnpicklingError):
        unpacked(pickle.dumps(value))
