"""What judging one file, bundle or budget file comes to. All of it is plain data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.checks.ceilings import Size
from promptsize.checks.fragments import Extent
from promptsize.model.findings import Finding
from promptsize.model.hosts.kinds import HostName
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.standing import Usage
from promptsize.model.wording import Precision
from promptsize.project.baseline import CeilingKey


class Summary(NamedTuple):
    """The headline figures of a prompt or a bundle."""

    path: Path
    name: str | None
    is_bundle: bool
    tokenizer: str
    precision: Precision
    tokens: int
    budget: int | None
    limit: Usage | None
    """The tightest limit that applies."""
    has_budget: bool
    """Whether the settings give it a size limit in any unit."""

    @classmethod
    def of(cls, subject: Budgeted) -> "Summary":
        return cls(
            subject.path,
            subject.name,
            subject.is_bundle,
            subject.tokenizer,
            subject.precision,
            subject.tokens,
            subject.budget,
            subject.limit,
            bool(subject.limits),
        )


class Skill(NamedTuple):
    """A file that hosts list by its description, and so is judged with the others in the list."""

    path: Path
    hosts: tuple[HostName, ...]
    """Those that its settings name."""

    @classmethod
    def among(cls, prompts: Sequence[MeasuredPrompt]) -> "Skill | None":
        listed = (each for each in prompts if (file := each.parsed.host_file) and file.kind.listed)
        return next((cls(each.path, tuple(each.settings.hosts)) for each in listed), None)


class SharedListing(NamedTuple):
    host: HostName
    folder: Path
    skill: Path
    """Any one of the skills that are kept for that folder."""


class SubjectName(NamedTuple):
    """Names a prompt or a bundle."""

    path: Path
    name: str | None
    is_bundle: bool

    @classmethod
    def of(cls, subject: Budgeted) -> "SubjectName":
        return cls(subject.path, subject.name, subject.is_bundle)


class Result(NamedTuple):
    summaries: Sequence[Summary]
    findings: Sequence[Finding]
    subjects: Sequence[SubjectName | None]
    """What each finding is about, or None if that is a whole file."""
    overshoots: Sequence[Size]
    """Every size that is past a limit, whether or not a baseline excuses it."""
    excused: Sequence[CeilingKey]
    extents: Sequence[Extent] = ()
    skill: Skill | None = None
