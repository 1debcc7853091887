"""An edit to a card or a lorebook as its author thinks of it: field by field, without escapes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from promptsize.fixes.edited_file import EditedFile
from promptsize.project.project import Project


class FieldChange(NamedTuple):
    name: str
    old: str
    new: str


def field_changes(project: Project, file: EditedFile) -> Iterator[FieldChange]:
    """Yields nothing for a file that no chat front end sends. `project` is the one before."""
    if file.is_new or not (old := _fields(project, file)):
        return
    new = _fields(project.edited({file.original.path: file.text.encode()}), file)
    for key in old | new:
        if old.get(key, "") != new.get(key, ""):
            yield FieldChange(key[0], old.get(key, ""), new.get(key, ""))


def _fields(project: Project, file: EditedFile) -> dict[tuple[str, int], str]:
    """Maps each name to its text. A number tells apart entries of one name."""
    fields, seen = {}, Counter[str]()
    for prompt in project.analyse(file.original.path).prompts:
        for text in prompt.texts() if prompt.parsed.front_end else ():
            seen[name := text.parsed.name] += 1
            fields[name, seen[name]] = text.passage.text
    return fields
