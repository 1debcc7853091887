"""Cards that are over, and what the editor offers for them."""

import json

from promptsize.base.text.edits import apply_edits
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.project.project import Project
from tests.workspace import words

CARD = "cards/ann.json"
FREED = 'never_trim = ["!description", "!personality", "!scenario"]'
ABOUT = "{{char}} keeps a lighthouse."
TALK = f'{{{{user}}}}: Who are you?\n{{{{char}}}}: "{words(100)}"'


def budget(*lines):
    return {"promptsize.toml": "\n".join(['[[prompt]]\nfiles = ["cards/*"]', *lines, ""])}


def entry(name, tokens, **others):
    return {"comment": name, "key": [name], "content": words(tokens), "constant": True, **others}


def offered(workspace, files=None, at=None):
    """The fixes at the first finding, or where the card has the text `at`."""
    workspace.write(files or {})
    fixes = QuickFixes(Project.open(), workspace.folder / CARD)
    offset = workspace.read(CARD).index(at) if at else fixes.target.report.findings[0].start
    return fixes.at(offset, offset)


def titles(fixes):
    return [fix.title.partition(" (")[0] for fix in fixes]


def applied(workspace, fix):
    """Makes a fix, and returns the card."""
    workspace.write({s.path: apply_edits(s.text, edits) for s, edits in fix.changes.items()})
    return json.loads(workspace.read(CARD))
