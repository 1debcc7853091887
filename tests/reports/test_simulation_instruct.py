"""Instruct mode where no recording covers it. Prompts are worked out from SillyTavern's rules."""

import pytest

from tests.reports.scenes import entry
from tests.workspace import words

TEMPLATE = {
    "input_sequence": "U>",
    "output_sequence": "A>",
    "system_sequence": "S>",
    "input_suffix": ";",
    "output_suffix": ";",
    "system_suffix": ";",
    "wrap": False,
}
BARE = {"story_string": "{{description}}", "chat_start": "", "example_separator": ""}
GROUP = {"members": ["Ann.png"]}
EXAMPLE = {"mes_example": "<START>\n{{user}}: q\n{{char}}: a"}
NOTE = {"note_prompt": "N", "note_depth": 0}
GUEST = {"name": "Cook", "mes": "Yo", "is_user": False, "force_avatar": "a.png"}


@pytest.mark.parametrize(
    ("template", "scene", "prompt"),
    [
        ({}, {}, "A>Hi;U>Yo;A>"),
        ({"wrap": True, "output_suffix": ""}, {}, "A>\nHi\nU>\nYo;\nA>\n"),
        ({"names_behavior": "always"}, {}, "A>Ann: Hi;U>User: Yo;A>Ann:"),
        ({"names": True}, {}, "A>Ann: Hi;U>User: Yo;A>Ann:"),
        ({}, {"chat": ["Hi", GUEST]}, "A>Hi;A>Cook: Yo;A>"),
        ({"names_behavior": "none"}, {"chat": ["Hi", GUEST]}, "A>Hi;A>Yo;A>"),
        ({}, {"group": GROUP, "card": EXAMPLE}, "U>User: q;A>Ann: a;A>Ann: Hi;U>Yo;A>Ann:"),
        (
            {"names_behavior": "always", "output_sequence": "A> ", "last_output_sequence": "L>"},
            {},
            "A> Ann: Hi;U>User: Yo;L> Ann:",
        ),
        ({"input_sequence": "{{NAME}}>", "macro": False}, {}, "A>Hi;{{NAME}}>Yo;A>"),
        ({"input_sequence": "{{NAME}}>"}, {}, "A>Hi;User>Yo;A>"),
        ({}, {"chat": ["{{user}}", "{{user}}"]}, "A>User;U>{{user}};A>"),
        ({"story_string_prefix": "{{name}}[", "story_string_suffix": "]"}, {}, "A>Hi;U>Yo;A>"),
        (
            {"story_string_prefix": "{{name}}[", "story_string_suffix": "]", "macro": False},
            {"card": {"description": "D"}},
            "System[D]A>Hi;U>Yo;A>",
        ),
        ({}, {"metadata": NOTE}, "A>Hi;U>Yo;S>N;A>"),
        ({"system_same_as_user": True}, {"metadata": NOTE}, "A>Hi;U>Yo;U>N;A>"),
        ({"last_input_sequence": "L>"}, {"post_history_prompt": "P"}, "A>Hi;U>Yo;L>P;A>"),
        (
            {"last_output_sequence": "L>"},
            {
                "chat": ["Hi", "Yo", "So"],
                "metadata": NOTE,
                "post_history_prompt": "P",
                "flags": ["--continue"],
            },
            "A>Hi;U>Yo;S>N;U>P;L>So",
        ),
        ({}, {"card": EXAMPLE}, "U>User: q;A>a;A>Hi;U>Yo;A>"),
        ({"skip_examples": True}, {"card": EXAMPLE}, "User: q\nAnn: a\nA>Hi;U>Yo;A>"),
        ({}, {"card": {"mes_example": "<START>\nRain."}}, "Rain.\nA>Hi;U>Yo;A>"),
        ({}, {"card": {"mes_example": "<START>\nRain.<START>\nAnn: a"}}, "A>a;A>Hi;U>Yo;A>"),
        ({"user_alignment_message": "Go"}, {}, "U>Go;A>Hi;U>Yo;A>"),
        (
            {"user_alignment_message": "Go", "first_input_sequence": "F>"},
            {"chat": [words(2000), "Yo", "So", "No"]},
            "U>Yo;A>So;U>No;A>",
        ),
        (
            {"story_string_prefix": "["},
            {
                "card": {"description": "D"},
                "user": {"power_user": {"context": {"story_string_position": 1}}},
            },
            "A>Hi;S>D;U>Yo;A>",
        ),
        (
            {"wrap": True, "input_suffix": "\n\n"},
            {"user": {"power_user": {"collapse_newlines": True}}},
            "A>\nHi;U>\nYo\nA>\n",
        ),
        (
            {},
            {
                "card": {"system_prompt": "S", "post_history_instructions": "P"},
                "story_string": "{{system}}",
                "user": {"power_user": {"sysprompt": {"enabled": False}}},
            },
            "A>Hi;U>Yo;A>",
        ),
    ],
)
def test_the_prompt(play, template, scene, prompt):
    result = play(preset=TEMPLATE | template, **{"chat": ["Hi", "Yo"], **BARE, **scene})
    assert result["prompt"] == prompt


