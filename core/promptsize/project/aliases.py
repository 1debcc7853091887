"""Links that are only another name for a prompt, which is counted once, under its real name."""

from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.model.hosts.recognition import kind_of
from promptsize.project.analysis import Analysis
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.project.project import Project


def is_alias(project: "Project", link: Analysis, original: Path) -> bool:
    """Tells whether a link is only another name for `original`.

    It is a prompt of its own if it has other settings, or its host follows imports in it.
    """
    configuration = project.budgets.configuration
    if configuration(link.path).settings != configuration(original).settings:
        return False
    imports = any(part.kind == "import" for each in link.prompts for part in each.body.children)
    return not imports or kind_name(link.path) == kind_name(original)


def original_tokenizer(project: "Project", link: Analysis) -> Tokenizer | None:
    """Returns what counts the prompt that a link is another name for, if there is one."""
    original = project.files.resolve(link.path)
    if original == link.path or not original.is_relative_to(project.budgets.root_of(link.path)):
        return None
    certainty = project.selection.certainty(original)
    if not (certainty and is_alias(project, link, original)):
        return None
    prompts = project.analyse(original, certainty).prompts
    return prompts[0].parsed.tokenizer if prompts else None


def kind_name(path: Path) -> str | None:
    kind = kind_of(path)
    return kind and kind.name
