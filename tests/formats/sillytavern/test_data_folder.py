"""A card among SillyTavern's own files."""

import json
from pathlib import Path

import pytest

from promptsize import simulate
from promptsize.base.dependencies import FileChange
from promptsize.base.disk import Disk
from promptsize.base.text.source import Source
from promptsize.project.project import Project
from tests.formats.sillytavern.samples import book, png, text_chunk, v2
from tests.reports.scenes import contents, entry, saved_chat
from tests.workspace import words

CARD = "user/characters/Ann1.png"
STALE = {"entries": [{"keys": [], "content": "stale", "constant": True, "enabled": True}]}
PASSWORD = "hunter2"
SETTINGS = {
    "main_api": "openai",
    "username": "Sam",
    "max_context": 900,
    "amount_gen": 90,
    "proxies": [{"password": PASSWORD}],
    "power_user": {"tokenizer": 12, "sysprompt": {"content": "Text main"}},
    "oai_settings": {
        "proxy_password": PASSWORD,
        "openai_model": "gpt-4-turbo",
        "openai_max_context": 2000,
        "openai_max_tokens": 200,
        "new_chat_prompt": "",
        "prompts": [{"identifier": "main", "content": "Chat main for {{user}}"}],
    },
}


def install(workspace, settings=None, files=None, **card):
    return workspace.write(
        {
            "user/settings.json": SETTINGS | (settings or {}),
            "user/secrets.json": {"api_key_openai": PASSWORD},
            "user/worlds/other.json": book(entry(content="unused")),
            CARD: png(text_chunk("chara", v2(**card))),
            **(files or {}),
        }
    )


def summary(result):
    return [result[key] for key in ("api", "max_context", "max_response_tokens", "tokenizer")]


@pytest.mark.parametrize(
    ("toml", "flags", "expected"),
    [
        (None, [], ["chat", 2000, 200, "cl100k_base"]),
        (None, ["--api", "text"], ["text", 900, 90, "llama3"]),
        (None, ["--max-context", "500"], ["chat", 500, 200, "cl100k_base"]),
        (None, ["--preset", "p.json"], ["chat", 3000, 200, "o200k_base"]),
        ("sillytavern.api = 'text'", [], ["text", 900, 90, "llama3"]),
        ("max_context = 700\nmodel = 'qwen3'", ["--preset", "p.json"], ["chat", 700, 200, "qwen"]),
    ],
)
def test_settings_are_the_layer_below_the_budget_file(workspace, toml, flags, expected):
    preset = {"openai_max_context": 3000, "openai_model": "gpt-4o"}
    install(workspace, files={"promptsize.toml": toml and f"[budget]\n{toml}", "p.json": preset})
    assert summary(workspace.json("simulate", CARD, *flags)) == expected


def test_the_tables_prompt_beats_the_settings_and_a_named_presets_beats_both(workspace):
    preset = {"prompts": [{"identifier": "main", "content": "Preset"}]}
    install(workspace, files={"p.json": preset})
    assert contents(workspace.json("simulate", CARD)) == ["Chat main for Sam"]
    workspace.write({"promptsize.toml": "[budget.sillytavern]\nmain_prompt = 'Table'"})
    assert contents(workspace.json("simulate", CARD)) == ["Table"]
    assert contents(workspace.json("simulate", CARD, "--preset", "p.json")) == ["Preset"]


def test_settings_can_be_named_and_bear_only_on_cards(workspace):
    toml = "[budget.sillytavern]\nsettings = 'user/settings.json'"
    install(workspace, files={"cards/a.json": v2(), "AGENTS.md": "Hi"})
    named = simulate("cards/a.json", settings="user/settings.json").as_json()
    assert summary(named) == ["chat", 2000, 200, "cl100k_base"]
    workspace.write({"promptsize.toml": toml})
    prompts = workspace.json("check", "AGENTS.md", "cards")["prompts"]
    assert {each["path"]: each["budget"] for each in prompts} == {
        "AGENTS.md": None,
        "cards/a.json": 1800,
    }


@pytest.mark.parametrize("start", ["user", "user/characters"])
@pytest.mark.parametrize("is_ignored", [False, True])
def test_check_works_there_unconfigured(workspace, monkeypatch, start, is_ignored):
    install(workspace, description=words(1790))
    if is_ignored:
        workspace.write({".gitignore": "/user"}).commit()
    monkeypatch.chdir(start)
    assert "no-room-for-history" in [each.split()[1] for each in workspace.findings()]


