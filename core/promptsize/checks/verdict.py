"""What the results of one run come to."""

from collections.abc import Sequence

from promptsize.base.files import path_order
from promptsize.checks.fragments import fragments_among
from promptsize.checks.result import Result, Summary
from promptsize.model.findings import ALWAYS_ERRORS, Finding
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.baseline import Ceiling, CeilingKey, Ceilings
from promptsize.project.project import Project
from promptsize.project.scope import Scope


class Verdict:
    """Findings and headline figures, for which an unchanged file needn't be read."""

    def __init__(self, project: Project, scope: Scope, results: Sequence[Result]) -> None:
        self.project = project
        self.scope = scope
        self.results = results
        distinct = {
            (path_order(each.path), each.start, each.rule, each.message): each
            for result in results
            for each in result.findings
        }
        self.findings = [distinct[key] for key in sorted(distinct)]
        self._fragments = fragments_among([each for result in results for each in result.extents])
        summaries = (each for result in results for each in result.summaries)
        self.summaries = [each for each in summaries if not self._is_fragment(each)]

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def obstacles(self) -> list[Finding]:
        """The findings that make a count wrong or missing."""
        return [finding for finding in self.findings if finding.rule in ALWAYS_ERRORS]

    @property
    def overshoots(self) -> Ceilings:
        largest: dict[CeilingKey, Ceiling] = {}
        for key, size in (each for result in self.results for each in result.overshoots):
            largest[key] = max(size, largest.get(key, size))
        return largest

    @property
    def excused(self) -> int:
        """How many overshoots a baseline lets pass."""
        return len({key for result in self.results for key in result.excused})

    def _is_fragment(self, prompt: Summary | MeasuredPrompt) -> bool:
        return (prompt.path, prompt.name) in self._fragments


class Report(Verdict):
    """A verdict, with the prompts and the bundles themselves."""

    def __init__(
        self,
        project: Project,
        scope: Scope,
        results: Sequence[Result],
        prompts: Sequence[MeasuredPrompt],
    ) -> None:
        super().__init__(project, scope, results)
        self.prompts = [each for each in prompts if not self._is_fragment(each)]
        self.bundles = list(map(project.bundle, scope.bundles))
        self.fragments = set(filter(self._is_fragment, prompts))
        """Guesses that a prompt in another file counts, and so are left out of `prompts`.

        They are still judged, since the hook and the editor may see one without the other.
        """
