"""What a file adds to the prompts that import or include it, and how those stand."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.memo import remembered
from promptsize.base.text.source import Location
from promptsize.checks.checking import judge
from promptsize.checks.judging import bundle_result
from promptsize.model import wording
from promptsize.model.findings import Finding, Problem
from promptsize.model.measuring.bundle import BundleKey
from promptsize.model.measuring.cursor import parts_among
from promptsize.model.measuring.parts import Measured, MeasuredSection
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.text import MeasuredText
from promptsize.project import scope
from promptsize.project.discovery import Certainty
from promptsize.project.holders import holders_of
from promptsize.project.project import Project
from promptsize.reports.attribution import subjects_of_findings

_OVERSHOOTS = ("over-budget", "grew")


class Share(NamedTuple):
    """The text that one file gives to a prompt in another."""

    prompt: MeasuredPrompt
    certainty: Certainty
    file_name: str
    """The prompt's file, from the project's root."""
    tokens: int
    pieces: Sequence[tuple[MeasuredText, Measured]]
    """Each text of the file that is sent, with the part that it makes."""

    @property
    def name(self) -> str:
        return " › ".join(map(wording.title, filter(None, [self.file_name, self.prompt.name])))

    @property
    def location(self) -> Location:
        """The whole of the file."""
        return self.texts[0].passage.location.source.whole

    @property
    def texts(self) -> list[MeasuredText]:
        return [text for text, _ in self.pieces]

    @property
    def parts(self) -> list[Measured]:
        """The file's outermost sections and imports, counted as the prompt counts them."""
        return [inner for _, part in self.pieces for inner in part.parts]

    def parts_at(self, offset: int) -> list[Measured]:
        """Lists the parts around an offset in the file, outermost first."""
        found = (
            parts_among(part.parts, text.passage.location.source, offset)
            for text, part in self.pieces
        )
        return next(filter(None, found), [])


@remembered
def shares_of(project: Project, path: Path) -> Sequence[Share]:
    """Lists a file's shares in other prompts, the one that is tightest against its limit first."""
    root = project.budgets.outer_root(path.parent)
    shares = [
        Share(prompt, certainty, _name(holder, root), _tokens(prompt, path), pieces)
        for holder, certainty in holders_of(project, path).items()
        for prompt in project.analyse(holder, certainty).prompts
        if (pieces := list(_pieces(prompt, path)))
    ]
    return sorted(shares, key=lambda share: -share.prompt.limit.share if share.prompt.limit else 0)


def shared_findings(
    project: Project, path: Path, shares: Sequence[Share], bundles: Sequence[BundleKey]
) -> Iterator[Finding]:
    """Yields what `check` finds in a file through other prompts, and what is over with it inside.

    These are their own verdicts, so a baseline or a severity holds here as it does there.
    """
    for share in shares:
        holder = share.prompt
        report = judge(project, scope.Scope({holder.path: share.certainty}))
        for finding, subject in subjects_of_findings(report).items():
            if finding.path == path:
                yield finding
            elif finding.rule in _OVERSHOOTS and subject and subject.name == holder.name:
                message = f"{share.file_name} takes in this file, and is over: {finding.message}"
                place = share.location.first_line()
                yield Problem(finding.rule, place, message).finding(finding.severity)
    holders = {share.prompt.path: share.certainty for share in shares}
    for key in dict.fromkeys([*bundles, *scope.around(project, holders, []).bundles]):
        yield from _bundle_findings(project, path, key)


def _bundle_findings(project: Project, path: Path, key: BundleKey) -> Iterator[Finding]:
    """Brings a bundle's overshoot to a file that adds to it, from the one that crosses the line."""
    resolve, root = project.files.resolve, project.budgets.outer_root(path.parent)
    for finding in bundle_result(project, key, "check").findings:
        if finding.path == path:
            yield finding
        elif finding.rule in _OVERSHOOTS:
            places = project.bundle(key).places
            if place := next((p for p in places if resolve(p.source.path) == resolve(path)), None):
                message = (
                    f"This file is in a bundle that goes over in {_name(finding.path, root)}: "
                    f"{finding.message}"
                )
                problem = Problem(finding.rule, place.first_line(), message)
                yield problem.finding(finding.severity)._replace(path=path)


def _name(path: Path, root: Path) -> str:
    return Path(os.path.relpath(path, root)).as_posix()


def _tokens(prompt: MeasuredPrompt, path: Path) -> int:
    """Counts a file's text as often as it is sent, and with all that the file imports."""
    total = 0
    for part in prompt.body.loaded():
        if part.text and part.text.passage.location.source.path == path:
            total += part.tokens
        elif part.text and part.parsed.filled:
            before, start = part.text.tally.before, 0
            for span in part.parsed.filled.spans:
                end = start + len(span.text)
                if span.origin and span.origin.location.source.path == path:
                    total += before(end) - before(start)
                start = end
    return total


def _pieces(prompt: MeasuredPrompt, path: Path) -> Iterator[tuple[MeasuredText, Measured]]:
    for part in prompt.body.loaded():
        if not part.text:
            continue
        if part.text.passage.location.source.path == path:
            yield part.text, part
            continue
        for text in part.text.included:
            if text.passage.location.source.path == path:
                yield text, MeasuredSection(text, text.outline.root)
