import json

import pytest

MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hello there."},
    {"role": "assistant", "content": "Hello."},
    {"role": "user", "content": "Say more."},
]
FILES = {
    "a.json": {"messages": MESSAGES},
    "a.prompt.yml": json.dumps({"messages": MESSAGES}),
    "a.prompty": "".join(f"{each['role']}:\n{each['content']}\n" for each in MESSAGES),
    "a.prompt": "".join(f'{{{{role "{each["role"]}"}}}}{each["content"]}' for each in MESSAGES),
}


@pytest.mark.parametrize(
    "flag",
    ["--tokenizer=estimate", "--model=gpt-4o", "--model=gpt-5", "--model=claude-sonnet-4-5"],
)
def test_the_same_messages_count_the_same_in_any_format(workspace, flag):
    prompts = workspace.write(FILES).json("count", *FILES, flag)["prompts"]
    assert len(prompts) == len(FILES)
    assert len({(each["tokens"], each["exact"], *each["estimates"]) for each in prompts}) == 1
