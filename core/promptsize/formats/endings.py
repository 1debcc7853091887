"""What a file's name and folder suggest about whether it is a prompt."""

import re

GO_TEMPLATE_ENDINGS = (".tpl", ".tmpl", ".gotmpl")
PROSE_ENDINGS = (".md", ".txt", ".j2", ".jinja", ".jinja2", *GO_TEMPLATE_ENDINGS)
"""Files with these endings are prompts if their name or their folder says so."""
LOADED_ENDINGS = (*PROSE_ENDINGS, ".hbs", ".handlebars", ".mustache", ".njk", ".st")
"""Files with these endings are prompts if code loads them as such."""
_LOADED_NAME = re.compile(r"(?i)(?:^|/)(?:\w+[-_])?(?:system|prompt|instructions)\Z")
PROMPT_NAMES = ("Modelfile",)
PROMPT_ENDINGS = (".prompt", ".prompty", ".prompt.yml", ".prompt.yaml")
"""Files with these endings, or one of `PROMPT_NAMES`, are prompts wherever they stand."""
CONTENT_ENDINGS = (".charx",)
CONTENT_FOLDERS = re.compile(r"/(?:cards|characters|worlds)/")
CONTENT_ENDINGS_IN_FOLDERS = (".json", ".png", ".yaml", ".yml")
"""Files with these endings in `CONTENT_FOLDERS`, or with `CONTENT_ENDINGS` anywhere, are prompts
if their content says so."""
DATA_FOLDERS = ("characters", "worlds")
"""Folders with these names may lie beside a front end's settings."""
PRIVATE_NAME = re.compile(r"(?i)(settings|secrets)(?:_.*)?\.json")
"""Files with these names, or their dated backups, may hold a front end's keys and passwords."""


def may_be_loaded(name: str) -> bool:
    """Tells whether a file is a prompt if code loads it as one. With no ending, its name tells."""
    return name.endswith(LOADED_ENDINGS) or bool(_LOADED_NAME.search(name))
