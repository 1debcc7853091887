"""From a file to its measured prompts."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize import formats
from promptsize.base.dependencies import RecordingFiles
from promptsize.base.errors import Unreadable
from promptsize.base.files import require_inside
from promptsize.base.guards import CONTAINER_BYTES, SCANNED_BYTES
from promptsize.model.findings import Problem, RuleName
from promptsize.model.hosts.kinds import FileKind
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.project.budgets.layers import Configuration
from promptsize.project.discovery import Certainty

# A card that is too large matters only if it turns out to be one.
_SIZE_LIMITS = {Certainty.CONTENT: CONTAINER_BYTES, Certainty.SCANNED: SCANNED_BYTES}


class Analysis(NamedTuple):
    path: Path
    prompts: Sequence[MeasuredPrompt]
    """Empty, with no failure, when a guess turned out wrong."""
    failure: Problem | None = None


def analyse(
    path: Path,
    certainty: Certainty,
    configuration: Configuration,
    files: RecordingFiles,
    root: Path,
    silenced: Collection[RuleName] = (),
    kind: FileKind | None = None,
) -> Analysis:
    """`kind` replaces the kind of host's file that the path shows."""
    settings = configuration.settings
    kind = kind or kind_of(path, settings.hosts)
    try:
        if certainty is not Certainty.NAMED and files.is_link(path):
            require_inside(files, path, root)
        if certainty is Certainty.NAMED:
            formats.require_not_private(files, path)
        elif formats.is_private(files, path):
            return Analysis(path, [])
        data = files.read(path, _SIZE_LIMITS.get(certainty) or formats.size_limit(path))
        tokenizer, is_scanned = configuration.tokenizer, certainty is Certainty.SCANNED
        reading = Reading(
            path,
            data,
            settings,
            tokenizer,
            files,
            root,
            vet=formats.require_not_private,
            is_scanned=is_scanned,
            kind=kind,
        )
        prompts = [MeasuredPrompt(each, settings, silenced) for each in _parse(reading, certainty)]
        for prompt in prompts:
            prompt.require_readable()
    except Unreadable as error:
        is_finding = certainty is not Certainty.SCANNED
        return Analysis(path, [], Problem.unreadable(error, path) if is_finding else None)
    return Analysis(path, prompts)


def _parse(reading: Reading, certainty: Certainty) -> list[Prompt]:
    if certainty is Certainty.SCANNED:
        return formats.scan(reading)
    return formats.parse(
        reading, guessing=certainty is Certainty.CONTENT, named=certainty is Certainty.NAMED
    )
