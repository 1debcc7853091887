"""Generated projects of several files, joined by every kind of import and include."""

import json
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

from tests.workspace import words

LEAVES = {"prompts/one.md": "one.md", "prompts/two.md": "two.md"}
_IMPORTS = {f"@prompts/{name}": leaf for leaf, name in LEAVES.items()}
_HOST = {**_IMPORTS, "@linked/one.md": "prompts/one.md", "@docs/mid.md": "docs/mid.md"}
_INCLUDES = {f'{{% include "{name}" %}}': leaf for leaf, name in LEAVES.items()}
# For each text, the tags that it may hold, and the text that each of those brings in.
LINKS = {
    **{leaf: {} for leaf in LEAVES},
    "docs/mid.md": {tag.replace("@", "@../"): leaf for tag, leaf in _IMPORTS.items()},
    **dict.fromkeys(("CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"), _HOST),
    "prompts/part.j2": _INCLUDES,
    "prompts/main.j2": {
        '{% include "part.j2" %}': "prompts/part.j2",
        "{% include which %}": "prompts/two.md",
    },
    "prompts/base.j2": {"{% block slot %}{% endblock %}": "prompts/child.j2"},
    "prompts/child.j2": _INCLUDES,
    "prompts/page.hbs": {"{{> one}}": "prompts/one.md"},
    "a.py:A": {},
    "a.py:B": {"{A}": "a.py:A"},
    "a.py:C": {"{A}": "a.py:A", "{B}": "a.py:B"},
    "a.ts:A": {},
    "a.ts:B": {"${A}": "a.ts:A"},
}
NO_PROMPTS = ("docs/mid.md", "CLAUDE.local.md")
"""The first is only imported, and git ignores the second."""
_WRAPPERS = {
    "prompts/child.j2": '{{% extends "base.j2" %}}{{% block slot %}}\n{text}{{% endblock %}}',
    "a.py": '{name} = f"""{text}"""\n',
    "a.ts": "const {name} = `{text}`;\n",
}
BUDGET = """\
[budget]
tokenizer = "o200k_base"
max_input_tokens = {}

[[prompt]]
files = ["a.py", "a.ts"]
select = ["A", "B", "C"]

[[prompt]]
files = ["*.j2", "*.hbs"]
variables = {{ which = "two.md" }}
"""


class Section(NamedTuple):
    title: str
    tag: str | None


class Generated(NamedTuple):
    texts: dict[str, list[Section]]
    budget: int

    def files(self):
        files = {"promptsize.toml": BUDGET.format(self.budget), ".gitignore": "CLAUDE.local.md"}
        files["linked"] = Path("prompts")
        for key, sections in self.texts.items():
            path, _, name = key.partition(":")
            # The last heading keeps a section from running on into whatever includes this.
            text = "".join(_section(key, *each) for each in enumerate(sections)) + "## End\n"
            wrapped = _WRAPPERS.get(path, "{text}").format(name=name, text=text)
            files[path] = files.get(path, "") + wrapped
        return files

    def paragraphs(self):
        """Yields each one's file, its untidy text, and whether it is protected."""
        whole = self._protected_whole()
        for key, sections in self.texts.items():
            for number, section in enumerate(sections):
                is_protected = key in whole or section.title == "Safety"
                yield key.partition(":")[0], _paragraph(key, number), is_protected

    def _protected_whole(self):
        links = [
            (key, section.title, LINKS[key][section.tag])
            for key, sections in self.texts.items()
            for section in sections
            if section.tag
        ]
        if not any(target == "docs/mid.md" for *_, target in links):
            links = [link for link in links if link[0] != "docs/mid.md"]
        whole = set()
        for _ in links:
            whole |= {target for key, title, target in links if title == "Safety" or key in whole}
        return whole


def _paragraph(key, number):
    return f"Rule {number} of {key} is **firm**. \n\n\n\nObey.\n"


def _section(key, number, section):
    return f"## {section.title}\n\n{_paragraph(key, number)}\n{section.tag or ''}\n\n"


def _sections(key):
    titles = st.sampled_from(["Steps", "Safety", "Example", "Steps"])
    section = st.builds(Section, titles, st.sampled_from([*LINKS[key], None]))
    # Jinja allows one block of a name.
    return st.lists(section, min_size=1, max_size=2, unique_by=lambda each: each.tag)


def _has_a_slot(project):
    return any(section.tag for section in project.texts["prompts/base.j2"])


PROJECTS = st.builds(
    Generated,
    st.fixed_dictionaries({key: _sections(key) for key in LINKS}),
    st.integers(20, 120),
).filter(_has_a_slot)

_CEILING = {"path": "CLAUDE.md", "rule": "over-budget", "unit": "token", "size": 90}
_ROW = ", ".join(f"{key} = {json.dumps(value)}" for key, value in _CEILING.items())
_BUNDLE = '[[bundle]]\nfiles = ["*.md"]\nmax_input_tokens = 70\n'
# None deletes a file.
_SURROUNDINGS = [
    *(("linked", target) for target in (Path("docs"), Path("prompts"), None)),
    *((name, None) for name in ("prompts/one.md", "prompts/base.j2", "docs/mid.md", "a.ts")),
    *(("docs/one.md", words(100)), ("prompts/new.md", words(100)), ("AGENTS.md", words(7000))),
    *(("AGENTS.md", Path("CLAUDE.md")), ("docs/AGENTS.md", words(3000))),
    *((".codex/notes.txt", "a"), (".codex/notes.txt", None), (".gitignore", "")),
    *(("prompts/promptsize.toml", text) for text in ("", _BUNDLE, None)),
    ("prompts/promptsize.toml", '[budget]\nnever_trim = ["Example"]'),
    ("promptsize.toml", None),
    ("promptsize-baseline.toml", f'version = 1\nceilings = [{{{_ROW}, tokenizer = "o200k_base"}}]'),
    ("promptsize-baseline.toml", None),
]


@st.composite
def histories(draw):
    """A project's files, and some edits to make to them, each a name with its new content."""
    first, other = draw(PROJECTS).files(), draw(PROJECTS).files()
    edit = st.sampled_from(_SURROUNDINGS) | st.sampled_from(sorted(other.items()))
    return first, draw(st.lists(edit, min_size=4, max_size=8))
