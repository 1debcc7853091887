"""Finds the budget file that governs a path, the root that confines it, and its settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from promptsize import formats
from promptsize.base import git
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import folder_name, folder_path, folders_down_to
from promptsize.base.memo import Memo, remembered
from promptsize.formats.endings import DATA_FOLDERS
from promptsize.model.settings.prompt import SIZE_LIMITS
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import WINDOW_KEYS, Configuration, Layer, combine
from promptsize.syntax.key_path import KeyPath

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Invocation(NamedTuple):
    """What the user's command or editor says, as opposed to the project's files."""

    fallback_roots: Sequence[Path]
    """The folders that serve as roots outside git."""
    flags: Layer
    """Settings that beat every file's."""
    config: Path | None
    """The budget file to use for everything."""
    presets: Sequence[Path] = ()
    """A front end's presets and templates, to use with every card."""


class Governance(NamedTuple):
    budget_file: "BudgetFile | None"
    root: Path


class _Nearest(NamedTuple):
    own: "BudgetFile | None"
    inherited: "BudgetFile | None"
    """What the folders below get. An agent.toml governs only its own."""


class Budgets:
    def __init__(self, memo: Memo, invocation: Invocation) -> None:
        self.memo = memo
        self.invocation = invocation
        self._fallback_roots, self._flags, self._forced, _ = invocation

    @property
    def flags(self) -> Mapping[str, Any]:
        return self._flags.values

    def is_budget_file(self, path: Path) -> bool:
        return path == self._forced or (path.name in file_names.NAMES and self._holds_budget(path))

    @remembered
    def load(self, path: Path) -> "BudgetFile":
        from promptsize.project.budgets.budget_file import BudgetFile

        root = self.top_level(path.parent) or path.parent
        return BudgetFile(path, self.memo.files, root, named=path == self._forced)

    def for_folder(self, folder: Path) -> "BudgetFile | None":
        """Finds the budget file that governs the files directly in a folder."""
        return self.load(self._forced) if self._forced else self._nearest(folder).own

    def for_file(self, path: Path) -> "BudgetFile | None":
        return self.governance_of(path).budget_file

    def governance_of(self, path: Path) -> Governance:
        return self._governance(folder_name(path))

    @remembered
    def above(self, folder: Path) -> "list[BudgetFile]":
        """Lists a folder's governing budget file, then those above, whose bundles may reach it."""
        nearest = self.for_folder(folder)
        if nearest is None or self._forced:
            return [nearest] if nearest else []
        is_last = nearest.folder in (self.outer_top(folder), nearest.folder.parent)
        return [nearest] if is_last else [nearest, *self.above(nearest.folder.parent)]

    @remembered
    def top_level(self, folder: Path) -> Path | None:
        if self.memo.files.is_top_level(folder):
            return folder
        return None if folder == folder.parent else self.top_level(folder.parent)

    def outer_top(self, folder: Path) -> Path | None:
        """Finds the top level, passing over the submodules of the repository the user is in."""
        top = self.top_level(folder)
        return top and self._superproject(top)

    @remembered
    def root(self, folder: Path) -> Path:
        budget_file = self.for_folder(folder)
        choices = self.top_level(folder), budget_file and budget_file.folder, *self._fallback_roots
        return next((each for each in choices if each and folder.is_relative_to(each)), folder)

    def outer_root(self, folder: Path) -> Path:
        """Finds the root that holds a folder along with the submodules around it."""
        return self.outer_top(folder) or self.root(folder)

    def is_in_project(self, folder: Path) -> bool:
        """Tells whether git or a budget file marks a project at or above a folder."""
        return bool(self.top_level(folder) or self.for_folder(folder))

    def root_of(self, path: Path) -> Path:
        return self.governance_of(path).root

    def configuration(self, path: Path) -> Configuration:
        return self.configuration_under(self.for_file(path), path)

    def configuration_under(self, budget_file: "BudgetFile | None", path: Path) -> Configuration:
        entries = budget_file.entries_for(path) if budget_file else []
        if budget_file and budget_file.entries and not entries:
            entries = self._entries_for_target(budget_file, path)
        owner = budget_file.path if budget_file else None
        keys = tuple([entry.path for entry in entries])
        configuration, folder = self._configuration(owner, keys), folder_name(path)
        settings = configuration.settings
        has_files = settings.sillytavern.settings or self.invocation.presets
        if (has_files or folder.endswith(DATA_FOLDERS)) and formats.has_front_end(path, settings):
            return self._front_end_configuration(owner, keys, folder)
        return configuration

    def _entries_for_target(self, budget_file: "BudgetFile", path: Path) -> list[Layer]:
        """A link that no entry selects has the settings of what it leads to."""
        files = self.memo.files
        if not self.is_linked(path):
            return []
        real, real_folder = files.resolve(path), files.resolve(budget_file.folder)
        if not real.is_relative_to(real_folder):
            return []
        return budget_file.entries_for(budget_file.folder / real.relative_to(real_folder))

    def is_linked(self, path: Path) -> bool:
        """Tells whether a path is a link, or lies behind one."""
        return self.memo.files.is_link(path) or self.is_linked_folder(folder_name(path))

    @remembered
    def is_linked_folder(self, folder: str) -> bool:
        """Tells whether the way from the root down to a folder passes through a link."""
        path = folder_path(folder)
        root = self.outer_root(path)
        return any(map(self.memo.files.is_link, folders_down_to(path, root)[1:]))

    def bundle_configuration(self, budget_file: "BudgetFile", layer: Layer) -> Configuration:
        """Combines a bundle's settings with the defaults.

        A bundle with any limit of its own takes none of those meant for single prompts, whether
        from `[budget]` or from a flag.
        """
        defaults = budget_file.budget.without("max_permanent_tokens", "select")
        if not layer.values.keys() & SIZE_LIMITS:
            return self._combine([defaults, layer])
        flags = self._flags.without(*SIZE_LIMITS, *WINDOW_KEYS)
        return combine([defaults.without(*SIZE_LIMITS), layer, flags])

    @remembered
    def _superproject(self, top: Path) -> Path:
        is_user_inside = all(each.is_relative_to(top) for each in self._fallback_roots)
        if is_user_inside or not git.is_submodule(top):
            return top
        return self.outer_top(top.parent) or top

    @remembered
    def _holds_budget(self, path: Path) -> bool:
        holds = file_names.is_budget_file(self.memo.files, path)
        self.memo.files.note_as_role(path)
        return holds

    @remembered
    def _governance(self, folder: str) -> Governance:
        path = folder_path(folder)
        return Governance(self.for_folder(path), self.root(path))

    @remembered
    def _nearest(self, folder: Path) -> _Nearest:
        found = {}
        # Paths are slow to make, and nearly every folder has none of these.
        for name in self.memo.files.present_in(str(folder), file_names.NAMES):
            if self.is_budget_file(folder / name):
                found[name] = folder / name
        own = found.get(file_names.OWN) or found.get(file_names.AGENT)
        if passed_on := found.get(file_names.OWN) or found.get(file_names.PYPROJECT):
            inherited: BudgetFile | None = self.load(passed_on)
        elif folder.name and folder != self.outer_top(folder):
            inherited = self._nearest(folder.parent).inherited
        else:
            inherited = None
        return _Nearest(self.load(own) if own else inherited, inherited)

    @remembered
    def _configuration(self, path: Path | None, entries: tuple[KeyPath, ...]) -> Configuration:
        return self._combine(self._layers(path, entries))

    @remembered
    def _front_end_configuration(
        self, path: Path | None, entries: tuple[KeyPath, ...], folder: str
    ) -> Configuration:
        from promptsize.project.budgets.sillytavern import with_claude_vocabulary, with_own_files

        own, base = self._layers(path, entries), path and path.parent
        layers = with_own_files(self, own, base, folder_path(folder))
        return with_claude_vocabulary(self, self._combine(layers))

    def _layers(self, path: Path | None, entries: tuple[KeyPath, ...]) -> list[Layer]:
        if path is None:
            return []
        budget_file = self.load(path)
        return [budget_file.budget, *map(budget_file.layer_at, entries)]

    def _combine(self, layers: Sequence[Layer]) -> Configuration:
        configuration = combine([*layers, self._flags])
        if configuration.conflict and self.flags.keys() & WINDOW_KEYS:
            raise PromptsizeError(configuration.conflict)
        return configuration
