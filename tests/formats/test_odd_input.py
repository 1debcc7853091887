"""Damaged and repetitive files get an answer, and get it soon."""

import time
from base64 import b64encode

import pytest

from tests.formats.chat.builders import user
from tests.formats.sillytavern.samples import v2

MESSAGE = '{"name": "Ann", "mes": "Hi"}\n'
TOOL = 'class A { @Tool("Weigh a parcel.") void weigh(@\n("Its number.") int id) {} }'
DAMAGED = {
    "a path with a NUL": ("a.json", {"_type": "prompt", "template_path": "a\0"}, ["unreadable"]),
    "a path with half a character": (
        "a.json",
        r'{"_type": "prompt", "template_path": "\ud800"}',
        ["unreadable"],
    ),
    "a BOM inside a chat": ("a.jsonl", f"{MESSAGE}\ufeff{MESSAGE}", ["unreadable"]),
    "a partial that is called ()": ("a.hbs", '{{> "()"}}', ["missing-import"]),
    "an endless path in Handlebars": ("a.hbs", "{{a" + ".a" * 100_000 + "}}", ["unreadable"]),
    "an endless path in Go": ("a.tpl", "{{" + ".a" * 100_000 + "}}", ["unreadable"]),
    "an annotation with no name": ("A.java", TOOL, ["unreadable"]),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_file_gets_its_finding(workspace, case):
    name, content, rules = DAMAGED[case]
    workspace.write({name: content})
    assert [each.split()[1] for each in workspace.findings(name)] == rules


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-5.5", "claude-sonnet-4-5", "gemini-2.5-pro"])
def test_an_image_of_impossible_size_is_priced_as_one_of_unknown_size(workspace, model):
    def tokens(image):
        url = f"data:image/png;base64,{b64encode(image).decode()}"
        block = {"type": "image_url", "image_url": {"url": url}}
        workspace.write({"a.json": {"model": model, "messages": [user([block])]}})
        return workspace.json("count", "a.json")["prompts"][0]["tokens"]

    assert tokens(b"P1 %d %d 1\n" % (10**400, 10**400)) == tokens(bytes(99))


MOVE = ("fix", "--move", "--diff", "--max-permanent-tokens=30", "a.json")
TURN = '{{char}}: "Hi"\n'
MILL = "The Mill is a mill of the town, and it is very old and very big, and it stands by a river."
SCRIPT = {"promptOnly": True, "findRegex": "w", "placement": [5]}
LORE = {"entries": [{"keys": [], "content": "w", "enabled": True, "constant": True}]}


def go_variables(count):
    variables = "".join(f"{{{{$a{n} := 1}}}}" for n in range(count))
    return f"{variables}{{{{range {count * 8}}}}}{{{{end}}}}"


def subjects(count):
    return v2(description="Ann.\n\n" + "".join(f"The Mill{n} is old.\n\n" for n in range(count)))


def open_groups(count):
    scripts = [SCRIPT | {"replaceString": "$<" * count}]
    return v2(extensions={"regex_scripts": scripts}, character_book=LORE)


# Each has enough repeats to take seconds, if its time grows with their square.
REPETITIVE = {
    "blank lines in a string": (
        ("count", "a.py"),
        lambda n: 'import openai\nx = """a' + "\n" * n + '"""',
        5_000,
    ),
    "a long name": (
        ("count", "a.py"),
        lambda n: f'import openai\n{"tool" * n} = "You are a bot."',
        30_000,
    ),
    "open brackets": (("count", "a.hbs"), lambda n: '{{"' + "[" * n + '"}}', 100_000),
    "Go variables": (("count", "a.tpl"), go_variables, 5_000),
    "punctuation": (MOVE, lambda n: v2(description=TURN + "[:" * n), 10_000),
    "open quotes": (MOVE, lambda n: v2(description=TURN + "“ " * n), 30_000),
    "spaces": (MOVE, lambda n: v2(description=f"Ann.\n\n{MILL}{' ' * n}!"), 20_000),
    "one subject": (MOVE, lambda n: v2(description="Prose is here.\n\n" * n), 3_000),
    "many subjects": (MOVE, subjects, 1_500),
    "open groups in a script": (("simulate", "a.json"), open_groups, 80_000),
}
SHORTEST_MEASURABLE_SECONDS = 0.05


@pytest.mark.parametrize("case", REPETITIVE)
def test_the_work_grows_with_the_repeats_and_not_with_their_square(workspace, case):
    command, content, repeats = REPETITIVE[case]
    workspace.write({"promptsize.toml": "budget.sillytavern.allow_card_regex = true"})

    def seconds(count):
        workspace.write({command[-1]: content(count)})
        started = time.process_time()
        assert workspace.run(*command).status in (0, 1)
        return max(time.process_time() - started, SHORTEST_MEASURABLE_SECONDS)

    seconds(1)  # Loads the code and the vocabulary.
    assert seconds(repeats) < 30 * seconds(repeats // 10)
