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


MOVE = ("fix", "--move", "--diff", "--max-permanent-tokens=30")
TURN = '{{char}}: "Hi"\n'
MILL = "The Mill is a mill of the town, and it is very old and very big, and it stands by a river."
SCRIPT = {"promptOnly": True, "findRegex": "w", "placement": [5], "replaceString": "$<" * 80_000}
LORE = {"entries": [{"keys": [], "content": "w", "enabled": True, "constant": True}]}
REPETITIVE = {
    "blank lines in a string": (
        "a.py",
        'import openai\nx = """a' + "\n" * 30_000 + '"""',
        ["count"],
    ),
    "a long name": ("a.py", f'import openai\n{"tool" * 30_000} = "You are a bot."', ["count"]),
    "open brackets": ("a.hbs", '{{"' + "[" * 100_000 + '"}}', ["count"]),
    "Go variables": (
        "a.tpl",
        "".join(f"{{{{$a{n} := 1}}}}" for n in range(5_000)) + "{{range 200}}" * 2 + "{{end}}" * 2,
        ["count"],
    ),
    "punctuation": ("a.json", v2(description=TURN + "[:" * 10_000), MOVE),
    "open quotes": ("a.json", v2(description=TURN + "“ " * 30_000), MOVE),
    "spaces": ("a.json", v2(description=f"Ann.\n\n{MILL}{' ' * 20_000}!"), MOVE),
    "one subject": ("a.json", v2(description="Prose is here.\n\n" * 3_000), MOVE),
    "many subjects": (
        "a.json",
        v2(description="Ann.\n\n" + "".join(f"The Mill{n} is old.\n\n" for n in range(1_500))),
        MOVE,
    ),
    "open groups in a script": (
        "a.json",
        v2(extensions={"regex_scripts": [SCRIPT]}, character_book=LORE),
        ["simulate"],
    ),
}
# Each needs a second at most, and many seconds if its time grows with the square of its size.
SECONDS = 3


@pytest.mark.parametrize("case", REPETITIVE)
def test_a_repetitive_file_is_read_soon(workspace, case):
    name, content, command = REPETITIVE[case]
    workspace.write(
        {name: content, "promptsize.toml": "budget.sillytavern.allow_card_regex = true"}
    )
    started = time.process_time()
    assert workspace.run(*command, name).status in (0, 1)
    assert time.process_time() - started < SECONDS
