"""What import-linter can't hold: who touches the disk, and who knows a format's name."""

import ast

import pytest

from promptsize import formats
from promptsize.model.findings import RULE_NAMES
from tests.workspace import REPOSITORY

CORE = REPOSITORY / "core/promptsize"
MAY_TOUCH_THE_DISK = {
    "base/disk.py",
    "base/files.py",
    "base/git.py",
    "base/git_files.py",
    "base/hard_links.py",
    "base/watched_disk.py",
    "base/writing.py",
    "base/cache/folder.py",
    "base/cache/store.py",
    "tokenizers/openai.py",  # It reads the vocabularies that we ship.
}
# `Files` has an is_file of its own, which unlike a path's takes an argument.
DISK_METHODS = {"exists", "is_file", "is_dir", "is_symlink", "resolve", "stat", "read_bytes"}
DISK_METHODS |= {"read_text", "iterdir", "unlink", "touch", "mkdir"}
DISK_FUNCTIONS = {"write_bytes", "write_text", "glob", "rglob", "listdir", "scandir", "realpath"}
DISK_FUNCTIONS |= {"isfile", "isdir", "islink", "readlink", "makedirs"}


def modules(*packages):
    for package in packages:
        for path in package.rglob("*.py"):
            yield path.relative_to(package).as_posix(), ast.parse(path.read_bytes())


def touches_the_disk(call):
    spelt = ast.unparse(call.func)
    method = spelt.rpartition(".")[2] if "." in spelt else ""
    return (
        spelt in ("open", "os.stat", "os.walk", "os.replace", "os.path.exists")
        or spelt.endswith("path.open")
        or method in DISK_FUNCTIONS
        or (method in DISK_METHODS and not call.args)
    )


def test_only_files_git_the_writer_and_the_caches_touch_the_disk():
    found = {
        name
        for name, tree in modules(CORE, REPOSITORY / "server")
        if any(touches_the_disk(node) for node in ast.walk(tree) if isinstance(node, ast.Call))
    }
    assert found == MAY_TOUCH_THE_DISK


@pytest.mark.parametrize("package", ["core/promptsize", "linter", "server"])
def test_nothing_outside_formats_asks_for_a_prompts_format(package):
    # These are also a report's --format, a kind of part, an API or a key of JSON.
    names = set(formats.NAMES) - {"json", "markdown", "text", "chat", "request"}
    asking = [
        f"{name}:{node.lineno}"
        for name, tree in modules(REPOSITORY / package)
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare) and not name.startswith("formats/")
        if any(isinstance(each, ast.Constant) and each.value in names for each in ast.walk(node))
        or ast.unparse(node.left).endswith(("prompt.format", "parsed.format"))
    ]
    assert asking == []


def test_every_rule_is_registered():
    files = {path.stem.replace("_", "-") for path in CORE.glob("checks/rules/[a-z]*.py")}
    assert files == set(RULE_NAMES)
