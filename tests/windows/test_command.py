"""The command as a card author on Windows runs it."""

import json
import os
import subprocess
import sys

import pytest

from tests import needs
from tests.workspace import BIN, words

pytestmark = needs.windows
FOLDER = "Mes cartes é 猫"
NAMES = [f"{FOLDER}/Ann [v2].json", f"{FOLDER}/Zoé 先生.json"]


@pytest.fixture(autouse=True)
def _cards(workspace):
    workspace.write({name: {"name": "猫", "first_mes": words(5)} for name in NAMES})
    workspace.write({"promptsize.toml": "[[prompt]]\nfiles = ['*.json']"})


def counted(command_line, **options):
    """Passes the line on as it is typed, which is all that cmd does."""
    line = f'"{BIN / "promptsize"}" {command_line}'
    done = subprocess.run(line, capture_output=True, check=True, **options)
    return [each["path"] for each in json.loads(done.stdout.decode())["prompts"]]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (rf'"{FOLDER}\*.json"', NAMES),
        (r"Mes*\*[v?].JSON", NAMES[:1]),
        (rf'".\{FOLDER}\"', NAMES),
        (rf'"{FOLDER.upper()}\zoé 先生.json"', NAMES[1:]),
    ],
)
def test_paths_are_read_as_they_are_typed(typed, expected):
    assert counted(f"count --format json {typed}") == expected


def test_a_folder_that_tab_completed_can_be_explained():
    assert counted(rf'explain --format json ".\{FOLDER}\"') == NAMES


def test_a_wildcard_that_matches_nothing_is_an_error(workspace):
    status, _, message = workspace.run("check", "*.png")
    assert (status, message.endswith("*.png\n")) == (2, True)


def test_paths_are_relative_whatever_the_case_of_the_drive(workspace):
    folder = os.fspath(workspace.folder)
    assert counted(f'count --format json "{folder.lower()}"', cwd=folder) == NAMES
    assert counted(f'count --format json "{folder}"', cwd=folder.lower()) == NAMES


def test_a_file_that_another_program_holds_open_is_fixed(workspace):
    workspace.write({"AGENTS.md": "One. \r\n\r\n\r\n\r\nTwo.\r\n"})
    with open("AGENTS.md", "rb"):
        assert workspace.run("fix", "AGENTS.md").status == 0
    assert workspace.read("AGENTS.md") == "One.\r\n\r\nTwo.\r\n"


def test_the_console_is_told_to_obey_colour_codes(workspace):
    script = """
import ctypes, msvcrt, sys
from promptsize_linter import main
main._guarded_run(main.argparse.Namespace())
mode = ctypes.c_ulong()
console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
ctypes.windll.kernel32.GetConsoleMode(console, ctypes.byref(mode))
sys.exit(mode.value)
"""
    command = [sys.executable, "-c", script, "count"]
    done = subprocess.run(command, creationflags=subprocess.CREATE_NO_WINDOW)
    default_mode, virtual_terminal_processing = 3, 4
    assert done.returncode == default_mode | virtual_terminal_processing
