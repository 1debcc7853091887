"""What a file comes to, read as the command reads it."""

import pytest

from promptsize.project.discovery import Certainty
from promptsize.project.project import Project

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


def analyse(workspace, name, text, settings="", others=None):
    budget = f'[[prompt]]\nfiles = ["{name}"]\n{settings}\n'
    workspace.write({name: text, "promptsize.toml": budget, **(others or {})})
    return Project.open().analyse(workspace.folder / name, Certainty.PROMPT)


def measure(*arguments):
    analysis = analyse(*arguments)
    if analysis.failure:
        pytest.fail(analysis.failure.message)
    return analysis.prompts


def sent(prompt):
    return [text.sent for text in prompt.texts()]


def refusal(*arguments):
    """As `file:line message`."""
    _, location, message, *_ = analyse(*arguments).failure
    return f"{location.source.path.name}:{location.line} {message}"