def test_check_finds_the_ignored_data_folder_of_an_installation(workspace):
    files = {"settings.json": SETTINGS, "characters/a.json": v2()}
    workspace.write({f"data/default-user/{name}": each for name, each in files.items()})
    workspace.write({".gitignore": "/data"}).commit()
    assert [each["budget"] for each in workspace.json("check", "data")["prompts"]] == [1800]


OLLAMA = {"textgenerationwebui_settings": {"type": "ollama", "ollama_model": "llama3:8b"}}
CUSTOM = {"chat_completion_source": "custom", "custom_model": ""}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"max_context": 900, **OLLAMA}, ["text", 900, 350, "llama3"]),
        ({"power_user": {"tokenizer": 7}}, ["text", 8192, 350, "mistral"]),
        ({"max_context": 900, "oai_settings": CUSTOM}, ["chat", 4095, 300, "cl100k_base"]),
        ({"username": "Sam"}, ["chat", 4095, 300, "o200k_base"]),
    ],
)
def test_no_part_of_the_settings_is_passed_over(workspace, settings, expected):
    workspace.write({"a.json": v2(), "s.json": settings})
    assert summary(workspace.json("simulate", "a.json", "--settings", "s.json")) == expected


def test_lore_settings_may_stand_at_the_top_as_in_older_files(workspace):
    install(workspace, {"world_info_budget": 50, "world_info": {"globalSelect": ["other"]}})
    assert workspace.json("simulate", CARD)["world_info"]["budget"] == 900


def test_a_folder_is_not_said_to_be_missing(workspace):
    assert "not a folder" in install(workspace).run("simulate", CARD, "--settings", "user").err


def test_another_programs_settings_are_left_alone(workspace):
    install(workspace, files={"user/settings.json": {"max_context": 5}})
    assert workspace.json("simulate", CARD)["max_context"] == 4095


@pytest.mark.parametrize(
    ("power_user", "back_end", "tokenizer", "is_sure"),
    [
        ({"tokenizer": 13}, {}, "gemma2", True),
        ({"tokenizer": 8}, {}, "llama2", False),
        ({"tokenizer": 99}, {"type": "ollama", "ollama_model": "Mistral-Nemo"}, "mistral", True),
        ({"tokenizer": 99}, {"type": "ollama", "ollama_model": "phi"}, "llama2", True),
        ({"tokenizer": 99}, {"type": "vllm", "vllm_model": "Mistral-Nemo"}, "mistral-nemo", False),
        (
            {"tokenizer": 99, "instruct": {"input_sequence": "<|im_start|>user"}},
            {"type": "koboldcpp"},
            "qwen",
            False,
        ),
    ],
)
def test_text_completions_tokenizer(workspace, power_user, back_end, tokenizer, is_sure):
    keys = {"power_user": power_user, "textgenerationwebui_settings": back_end}
    result = install(workspace, {"main_api": "textgenerationwebui", **keys}).json("simulate", CARD)
    assert (result["tokenizer"], not result["warnings"]) == (tokenizer, is_sure)


@pytest.mark.parametrize("flags", [[], ["--model", "claude-opus-4-7"]])
def test_claude_is_counted_with_the_installations_vocabulary(workspace, flags):
    chat = {"chat_completion_source": "claude", "claude_model": "claude-sonnet-5"}
    card = "data/user/characters/a.json"
    workspace.write({card: v2(name="aaa"), "data/user/settings.json": {"oai_settings": chat}})
    assert "its cut will differ" in workspace.json("simulate", card, *flags)["warnings"][0]
    vocabulary = {
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False},
        "decoder": {"type": "ByteLevel"},
        "model": {"type": "BPE", "vocab": {"a": 0}, "merges": []},
    }
    result = workspace.write({"src/tokenizers/claude.json": vocabulary}).json(
        "simulate", card, *flags
    )
    assert (result["editor"]["total"], result["warnings"]) == (3, [])


@pytest.mark.parametrize(
    ("books", "of_persona", "of_chat", "sent"),
    [
        ({}, "", "", ["own"]),
        ({"globalSelect": ["own", "b"]}, "own", "own", ["own", "b"]),
        ({"globalSelect": ["b"]}, "c", "d", ["d", "c", "own", "b"]),
        ({"charLore": [{"name": "Ann1", "extraBooks": ["b", "own"]}]}, "", "", ["own", "b"]),
        ({"charLore": [{"name": "Ann", "extraBooks": ["b"]}]}, "", "", ["own"]),
    ],
)
def test_books_come_from_worlds_and_load_once(workspace, books, of_persona, of_chat, sent):
    settings = {
        "world_info_settings": {"world_info": books},
        "power_user": {"persona_description_lorebook": of_persona},
    }
    files = {f"user/worlds/{n}.json": book(entry(content=n)) for n in ("own", "b", "c", "d")}
    files["chat.jsonl"] = saved_chat(["Hi"], {"world_info": of_chat})
    install(workspace, settings, files, extensions={"world": "own"}, character_book=STALE)
    # What goes first is placed last.
    lore = contents(workspace.json("simulate", CARD, "--chat", "chat.jsonl"))[1]
    assert lore.split("\n") == sent[::-1]


