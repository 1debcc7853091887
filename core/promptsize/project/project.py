"""A set of files, and what has been worked out about them so far."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from promptsize import formats
from promptsize.base.checkout import as_if_whole
from promptsize.base.dependencies import FileChange
from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Files
from promptsize.base.memo import Memo, remembered
from promptsize.model.hosts.kinds import FileKind
from promptsize.model.measuring.bundle import Bundle, BundleKey
from promptsize.project.aliases import original_tokenizer
from promptsize.project.analysis import Analysis, analyse
from promptsize.project.baseline import Baselines
from promptsize.project.budgets.layers import Layer, choose_tokenizer, combine
from promptsize.project.budgets.lookup import Budgets, Invocation
from promptsize.project.discovery import Certainty
from promptsize.project.named_by_hosts import kind_by_settings
from promptsize.project.selection import Selection
from promptsize.tokenizers import Tokenizer


class Project:
    """Files and their analyses.

    All state is in `memo`, which `forget` keeps true as they change.
    """

    def __init__(self, memo: Memo, invocation: Invocation) -> None:
        self.memo = memo
        self.files = memo.files
        self.files.guard = formats.refuse_keys
        self.budgets = Budgets(memo, invocation)
        self.selection = Selection(self.budgets)
        self.baselines = Baselines(self.budgets)

    @classmethod
    def open(
        cls,
        files: Files | None = None,
        *,
        fallback_roots: Sequence[Path] = (),
        flags: Mapping[str, Any] = {},
        config: Path | None = None,
    ) -> "Project":
        """Opens a project. `fallback_roots` serve outside git, and `flags` beat every file."""
        layer = Layer(flags, tokenizer=choose_tokenizer(flags))
        if conflict := combine([layer]).conflict:
            raise PromptsizeError(conflict)
        invocation = Invocation(fallback_roots or [Path.cwd()], layer, config)
        return cls(Memo(as_if_whole(files or Disk(), invocation.fallback_roots)), invocation)

    def with_files(self, files: Files) -> "Project":
        return Project(Memo(files), self.budgets.invocation)

    def with_flags(self, values: Mapping[str, Any], presets: Sequence[Path] = ()) -> "Project":
        """Returns the project as it would be with these settings beating every file's."""
        invocation = self.budgets.invocation
        flags = invocation.flags._replace(values={**invocation.flags.values, **values})
        presets = presets or invocation.presets
        return Project(Memo(self.files), invocation._replace(flags=flags, presets=presets))

    def edited(self, contents: Mapping[Path, bytes]) -> "Project":
        """Returns the project as it would be with other contents. This one stays as it is."""
        real = {self.files.resolve(path): data for path, data in contents.items()}
        return Project(self.memo.edited({**real, **contents}), self.budgets.invocation)

    def without(self, paths: Collection[Path]) -> "Project":
        """Returns the project as it would be if some files weren't there."""
        return Project(self.memo.without(paths), self.budgets.invocation)

    def cached(self, purpose: object) -> AbstractContextManager[None]:
        """Uses and adds to the results on disk of earlier runs with the same purpose."""
        from promptsize.base.cache.store import storing

        invocation = self.budgets.invocation
        tokenizer = invocation.flags.tokenizer
        flags = invocation.flags.values, tokenizer and tokenizer.identity
        places = Path.cwd(), invocation.fallback_roots, invocation.config, invocation.presets
        return storing(self.memo, repr([purpose, flags, places]))

    def forget(self, changes: Sequence[FileChange]) -> None:
        self.memo.forget(changes)

    def analyse(
        self,
        path: Path,
        certainty: Certainty = Certainty.NAMED,
        tokenizer: Tokenizer | None = None,
        select: Sequence[str] = (),
        loaded_as: FileKind | None = None,
    ) -> Analysis:
        """A `tokenizer`, a `select` or a kind to be `loaded_as` replaces the file's own."""
        return self._analyse(path, certainty, tokenizer, tuple(select), loaded_as)

    def bundle(self, key: BundleKey) -> Bundle:
        from promptsize.project.bundles import bundle

        return bundle(self, key)

    @remembered
    def _analyse(
        self,
        path: Path,
        certainty: Certainty,
        tokenizer: Tokenizer | None,
        select: tuple[str, ...],
        loaded_as: FileKind | None,
    ) -> Analysis:
        budgets = self.budgets
        budget_file, root = budgets.governance_of(path)
        configuration = budgets.configuration_under(budget_file, path)
        if tokenizer or select:
            configuration = configuration.overridden(tokenizer, select)
        silenced = budget_file.silenced if budget_file else ()
        is_sure = certainty > Certainty.CONTENT
        kind = loaded_as or (kind_by_settings(budgets, path) if is_sure else None)
        found = analyse(path, certainty, configuration, self.files, root, silenced, kind)
        # Under another host's tokenizer, a link would break a budget that its target keeps.
        if configuration.settings.budget and not configuration.tokenizer:
            shared = budgets.is_linked(path) and original_tokenizer(self, found)
            return self._analyse(path, certainty, shared, select, loaded_as) if shared else found
        return found


def fallback_roots(named: Sequence[Path]) -> list[Path]:
    """Lists the working folder, then the folders that the user named."""
    return [Path.cwd(), *filter(Disk().is_folder, named)]
