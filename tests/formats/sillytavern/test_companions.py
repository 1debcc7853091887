"""Lorebooks, presets and chats as prompts of their own."""

import json

import pytest

from tests.formats.sillytavern.samples import book
from tests.workspace import words

ON, KEYED, OFF = words(3), words(5), words(7)
SPEC = [
    {"keys": [], "content": ON, "constant": True, "enabled": True},
    {"keys": ["a"], "content": KEYED, "enabled": True, "position": "after_char"},
    {"keys": ["b"], "content": OFF, "enabled": False},
]
OWN = [
    {"key": [], "content": ON, "constant": 1, "role": None, "order": "10"},
    {"key": "a, b", "content": KEYED, "scanDepth": None, "depth": ""},
    {"key": ["b", None], "content": OFF, "disable": True},
]
SAME_BOOK = {
    "own.json": book(*OWN),
    "own in a list.json": {"entries": OWN},
    "spec.json": {"entries": SPEC},
    "spec in an object.json": {"entries": dict(enumerate(SPEC))},
    "both spellings.json": book(*(spec | own for spec, own in zip(SPEC, OWN, strict=True))),
    "v3.json": {"spec": "lorebook_v3", "data": {"entries": SPEC}},
    "decorated.json": book(
        {"content": f"@@activate\n{ON}"},
        {"content": KEYED},
        {"content": f"@@dont_activate\n{OFF}", "constant": True},
    ),
    "novelai.lorebook": {
        "entries": [
            {"keys": [], "text": ON, "forceActivation": True},
            {"keywords": ["a"], "entry": KEYED},
            {"keys": [], "text": OFF, "enabled": False},
        ]
    },
}


def counted(workspace, name, content):
    report = workspace.write({name: content}).json("check", name)
    assert report["findings"] == []
    return report["prompts"][0]


@pytest.mark.parametrize("name", SAME_BOOK)
def test_every_layout_of_a_lorebook_counts_alike(workspace, name):
    prompt = counted(workspace, name, SAME_BOOK[name])
    groups = {
        part["name"]: (part["tokens"], part["parts"][0]["tokens"]) for part in prompt["parts"]
    }
    assert groups == {"always on": (3, 3), "triggered": (5, 5), "disabled": (0, 7)}
    assert (prompt["format"], prompt["tokens"], prompt["permanent_tokens"]) == ("lorebook", 8, 3)


@pytest.mark.parametrize("number", [int, float, str])
def test_a_preset_counts_the_prompts_that_its_order_switches_on(workspace, number):
    texts = {"main": ON, "off": KEYED, "unlisted": OFF}
    preset = {
        "openai_max_context": number(4096),
        "prompts": [{"identifier": name, "content": text} for name, text in texts.items()],
        "prompt_order": [
            {"character_id": 100000, "order": [{"identifier": "off", "enabled": True}]},
            {
                "character_id": number(100001),
                "order": [
                    {"identifier": name, "enabled": name == "main"} for name in ("main", "off")
                ],
            },
        ],
    }
    prompt = counted(workspace, "a.json", preset)
    assert (prompt["format"], prompt["tokens"]) == ("preset", 3 + 5)


def test_a_presets_own_model_picks_the_tokenizer(workspace):
    models = {"openai_model": "gpt-4o", "custom_model": "llama-3.1-8b"}
    prompt = counted(workspace, "a.json", {"chat_completion_source": "custom", **models})
    assert prompt["tokenizer"] == "llama3"


INSTRUCT = {
    "input_sequence": ON,
    "output_sequence": KEYED,
    "stop_sequence": OFF,
    "names_behavior": "force",
}
SYSTEM_PROMPT = {"name": "Mine", "content": ON, "post_history": OFF}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (INSTRUCT, ("instruct", 8, True)),
        (
            {"story_string": "{{#if a}}" + ON + "{{a}}{{/if}}", "chat_start": OFF},
            ("context", 10, True),
        ),
        (SYSTEM_PROMPT, ("sysprompt", 10, False)),
        ({"name": "Mine", "content": ON}, ("sysprompt", 3, False)),
        ({"instruct": INSTRUCT, "sysprompt": SYSTEM_PROMPT}, ("instruct", 18, True)),
    ],
)
def test_a_template_is_read_as_what_it_is(workspace, content, expected):
    prompt = counted(workspace, "a.json", content)
    assert (prompt["format"], prompt["tokens"], prompt["floor"]) == expected


def test_risuais_lorebook_is_found_and_read(workspace):
    entries = [
        {"key": "", "insertorder": 1, "content": ON, "alwaysActive": True},
        {"key": "a, b", "secondkey": "", "insertorder": 2, "content": KEYED},
    ]
    workspace.write({"worlds/a.json": {"type": "risu", "ver": 1, "data": entries}})
    [prompt] = workspace.json("check")["prompts"]
    assert (prompt["format"], prompt["tokens"], prompt["permanent_tokens"]) == ("lorebook", 8, 3)


LINES = [
    json.dumps({"chat_metadata": {}}),
    json.dumps({"name": "Ann", "mes": ON}),
    json.dumps({"name": "Ann", "mes": OFF, "is_system": True}),
    json.dumps({"name": "Sam", "mes": KEYED, "is_user": True}),
]


@pytest.mark.parametrize(
    "text", ["\n".join(LINES), "\ufeff" + " \r\n\r\n".join(LINES[1:]) + "\r\n"]
)
def test_a_chat_counts_its_visible_messages(workspace, text):
    prompt = counted(workspace, "a.jsonl", text)
    assert (prompt["format"], prompt["tokens"]) == ("chat", 3 + 5 + 5 + 5)


@pytest.mark.parametrize(
    ("line", "finding"), [('{"mes": }', "3:9 unreadable"), ('{"mes": 4}', "3:2 invalid-field")]
)
def test_a_chats_fault_is_found_on_its_line(workspace, line, finding):
    workspace.write({"a.jsonl": "\n".join([*LINES[:2], line])})
    assert workspace.findings("a.jsonl") == [f"a.jsonl:{finding}"]


FIELD = "a{{charDescription}}"


@pytest.mark.parametrize(
    ("content", "unknowns"),
    [
        (book({"key": ["k"], "content": FIELD}), ["{{charDescription}}"]),
        (book({"key": ["k"], "content": FIELD, "disable": True}), []),
        ({"prompts": [{"identifier": "main", "content": FIELD}]}, ["{{charDescription}}"]),
        ({"content": FIELD, "post_history": ""}, ["{{charDescription}}"]),
    ],
)
def test_a_field_of_the_card_that_is_not_there_makes_the_count_a_floor(
    workspace, content, unknowns
):
    prompt = counted(workspace, "a.json", content)
    assert (prompt["unknowns"], prompt["floor"]) == (unknowns, bool(unknowns))
