"""The file whose limits an editor's fixes work towards: the open one, or one that takes it in."""

from pathlib import Path

from promptsize.checks.checking import judge
from promptsize.fixes.draft import Draft
from promptsize.fixes.mistakes import ProtectionMistakes
from promptsize.fixes.progress import Progress
from promptsize.fixes.trim_offers import TrimOffers
from promptsize.fixes.verifier import Revision
from promptsize.model.findings import RuleName
from promptsize.model.measuring.bundle import Bundle, BundleKey
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project import scope
from promptsize.project.project import Project

_OVERSHOOTS: tuple[RuleName, ...] = (
    *("over-budget", "section-over-budget", "host-limit", "grew"),
    *("world-info-over-budget", "no-room-for-history"),
)


class Target:
    def __init__(
        self, project: Project, path: Path, *, forced: bool = False, name: str = ""
    ) -> None:
        """`name` is what titles call the file, if it isn't the open one."""
        self.path = path
        self.name = name
        self._project = project
        self._selected = selected = scope.opened(project, path, forced=forced)
        self.report = judge(project, selected)
        # An untitled document has no ending to go by, only its author's word.
        prose = [path] if forced and not path.suffix else []
        self.start = Revision(project, selected.files, prose=prose)
        self.full_bundles = [key for key in selected.bundles if self._is_full_bundle(key)]
        self.rules = {finding.rule for finding in self.report.findings if finding.path == path}

    @property
    def is_over(self) -> bool:
        """Whether `check` reports an overshoot, which a baseline may keep it from."""
        return bool(self.rules.intersection(_OVERSHOOTS) or self.full_bundles)

    @property
    def subjects(self) -> list[MeasuredPrompt | Bundle]:
        return [*self.report.prompts, *self.report.bundles]

    @property
    def need(self) -> tuple[bool, bool, float]:
        """Ranks it by how much it must shrink. Of files that needn't, any prompt comes first."""
        shares = (each.limit.share for each in self.subjects if each.limit and not each.fits)
        return self.is_over, bool(self.report.prompts), max(shares, default=0)

    def trims(self) -> TrimOffers | None:
        """Returns None for a file that is no prompt, or that mustn't be trimmed as things stand."""
        project, report = self._project, self.report
        if not report.prompts or not self.start.may_edit(self.path):
            return None
        draft = Draft(self.start, self.path)
        if any(map(ProtectionMistakes(project, report).about, draft.paths)):
            return None
        bundles = [*map(project.bundle, self.full_bundles)]
        progress = Progress(draft, bundles, self.rules, self._has_grown)
        return TrimOffers(draft, bundles, progress, self.name)

    def _has_grown(self, draft: Draft) -> bool:
        findings = judge(draft.project, self._selected).findings
        return any(each.rule == "grew" and each.path == self.path for each in findings)

    def _is_full_bundle(self, key: BundleKey) -> bool:
        bundle = self._project.bundle(key)
        resolve = self._project.files.resolve
        return not bundle.fits and resolve(self.path) in (resolve(m.path) for m in bundle.members)
