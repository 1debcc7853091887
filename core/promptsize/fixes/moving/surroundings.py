"""What the rest of a project has to do with a file whose sections may move."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from promptsize.base.errors import Unreadable
from promptsize.base.files import is_inside
from promptsize.base.lazy import cached_property
from promptsize.base.memo import remembered
from promptsize.base.text.ranges import Ranges
from promptsize.formats.agents.search_paths import Search
from promptsize.model.hosts.catalogue import HOSTS, FileKind
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project


class Surroundings:
    def __init__(self, project: Project, path: Path, root: Path) -> None:
        self.project = project
        self.root = root
        resolve = project.files.resolve
        self.path = root / os.path.relpath(resolve(path), resolve(root))
        """The file behind any links, from which its own relative links start."""
        self.is_inside = is_inside(project.files, path, root)
        self._ignored: dict[Path, bool] = {}

    @cached_property
    def base(self) -> Path:
        """The folder that the file speaks for: its own, or the one above its host's folder."""
        folders = self.path.parent.relative_to(self.root).parts
        hidden = next((index for index, name in enumerate(folders) if name[0] == "."), None)
        return self.root.joinpath(*folders[:hidden])

    @cached_property
    def only_kind(self) -> FileKind | None:
        """The file's kind, if hosts load it as they start, and by no other name or import."""
        if [prompt.path for prompt in self._loaders] != [self.path]:
            return None
        [prompt] = self._loaders
        file, hosts = prompt.parsed.host_file, prompt.settings.hosts
        looks_deeper = all(HOSTS[name].searches_above for name in hosts)
        return file.kind if file and file.loads_at_start and looks_deeper else None

    @cached_property
    def imports(self) -> Ranges:
        """Where the file imports another, which a host may do only through a third."""
        parts = (part for prompt in self._loaders for part in prompt.body.descendants())
        places = (part.location for part in parts if part.kind == "import")
        return Ranges(place[1:] for place in places if self._is_it(place.source.path))

    @property
    def linked_anchors(self) -> set[str]:
        """The file's anchors that the project's other Markdown files link to."""
        # Where nothing marks a project the root may be a home folder, too much to search.
        is_in_project = self.project.budgets.is_in_project(self.base)
        return _linked_anchors(self.project, self.path, self.root) if is_in_project else set()

    def is_ignored(self, path: Path) -> bool:
        if path not in self._ignored:
            files = self.project.files
            self._ignored[path] = files.is_ignored(files.resolve(path))
        return self._ignored[path]

    def is_named_by_settings(self, path: Path) -> bool:
        return any(search.is_named_by_settings(path) for search in self._searches)

    @cached_property
    def _searches(self) -> list[Search]:
        return [Search(host, self.project.files, self.base, self.root) for host in HOSTS]

    @cached_property
    def _loaders(self) -> list[MeasuredPrompt]:
        """The prompts that load the file when a host starts in its folder."""
        found = (each.path for search in self._searches for each in search.found())
        likely = (p for p in dict.fromkeys(found) if self._is_it(p) or _may_import(p))
        prompts = (
            p for path in likely for p in self.project.analyse(path, Certainty.PROMPT).prompts
        )
        return [
            prompt
            for prompt in prompts
            if any(self._is_it(text.passage.location.source.path) for text in prompt.texts())
        ]

    def _is_it(self, path: Path) -> bool:
        resolve = self.project.files.resolve
        return resolve(path) == resolve(self.path)


@remembered
def _linked_anchors(project: Project, path: Path, root: Path) -> set[str]:
    files, anchors = project.files, set()
    link = re.compile(rf"(?<![\w./%-])([\w./%-]*{re.escape(path.name)})#([^\s()<>\"']+)")
    for other in (root / name for name in files.below(root) if name.endswith(".md")):
        with suppress(Unreadable):
            data = b"" if other == path or files.is_link(other) else files.read(other)
            text = data.decode(errors="replace") if f"{path.name}#".encode() in data else ""
            for target, anchor in link.findall(text):
                start = root if target.startswith("/") else other.parent
                if Path(os.path.normpath(start / unquote(target).lstrip("/"))) == path:
                    anchors.add(unquote(anchor))
    return anchors


def _may_import(path: Path) -> bool:
    kind = kind_of(path)
    return bool(kind and kind.imports)
