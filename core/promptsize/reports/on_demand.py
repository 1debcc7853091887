"""The files that an agent is pointed to as it starts, and reads only when it sees a need."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from promptsize import formats
from promptsize.base.errors import Unreadable
from promptsize.base.files import absolute, is_inside
from promptsize.base.text.source import Source
from promptsize.model.measuring.text import MeasuredText
from promptsize.project.project import Project
from promptsize.project.startup import Loaded, Startup
from promptsize.syntax.markdown import links

# Instructions name a document in backticks as often as they link to it.
_QUOTED_DOCUMENT = re.compile(r"(?<!`)`([^`\s]+\.mdx?)`")


class Linked(NamedTuple):
    path: Path
    tokens: int
    linked_from: Path


def on_demand(project: Project, startup: Startup) -> list[Linked]:
    """Lists the text files that what a host loads or lists links to, and that it doesn't load."""
    files, found = project.files, []
    seen = {files.resolve(each.path) for each in startup.loaded}
    for loaded in startup.loaded:
        for path in _targets(project, loaded):
            if files.resolve(path) not in seen:
                seen.add(files.resolve(path))
                # A picture, say, is no text to count.
                with suppress(Unreadable):
                    formats.require_not_private(files, path)
                    text = Source.decode(path, files.read(path)).text
                    tokens = loaded.prompt.parsed.tokenizer.count(text)
                    found.append(Linked(path, tokens, loaded.path))
    return found


def _targets(project: Project, loaded: Loaded) -> Iterator[Path]:
    files, root = project.files, project.budgets.root_of(loaded.prompt.path)
    texts = (t for t in loaded.prompt.texts() if t.passage.location.source.path == loaded.path)
    if not (text := next(texts, None)):
        return
    for name in _names(text):
        # An agent tries a path from the root too, since that is where it works.
        starts = [root] if name.startswith("/") else [loaded.path.parent, root]
        paths = (absolute(start / name.lstrip("/")) for start in starts)
        present = (path for path in paths if path.is_relative_to(root) and files.is_file(path))
        if (path := next(present, None)) and is_inside(files, path, root):
            yield path


def _names(text: MeasuredText) -> list[str]:
    written, outline = text.passage.text, text.outline
    linked = links.targets(written, outline.code)
    names = {start: unquote(written[start:end].partition("#")[0]) for start, end in linked}
    names |= {each.start(): each[1] for each in _QUOTED_DOCUMENT.finditer(written)}
    # An agent never sees a link in a comment that its host strips.
    stripped = [range(each.start, each.end) for each in text.parsed.rewrites if not each.text]
    sent = (start for start in sorted(names) if not any(start in each for each in stripped))
    return [names[start] for start in sent if names[start]]