def test_a_linked_book_that_is_gone_is_named_and_its_copy_stays_unused(workspace):
    install(workspace, extensions={"world": "../secrets"}, character_book=STALE)
    result = workspace.json("simulate", CARD)
    assert result["world_info"] is None
    assert '"../secrets" can\'t be found' in result["warnings"][0]


def test_a_groups_chat_finds_its_group(workspace):
    files = {
        "user/groups/1.json": {"members": ["Ann1.png"], "chat_id": "new", "chats": ["old", "new"]},
        "user/group chats/old.jsonl": saved_chat(["Hi"]),
    }
    install(workspace, files=files)
    assert "Ann: Hi" in contents(workspace.json("simulate", CARD, "--chat", [*files][1]))


LARGE = book(entry(content=words(300)))
SMALL_WINDOW = SETTINGS | {"oai_settings": {"openai_max_context": 1000}}


@pytest.mark.parametrize(
    "change",
    [
        {"user/settings.json": SMALL_WINDOW},
        {"user/worlds/own.json": book(entry(content=words(500)))},
    ],
    ids=["settings", "book"],
)
def test_the_hook_and_the_editor_see_a_change(workspace, change):
    install(workspace, files={"user/worlds/own.json": LARGE}, extensions={"world": "own"}).commit()
    project, path = Project.open(), workspace.folder / CARD
    assert project.analyse(path).prompts[0].lore_overflow is None
    staged = workspace.stage(change)
    project.forget([FileChange(workspace.folder / name, "content") for name in change])
    assert project.analyse(path).prompts[0].lore_overflow
    found = workspace.json("check", "--changed", *staged)["findings"]
    assert (CARD, "world-info-over-budget") in [(each["path"], each["rule"]) for each in found]


COMMANDS = [
    *([command] for command in ("check", "count", "explain", "compare", "init", "baseline")),
    ["check", "--format", "sarif"],
    ["check", "--changed", "user/secrets.json", "user/settings.json"],
    ["count", "user/secrets.json", "user/settings.json", "user/characters/link.json"],
    ["fix", "--diff", "--lossy", "--max-input-tokens", "1"],
    ["explain", CARD, "--format", "json"],
    ["simulate", CARD],
    ["simulate", CARD, "--format", "json"],
    *(
        ["simulate", CARD, flag, f"user/{name}.json"]
        for flag in ("--settings", "--preset", "--lorebook", "--chat", "--group")
        for name in ("settings", "secrets")
    ),
]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"promptsize.toml": "[[prompt]]\nfiles = ['*.json']\nselect = ['*']"},
        {"promptsize.toml": "[[prompt]]\nfiles = ['*.json']\nparse_as = 'text'"},
        {"user/settings.json": json.dumps(SETTINGS)[:-1] + f" // {PASSWORD}"},
        {"user/settings.json": SETTINGS | {"max_context": PASSWORD, "power_user": PASSWORD}},
        {"user/settings.json": Path("secrets.json")},
    ],
    ids=["plain", "selected", "as text", "corrupt", "mistyped", "linked"],
)
def test_passwords_stay_unsaid_and_secrets_unopened(workspace, monkeypatch, files):
    more = {
        "user/backups/settings_user_1.json": SETTINGS,
        "user/characters/link.json": Path("../secrets.json"),
    }
    install(workspace, files=more).write(files).commit()
    opened, read = set(), Disk.read

    def spy(self, path, *arguments):
        opened.add(path.resolve().name)
        return read(self, path, *arguments)

    monkeypatch.setattr(Disk, "read", spy)
    for command in COMMANDS:
        run = workspace.run(*command)
        assert PASSWORD not in run.out + run.err, command
        assert "secrets.json" not in opened, command
    assert "Ann1.png" in opened
    counted = [Path(each["path"]).stem for each in workspace.json("check")["prompts"]]
    assert not [name for name in counted if name.startswith(("settings", "secrets"))]


