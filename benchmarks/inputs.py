"""Seeded inputs. The prose is Python's own documentation, which every machine has."""

import json
import random
import re
from functools import cache
from pydoc_data.topics import topics


@cache
def _sentences():
    text = " ".join(" ".join(topics.values()).split())
    return [each for each in re.split(r"(?<=[.?]) (?=[A-Z])", text) if 30 < len(each) < 300]


def prose(chance, sentences):
    return " ".join(chance.choices(_sentences(), k=sentences))


def prompt(size, seed=0, section_size=600):
    """Returns Markdown of about `size` bytes, with a protected opening and examples at the end."""
    chance = random.Random(seed)
    sections = [f"# Identity\n\n{prose(chance, 2)}\n"]
    length, examples = len(sections[0]), False
    while length < size:
        if not examples and length > 0.8 * size:
            examples = True
            sections.append("# Examples\n")
        body = prose(chance, 1)[:section_size]
        while len(body) < section_size - 150:
            body += chance.choice([" ", "\n\n", "\n- ", "\n- **Note:** "]) + prose(chance, 1)
        sections.append(f"## Topic {len(sections)}\n\n{body}\n")
        length += len(sections[-1]) + 1
    return "\n".join(sections)


def write_prompts(folder, count, size=4700):
    (folder / "prompts").mkdir(parents=True)
    for number in range(count):
        (folder / "prompts" / f"{number}.md").write_text(prompt(size, number), encoding="utf-8")
    budget = '[[prompt]]\nfiles = ["prompts/*.md"]\nmax_input_tokens = 2000\n'
    (folder / "promptsize.toml").write_text(budget)


def card(entries):
    chance = random.Random(0)
    lore = [
        {"keys": [f"key{n}"], "content": prose(chance, 3), "enabled": True, "constant": n % 9 == 0}
        for n in range(entries)
    ]
    data = {"name": "Odile", "description": prose(chance, 9), "character_book": {"entries": lore}}
    return json.dumps({"spec": "chara_card_v2", "data": data}, indent=2)


def request(turns):
    chance = random.Random(0)
    roles = ["system", *["user", "assistant"] * (turns // 2), "user"]
    messages = [{"role": role, "content": prose(chance, chance.randint(1, 9))} for role in roles]
    return json.dumps({"model": "gpt-4o", "messages": messages})


def lorebook(size):
    """Makes entries of a few sentences each, in SillyTavern's own layout."""
    chance, entries, text = random.Random(0), {}, ""
    while len(text) < size:
        uid = len(entries)
        entries[uid] = {
            "uid": uid,
            "key": [f"key{uid}"],
            "comment": f"Entry {uid}",
            "content": "Long ago, " + prose(chance, 6),
            "constant": uid % 9 == 0,
            "disable": False,
        }
        text = json.dumps({"entries": entries}, indent=2)
    return text
