"""The files that are taken for prompts by their path alone."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from pathlib import Path

from promptsize import formats
from promptsize.formats import endings
from promptsize.model.hosts.recognition import as_hosts_spell, discovered_endings, is_searched


class Certainty(IntEnum):
    """How strongly a file is held to be a prompt."""

    NONE = 0
    SCANNED = 1
    """It is code or data that may have prompts in it. If it can't be read, that is no finding."""
    CONTENT = 2
    """It is a prompt if its content is a card or a lorebook."""
    LOADED = 3
    """It is text that code loads as a prompt. `Selection` confirms what a path suggests."""
    PROMPT = 4
    NAMED = 5
    """The user named it, so it may lie anywhere."""

    @property
    def is_from_scan(self) -> bool:
        """Whether only a scan of the code speaks for it, which is too little to edit it unasked."""
        return self in (Certainty.SCANNED, Certainty.LOADED)


_PLAIN_NAMES = ("system.md", *endings.PROMPT_NAMES)
_ENDINGS = (*(f"/{name}" for name in _PLAIN_NAMES), *endings.PROMPT_ENDINGS)
_PROMPT_NAME = re.compile(r"system[-_]prompt.*|.*[-_]prompt(?:\.\w+){1,2}")
_PROMPT_FOLDER = re.compile(r"[-_/]prompts/")
_AGENT_FOLDER = re.compile(r"/agents?/")
_INDEX_PAGE = re.compile(r"(?:readme(?:[-_.].*)?|_?index)\.\w+")
_TEST_FOLDER = re.compile(r"/_*tests?_*/")
_SKIPPED_FOLDER = re.compile(
    r"/(?:_*fixtures?_*|test[-_]?(?:data|fixtures)|vendor(?:ed)?|third[-_]party|node_modules)/"
)
_UNSCANNED_FOLDER = re.compile(
    r"/(?:docs|dist|build|_*generated_*|_*mocks_*|e2e|specs?|\.?venv|site-packages|\.next|\.yarn)/"
    r"|(?:[-_.]|unit|integration|functional|conformance)tests?/"
)
_UNSCANNED_NAME = re.compile(
    r"^(?:conftest|tests?)\.|^test[-_]|[-_.]tests?\.|[a-z0-9]Tests?\.(?:cs|java)$|_pb2"
    r"|\.(?:spec|eval|stories|min|bundle|d|g|gen|generated|pb|Designer)\.\w+$"
    r"|\.(?!latest\.)\w+tests?\.\w+$"
)
_FOR_PEOPLE = re.compile(
    r"(?:readme|change(?:log|s)|history|contributing|licen[cs]e|notices?|requirements)\b"
)
_OTHER_LANGUAGE = re.compile(r"\.(?:html?|css|conf|ini|json|toml|ya?ml|sh|sql|go|py|[jt]sx?)\.\w+$")
"""A template such as page.html.j2, which makes a file of another kind."""


class FolderGuesses:
    """Guesses for the files of one folder, whose own path need only be looked at once."""

    def __init__(
        self,
        from_root: str,
        from_start: str,
        *,
        scan_code: bool,
        is_named_by_host: Callable[[str], object],
    ) -> None:
        """Each step of both paths ends in a slash.

        Folders above the start aren't skipped: whoever starts inside `tests/` means it.
        """
        from_root, from_start = f"/{from_root}".lower(), f"/{from_start}".lower()
        self._skipped = bool(_SKIPPED_FOLDER.search(from_start))
        self._is_for_tests = bool(_TEST_FOLDER.search(from_start))
        self._from_root = from_root
        self._is_named_by_host = is_named_by_host
        self._is_docs = "/docs/" in from_start
        self._endings = (*_ENDINGS, *discovered_endings(from_root))
        if self._is_for_tests:
            # A host loads these as it works in the folder. Any other prompt here is a sample.
            self._endings = tuple(each for each in discovered_endings() if each.startswith("/"))
        self._holds_prompts = bool(_PROMPT_FOLDER.search(from_root))
        self._holds_cards = bool(endings.CONTENT_FOLDERS.search(from_root))
        # A Java package may well be called spec or build.
        outside_packages = from_start.partition("src/main/java/")[0]
        self._is_scanned = scan_code and not (
            self._skipped or self._is_for_tests or _UNSCANNED_FOLDER.search(outside_packages)
        )

    @property
    def is_for_prompts(self) -> bool:
        """Whether its name, or that of a folder above, says that it holds prompts."""
        if self._skipped or self._is_for_tests:
            return False
        by_convention = self._holds_cards or (self._holds_prompts and not self._is_docs)
        return by_convention or is_searched(self._from_root)

    def guess(self, name: str, *, cards_anywhere: bool = False) -> Certainty:
        lower = name.lower()
        if not self._skipped and self._is_prompt(name, lower):
            return Certainty.PROMPT
        if (self._skipped or self._is_for_tests) and not cards_anywhere:
            return Certainty.NONE
        if not (self._skipped or self._is_for_tests) and self._is_named_by_host(name):
            return Certainty.PROMPT
        in_place = cards_anywhere or self._holds_cards
        if lower.endswith(endings.CONTENT_ENDINGS) or (
            in_place and lower.endswith(endings.CONTENT_ENDINGS_IN_FOLDERS)
        ):
            return Certainty.CONTENT
        may_scan = self._is_scanned and lower.endswith(formats.SCANNED_ENDINGS)
        if may_scan and not _UNSCANNED_NAME.search(name):
            return Certainty.SCANNED
        may_load = self._is_scanned and endings.may_be_loaded(lower)
        if may_load and not (_FOR_PEOPLE.match(lower) or _OTHER_LANGUAGE.search(lower)):
            return Certainty.LOADED
        return Certainty.NONE

    def _is_prompt(self, name: str, lower: str) -> bool:
        # A page about agents is often called agents.md, so a name in capitals counts only so.
        if f"/{lower}".endswith(self._endings):
            return True
        if name != lower and as_hosts_spell(f"/{name}").endswith(self._endings):
            return True
        if self._is_docs or self._is_for_tests or not lower.endswith(endings.PROSE_ENDINGS):
            return False
        if _INDEX_PAGE.fullmatch(lower):
            return False
        if lower == "instructions.md" and _AGENT_FOLDER.search(self._from_root):
            return True
        return self._holds_prompts or bool(_PROMPT_NAME.fullmatch(lower))


def is_vendored(folders: Sequence[str]) -> bool:
    return bool(_SKIPPED_FOLDER.search(f"/{'/'.join(folders)}/".lower()))


def usual_pattern(name: str) -> str | None:
    """Returns the name, or a pattern such as *.mdc, by which a host's file is known anywhere."""
    ending = next(filter(f"/{name}".endswith, discovered_endings()), None)
    return ending and (ending[1:] if ending.startswith("/") else f"*{ending}")


def is_conventional(name: str) -> bool:
    """Tells whether every file of this name, in whichever folder, is likely to be the same kind."""
    return Path(name).stem.isupper() or name in (*_PLAIN_NAMES, usual_pattern(name))