@pytest.mark.parametrize("name", ["secrets", "settings"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "@user/NAME.json"),
        ("GEMINI.md", "@keys.md"),
        ("AGENTS.md", "See [this](user/NAME.json)."),
        ("AGENTS.md", Path("keys.md")),
        ("prompts/a.j2", '{% include "user/NAME.json" %}'),
        ("a.prompty", "---\nsample: ${file:user/NAME.json}\n---\n{{ proxies }}"),
    ],
)
def test_no_prompt_takes_in_a_private_file(workspace, monkeypatch, name, path, text):
    text = text if isinstance(text, Path) else text.replace("NAME", name)
    install(workspace, files={"keys.md": Path(f"user/{name}.json"), path: text}).commit()
    decoded, decode = [], Source.decode

    def spy(path, data, **options):
        decoded.append(path.resolve().name)
        return decode(path, data, **options)

    monkeypatch.setattr(Source, "decode", spy)
    for reader_of_settings in (CARD, "user/worlds/other.json"):
        (workspace.folder / reader_of_settings).unlink()
    assert PASSWORD not in workspace.run("explain").out
    assert f"{name}.json" not in decoded


SECRETS = Path("user/secrets.json")


@pytest.mark.parametrize(
    "files",
    [
        {"app.py": "prompt = open('guide.txt').read()", "guide.txt": SECRETS},
        {"AGENTS.md": "a", "promptsize.toml": SECRETS},
        {"AGENTS.md": "a", "pyproject.toml": SECRETS},
        {"AGENTS.md": "a", "promptsize-baseline.toml": SECRETS},
        {"AGENTS.md": "a", "promptsize.toml": '[budget]\ntokenizer = "user/secrets.json"'},
        {"AGENTS.md": "a", "opencode.json": SECRETS},
        {"a/AGENTS.md": "a", "AGENTS.md": SECRETS},
    ],
)
def test_no_link_or_setting_gets_the_keys_opened(workspace, monkeypatch, files):
    install(workspace, files=files).commit()
    opened, read = [], Disk.read

    def spy(disk, path, *limit):
        opened.append(path.resolve().name)
        return read(disk, path, *limit)

    monkeypatch.setattr(Disk, "read", spy)
    workspace.run("explain")
    assert "Ann1.png" in opened
    assert "secrets.json" not in opened


def test_an_import_of_secrets_is_reported_and_makes_a_floor(workspace):
    report = install(workspace, files={"CLAUDE.md": "@user/secrets.json"}).json(
        "check", "CLAUDE.md"
    )
    assert report["prompts"][0]["floor"]
    assert "SillyTavern's own file" in report["findings"][0]["message"]


def test_a_lorebook_may_be_called_secrets(workspace):
    files = {f"user/worlds/{name}.json": book(entry()) for name in ("secrets", "settings")}
    assert len(install(workspace, files=files).json("check", "user/worlds")["prompts"]) == 3


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"user/settings.json": '{"main_api": '}, "settings.json can't be read at line 1"),
        ({"user/worlds/own.json": "{"}, "The lorebook own.json can't be read"),
        ({"promptsize.toml": "budget.sillytavern.settings = 'gone.json'"}, "gone.json can't be"),
        ({"promptsize.toml": "budget.sillytavern.settings = '../s.json'"}, "outside the project"),
        (
            {"promptsize.toml": "budget.sillytavern.settings = 's.json'", "s.json": {"a": 1}},
            "This is not SillyTavern's settings.json",
        ),
    ],
)
def test_a_set_up_that_cannot_be_read_is_an_error(workspace, files, cause):
    install(workspace, files=files, extensions={"world": "own"})
    for command in ("check", "simulate"):
        run = workspace.run(command, CARD)
        assert run.status == 1
        assert cause in run.out + run.err


def test_a_mistyped_setting_is_named_by_check_too(workspace):
    install(workspace, {"oai_settings": {"openai_max_context": "large"}})
    [finding] = workspace.json("check", CARD)["findings"]
    assert finding["rule"] == "invalid-field"
    assert finding["message"].startswith("settings.json, line ")
    assert "openai_max_context should be a number" in finding["message"]


def test_settings_outside_the_root_are_not_read_unless_named(workspace):
    install(workspace, files={"user/characters/promptsize.toml": ""})
    result = workspace.json("simulate", CARD)
    assert (result["max_context"], result["exact"]) == (4095, False)
    assert "--settings" in result["warnings"][0]
    assert workspace.json("simulate", CARD, "--settings", "user/settings.json")["exact"]


@pytest.mark.parametrize(
    ("flags", "window"),
    [
        (["--max-context", "1000"], [1000, 300]),
        (["--max-context", "1000", "--max-response-tokens", "0"], [1000, 0]),
        (["--api", "text"], [8192, 350]),
    ],
)
def test_without_settings_the_window_is_a_fresh_installs(workspace, flags, window):
    result = workspace.write({"a.json": v2()}).json("simulate", "a.json", *flags)
    assert summary(result)[1:3] == window
