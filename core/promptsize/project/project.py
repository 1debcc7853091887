"""A set of files with their budget files, and what has been worked out about them so far."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Disk, Files, Overlay
from promptsize.model.measuring.prompt import Bundle
from promptsize.model.settings.prompt import SIZE_LIMITS
from promptsize.project.analysis import Analysis, analyse
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import (
    WINDOW_KEYS,
    Configuration,
    Layer,
    choose_tokenizer,
    combine,
)
from promptsize.project.budgets.lookup import Lookup
from promptsize.project.budgets.patterns import Patterns
from promptsize.project.discovery import Certainty
from promptsize.project.selector import FolderSelector, is_present, select_below
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Project:
    """Remembers what it reads. After a file changes, call `forget`."""

    def __init__(
        self,
        files: Files | None = None,
        *,
        fallback_roots: Sequence[Path] = (),
        flags: Mapping[str, Any] | None = None,
        config: Path | None = None,
    ) -> None:
        """`fallback_roots` serve outside git; `flags` beat every file."""
        self.files = files or Disk()
        self._fallbacks = fallback_roots or [Path.cwd()]
        self.flags = dict(flags or {})
        self._flags = Layer(self.flags, tokenizer=choose_tokenizer(self.flags))
        self._config = config
        self._analyses: dict[tuple[Path, Certainty, Tokenizer | None], Analysis] = {}
        if conflict := combine([self._flags]).conflict:
            raise PromptsizeError(conflict)
        self._start_afresh()

    def with_files(self, files: Files) -> "Project":
        return Project(files, fallback_roots=self._fallbacks, flags=self.flags, config=self._config)

    def with_contents(self, contents: Mapping[Path, bytes]) -> "Project":
        return self.with_files(Overlay(self.files, contents))

    def forget(self, path: Path) -> None:
        """Drops what depended on a file's content, or on whether it exists."""
        loaded = self.lookup.loaded.values()
        if path.name in file_names.NAMES or any(
            path in budget_file.consulted for budget_file in loaded
        ):
            self._start_afresh()
        kept = self._analyses.items()
        self._analyses = {key: each for key, each in kept if path not in each.consulted}

    def root(self, path: Path) -> Path:
        return self._selector(path).root

    def budget_file(self, path: Path) -> "BudgetFile | None":
        """The one that governs a file."""
        return self._selector(path).budget_file

    def certainty(self, path: Path, *, cards_anywhere: bool = False) -> Certainty:
        return self._selector(path).certainty(path.name, cards_anywhere=cards_anywhere)

    def configuration(self, path: Path) -> Configuration:
        budget_file = self.budget_file(path)
        entries = budget_file.entries_for(path) if budget_file else []
        key = budget_file, *(entry.path for entry in entries)
        if key not in self._configurations:
            layers = [budget_file.budget, *entries] if budget_file else []
            self._configurations[key] = self._combine(layers)
        return self._configurations[key]

    def analyse(
        self, path: Path, certainty: Certainty = Certainty.NAMED, tokenizer: Tokenizer | None = None
    ) -> Analysis:
        key = path, certainty, tokenizer
        if key not in self._analyses:
            self._analyses[key] = self._analyse(path, certainty, tokenizer, self.files)
        return self._analyses[key]

    def analyse_as_if(
        self, path: Path, data: bytes, tokenizer: Tokenizer | None = None
    ) -> Analysis:
        """What a file would come to if it held `data`."""
        files = Overlay(self.files, {path: data, self.files.resolve(path): data})
        return self._analyse(path, Certainty.NAMED, tokenizer, files)

    def governed(self, budget_file: "BudgetFile") -> Iterator[tuple[Path, Certainty]]:
        """Its prompts. Those already read come first, which may spare listing the folder."""
        read = {path: self.certainty(path) for path, _, _ in self._analyses}
        read = {
            path: certainty
            for path, certainty in read.items()
            if certainty and self.files.is_file(path)
        }
        yield from (each for each in read.items() if self.budget_file(each[0]) is budget_file)
        for path, certainty in select_below(self.lookup, self.files, budget_file.folder):
            if path not in read and self.budget_file(path) is budget_file:
                yield path, certainty

    def matching(
        self, budget_file: "BudgetFile", layer: Layer, pattern: Patterns
    ) -> Iterator[Path]:
        """The files that one pattern of an entry or a bundle selects."""
        listed = self.files.below(budget_file.folder)
        paths = (budget_file.folder / name for name in listed if name in pattern)
        return (path for path in paths if self._selects(budget_file, layer, path))

    def selects_any(self, budget_file: "BudgetFile", layer: Layer, pattern: Patterns) -> bool:
        for path, _, _ in self._analyses:
            name = budget_file.relative(path)
            if name and name in pattern and self._selects(budget_file, layer, path):
                return True
        return any(self.matching(budget_file, layer, pattern))

    def members(self, budget_file: "BudgetFile", layer: Layer) -> list[Path]:
        """In the order of the bundle's patterns."""
        found = (self.matching(budget_file, layer, pattern) for _, pattern in layer.files.each())
        return list(dict.fromkeys(path for paths in found for path in paths))

    def bundle(self, budget_file: "BudgetFile", layer: Layer) -> Bundle:
        configuration = self.bundle_configuration(budget_file, layer)
        tokenizer = self._flags.tokenizer or layer.tokenizer
        members = [
            prompt
            for path in self.members(budget_file, layer)
            for prompt in self.analyse(path, Certainty.PROMPT, tokenizer).prompts
        ]
        return Bundle(
            budget_file.bundle_name(layer), configuration.settings, members, budget_file.path
        )

    def bundle_configuration(self, budget_file: "BudgetFile", layer: Layer) -> Configuration:
        """A bundle with any limit of its own takes none of those meant for single prompts."""
        dropped = {
            "max_permanent_tokens",
            *(SIZE_LIMITS if layer.values.keys() & SIZE_LIMITS else ()),
        }
        values = budget_file.budget.values
        defaults = {key: value for key, value in values.items() if key not in dropped}
        return self._combine([budget_file.budget._replace(values=defaults), layer])

    def _start_afresh(self) -> None:
        self.lookup = Lookup(self.files, self._fallbacks, self._config)
        self._selectors: dict[str, FolderSelector] = {}
        self._configurations: dict[object, Configuration] = {}
        self._analyses = {}

    def _selector(self, path: Path) -> FolderSelector:
        """Keyed by a string, which is far quicker to make and to hash than `path.parent`."""
        folder = str(path).rpartition(os.sep)[0]
        if folder not in self._selectors:
            root = self.lookup.root(path.parent)
            self._selectors[folder] = FolderSelector(self.lookup, path.parent, root)
        return self._selectors[folder]

    def _analyse(
        self, path: Path, certainty: Certainty, tokenizer: Tokenizer | None, files: Files
    ) -> Analysis:
        configuration = self.configuration(path)
        if tokenizer:
            configuration = configuration._replace(tokenizer=tokenizer)
        return analyse(path, certainty, configuration, files, self.root(path))

    def _combine(self, layers: Sequence[Layer]) -> Configuration:
        configuration = combine([*layers, self._flags])
        if configuration.conflict and self.flags.keys() & WINDOW_KEYS:
            raise PromptsizeError(configuration.conflict)
        return configuration

    def _selects(self, budget_file: "BudgetFile", layer: Layer, path: Path) -> bool:
        name = budget_file.relative(path) or ""
        # A bundle may take in a file that a nearer budget file governs; an entry can't.
        in_reach = layer.path[0] == "bundle" or self.budget_file(path) is budget_file
        return (
            in_reach
            and name in layer.files
            and name not in budget_file.exclude
            and is_present(self.files, path)
            and path.name != BASELINE
            and not self.lookup.is_budget_file(path)
        )


def absolute(path: str | os.PathLike[str]) -> Path:
    """Without following symlinks, since a link's own name decides what it is."""
    return Path(os.path.abspath(path))


def fallback_roots(named: Sequence[Path]) -> list[Path]:
    """The working folder, then the folders that the user named."""
    return [Path.cwd(), *filter(os.path.isdir, named)]