@pytest.mark.parametrize(
    ("tokenizer", "marker", "is_one"),
    [
        ("llama3", "<|eot_id|>", True),
        ("llama3", "<|im_end|>", False),
        ("qwen", "<|im_end|>", True),
        ("gemma2", "<end_of_turn>", True),
        ("mistral", "[INST]", False),
    ],
)
def test_a_tokenizers_own_markers_are_one_token(play, tokenizer, marker, is_one):
    result = play(preset=TEMPLATE | {"input_suffix": marker * 2}, tokenizer=tokenizer)
    assert (result["sequence_tokens"]["input_suffix"] == 2) == is_one


def test_a_tokenizer_file_names_its_own_markers(workspace, play):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    vocabulary = {
        "added_tokens": [{"id": 3, "content": "<a>", "special": True, **flags}],
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False},
        "decoder": {"type": "ByteLevel"},
        "model": {"type": "BPE", "vocab": {"<": 0, "a": 1, ">": 2}, "merges": []},
    }
    workspace.write({"t.json": vocabulary})
    result = play(preset=TEMPLATE | {"input_suffix": "<a>aa"}, tokenizer="t.json")
    assert result["sequence_tokens"]["input_suffix"] == 3


@pytest.mark.parametrize(
    ("context", "story"),
    [
        ({"story_string": "[{{description}}]"}, "[DN\n]\n"),
        ({"story_string": "[{{description}}]", "story_string_position": 0}, "[D]\n"),
    ],
)
def test_only_a_context_template_from_before_the_anchors_gains_them(play, context, story):
    result = play({"description": "D"}, preset=context, metadata=NOTE | {"note_position": 0})
    assert result["prompt"] == f"{story}***\nAnn: Hi\nAnn:"


def test_a_master_export_gives_all_its_templates_and_its_window(workspace, play):
    master = {
        "instruct": TEMPLATE,
        "context": BARE | {"story_string": "{{system}}/{{wiBefore}}", "story_string_position": 0},
        "sysprompt": {"name": "Mine", "content": "Be {{char}}."},
        "preset": {"genamt": 50, "max_length": 700},
    }
    assert play(preset=master, lore=[entry()])["prompt"] == "Be Ann./xA>Hi;A>"
    workspace.write({"promptsize.toml": None})
    result = workspace.json("simulate", "card.json", "--preset", "preset")
    assert (result["max_context"], result["max_response_tokens"]) == (700, 50)


@pytest.mark.parametrize(
    ("answer", "is_cut"), [("a", False), (words(2000), True)], ids=["whole", "cut"]
)
def test_an_example_that_is_sent_in_part_is_said_to_be(workspace, play, answer, is_cut):
    play({"mes_example": "<START>\n{{user}}: q\n{{char}}: " + answer}, preset=TEMPLATE)
    out = workspace.run("simulate", "card.json", "--preset", "preset").out
    assert ("1 of 1 example, the last in part." in out) == is_cut
