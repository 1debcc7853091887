"""Decides what `promptsize fix` does to each file, and then does it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.checkout import is_checked_out
from promptsize.base.files import path_order
from promptsize.base.progress import track
from promptsize.checks.checking import judge
from promptsize.fixes import refusals
from promptsize.fixes.deferring.dialogue import dialogue_moved, room_lacking
from promptsize.fixes.draft import Draft
from promptsize.fixes.drops import Drops
from promptsize.fixes.fixed_files import FixedFile, FixedFiles
from promptsize.fixes.goal import Goal
from promptsize.fixes.mistakes import ProtectionMistakes
from promptsize.fixes.moving.for_hosts import moved_for_hosts
from promptsize.fixes.refusals import Refusal
from promptsize.fixes.rewriting.rewriters import Rewriter
from promptsize.fixes.saving import save
from promptsize.fixes.search import Trimmed
from promptsize.fixes.strategies import Permission, strategy_for
from promptsize.fixes.tidying import tidied
from promptsize.fixes.verifier import Revision
from promptsize.model.findings import Finding
from promptsize.model.measuring.bundle import Bundle
from promptsize.project.project import Project
from promptsize.project.scope import Scope

_UNKNOWN_KIND = (
    "Its name doesn't say what kind of file it is, so it isn't edited. "
    'If it is prose, set parse_as = "text" for it.'
)
_ONLY_A_GUESS = (
    "Its prompts were guessed from the code, so it is edited only when you name it or a [[prompt]] "
    "entry selects it."
)


class Note(NamedTuple):
    """Something that the user should know, though nothing failed."""

    path: Path | None
    message: str


class Fixer:
    def __init__(
        self,
        project: Project,
        selected: Scope,
        permission: Permission,
        rewriter: Rewriter | None = None,
    ) -> None:
        self.done = FixedFiles(Revision(project, selected.files))
        self.refusals: list[Refusal] = []
        self.notes: list[Note] = []
        self._project = project
        self._selected = selected
        self._permission = permission
        self._rewriter = rewriter
        self._must_fit = any(permission) or rewriter is not None
        self._editable: set[Path] = set()

    def fix(self) -> list[Finding]:
        """Returns the findings that kept files from being read or trimmed."""
        project = self._project
        report = judge(project, self._selected)
        obstacles = dict.fromkeys(report.obstacles)
        mistakes = ProtectionMistakes(project, report)
        drops = Drops(self._permission.drop, report.prompts)
        for names in track(self._by_file(prompt.path for prompt in report.prompts), "Trimming"):
            draft = max(map(self.done.draft, names), key=_need)
            paths = [*names, *draft.paths] if self._must_shrink(draft) else names
            if finding := next(filter(None, map(mistakes.about, paths)), None):
                obstacles[finding] = None
                reason = f"Mend {finding.rule} first, since it may leave text unprotected."
                self.refusals.append(Refusal(names[0], reason))
            else:
                self._fix_file(draft, drops)
        self.notes += (Note(None, sentence) for sentence in drops.unmatched)
        if self._must_fit:
            for key in self._selected.bundles:
                if "over-budget" not in project.budgets.load(key.budget_file).silenced:
                    self._fix_bundle(project.bundle(key))
        if self._permission.move:
            self._move_for_hosts()
        if self._rewriter:
            self.refusals = list(map(_without_rewriting, self.refusals))
        return list(obstacles)

    def write(self) -> None:
        save(self.done.files)

    def _by_file(self, paths: Iterable[Path]) -> list[list[Path]]:
        """Groups the names that links give to one file."""
        names: defaultdict[Hashable, list[Path]] = defaultdict(list)
        for path in dict.fromkeys(paths):
            names[self.done.identity(path)].append(path)
        return list(names.values())

    def _must_shrink(self, draft: Draft) -> bool:
        is_crowded = self._permission.move and room_lacking(draft) > 0
        return self._must_fit and (is_crowded or not draft.fits)

    def _fix_file(self, original: Draft, drops: Drops) -> None:
        path, must_shrink = original.path, self._must_shrink(original)
        if reason := _why_left(original):
            if must_shrink:
                self.refusals.append(Refusal(path, reason))
            elif reason is _UNKNOWN_KIND:
                self.notes.append(Note(path, reason))
            return
        if not must_shrink:
            trims, result = tidied(original)
            self.done.record(original, result, trims)
        elif not self._make_fit(original, list(drops.idle_in(original))):
            return
        self._editable.add(path)

    def _make_fit(self, original: Draft, remarks: Sequence[str]) -> bool:
        moved = dialogue_moved(original) if self._permission.move else Trimmed([], original)
        rewritten = self._rewritten(moved.draft, Goal())
        fit = self._fit(rewritten.draft, Goal())
        if original.fits and (not fit or room_lacking(fit.draft)):
            self.refusals.append(refusals.for_crowded(original, moved.draft))
            return False
        if fit:
            self.done.record(original, fit.draft, [*moved.trims, *rewritten.trims, *fit.trims])
            self.notes += (Note(original.path, sentence) for sentence in remarks)
            return True
        least = self._least(rewritten.draft, Goal())
        first, *others = refusals.for_file(original, least, remarks)
        attempt = FixedFile(moved.draft, rewritten.draft, rewritten.trims).files
        self.refusals += first._replace(attempt=[*attempt.values()]), *others
        return False

    def _move_for_hosts(self) -> None:
        # A file draws on a shared limit before those in the folders below it.
        for path in sorted(self._editable, key=lambda path: (len(path.parts), path_order(path))):
            outcome = moved_for_hosts(self.done, path, self._editable.__contains__)
            if isinstance(outcome, Refusal):
                self.refusals.append(outcome)
            else:
                self.done = outcome

    def _fix_bundle(self, bundle: Bundle) -> None:
        # A host may load a file by a link, which is not the name that it was selected under.
        editable = set(map(self.done.identity, self._editable))
        names = self._by_file(each.path for each in bundle.members)
        paths = (path for path, *_ in names if self.done.identity(path) in editable)
        drafts = {path: self.done.draft(path) for path in paths}
        bundle = _with_drafts(bundle, drafts.values())
        if bundle.fits:
            return
        if not drafts:
            if unnamed := self._unnamed(bundle):
                self.refusals.append(
                    refusals.for_unnamed(bundle, unnamed, self.done.draft(unnamed[0]))
                )
            return
        before, self.done = self.done, self.done.copy()
        if self._rewriter:
            drafts = self._rewrite_bundle(bundle, drafts)
            bundle = _with_drafts(bundle, drafts.values())
        earlier = set(map(id, before.files))
        attempt = [each for each in self.done.files if id(each) not in earlier]
        if refusal := self._trim_bundle(bundle, drafts):
            advice = refusals.naming(self._unnamed(bundle), drafts[refusal.path])
            self.refusals.append(refusal._replace(reason=refusal.reason + advice, attempt=attempt))
            self.done = before
            self.done.forget(refusal.path)

    def _unnamed(self, bundle: Bundle) -> list[Path]:
        """Lists a bundle's files that this run wasn't asked to fix, the largest first."""
        named = set(map(self.done.identity, self._selected.files))
        whole = {each.prompt.path: None for each in bundle.portions if not each.is_description}
        others = (path for path in whole if self.done.identity(path) not in named)
        return sorted(others, key=lambda path: -bundle.tokens_from(path))

    def _rewrite_bundle(self, bundle: Bundle, drafts: Mapping[Path, Draft]) -> dict[Path, Draft]:
        """Has the model shorten the largest members, for what the others can't lose otherwise."""
        goal, first = Goal([bundle]), self._permission._replace(lossy=False)
        least = {path: strategy_for(each).least(each, goal, first) for path, each in drafts.items()}
        for path in sorted(drafts, key=lambda path: -bundle.tokens_from(path)):
            draft = self.done.draft(path)
            trims, result = self._rewritten(draft, Goal([_with_drafts(bundle, least.values())]))
            self.done.record(draft, result, trims)
            least[path] = strategy_for(result).least(result, goal, first)
        return {path: self.done.draft(path) for path in drafts}

    def _trim_bundle(self, bundle: Bundle, drafts: Mapping[Path, Draft]) -> Refusal | None:
        """With all members trimmed fully, each in turn takes back what it can."""
        if bundle.fits:
            return None
        least = {path: self._least(draft, Goal([bundle])) for path, draft in drafts.items()}
        now = floor = _with_drafts(bundle, least.values())
        smallest_first = sorted(drafts, key=bundle.tokens_from)
        for path in smallest_first if floor.fits else ():
            goal, draft = Goal([now]), self.done.draft(path)
            if not goal.is_met(draft) and (fit := self._fit(draft, goal)):
                self.done.record(draft, fit.draft, fit.trims)
            now = self.done.draft(path).in_bundle(now)
        return None if now.fits else refusals.for_bundle(floor, least[smallest_first[-1]])

    def _rewritten(self, draft: Draft, goal: Goal) -> Trimmed:
        """Has the model shorten what it must, once all that loses nothing or was named is done."""
        if self._rewriter is None:
            return Trimmed([], draft)
        from promptsize.fixes.rewriting.search import Rewriting

        first = self._permission._replace(lossy=False)

        def is_enough(result: Draft) -> bool:
            return goal.is_met(result) or bool(strategy_for(result).fit(result, goal, first))

        if is_enough(draft):
            return Trimmed([], draft)
        rewriting = Rewriting(draft, self._rewriter)
        rewriting.to_fit(goal, is_enough)
        self.notes += (Note(*each) for each in rewriting.remarks())
        return Trimmed(rewriting.trims, rewriting.draft)

    def _fit(self, draft: Draft, goal: Goal) -> Trimmed | None:
        fit: Trimmed | None = Trimmed([], draft)
        if not goal.is_met(draft):
            fit = strategy_for(draft).fit(draft, goal, self._permission)
        if fit is None:
            return None
        trims, result = tidied(fit.draft)
        return Trimmed([*fit.trims, *trims], result) if goal.is_met(result) else fit

    def _least(self, draft: Draft, goal: Goal) -> Draft:
        return strategy_for(draft).least(draft, goal, self._permission)


def _without_rewriting(refusal: Refusal) -> Refusal:
    return refusal._replace(ways=[each for each in refusal.ways if each.means != "rewrite"])


def _why_left(draft: Draft) -> str | None:
    if not is_checked_out(draft.project.files, draft.path):
        return "git hasn't checked it out as a file here."
    if draft.revision.is_from_scan(draft.path):
        return _ONLY_A_GUESS
    return None if draft.revision.may_edit(draft.path) else _UNKNOWN_KIND


def _need(draft: Draft) -> tuple[bool, float]:
    """Ranks a file's names. It is trimmed under the one whose limits it breaks the most."""
    may_edit = not _why_left(draft)
    if draft.fits or not may_edit:
        return may_edit, 0
    return True, max((each.limit.share for each in draft.prompts if each.limit), default=0)


def _with_drafts(bundle: Bundle, drafts: Iterable[Draft]) -> Bundle:
    for draft in drafts:
        bundle = draft.in_bundle(bundle)
    return bundle
