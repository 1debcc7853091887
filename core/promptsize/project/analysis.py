"""From a file to its measured prompts."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize import formats
from promptsize.base.dependencies import RecordingFiles
from promptsize.base.errors import Unreadable
from promptsize.base.files import require_inside
from promptsize.base.guards import CONTAINER_BYTES
from promptsize.model.findings import Problem, RuleName
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.reading import Reading
from promptsize.project.budgets.layers import Configuration
from promptsize.project.discovery import Certainty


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
) -> Analysis:
    settings, guessing = configuration.settings, certainty is Certainty.CONTENT
    named = certainty is Certainty.NAMED
    try:
        # This needn't be recorded, since the read depends on all that it does.
        if not named and files.base.is_link(path):
            require_inside(files, path, root)
        # A guess that is too large matters only if it turns out right.
        data = files.read(path, CONTAINER_BYTES if guessing else formats.size_limit(path))
    except Unreadable as error:
        return Analysis(path, [], Problem.unreadable(error, path))
    try:
        reading = Reading(path, data, settings, configuration.tokenizer, files, root)
        parsed = formats.parse(reading, guessing=guessing, named=named)
        prompts = [MeasuredPrompt(each, settings, silenced) for each in parsed]
        for prompt in prompts:
            prompt.require_readable()
    except Unreadable as error:
        return Analysis(path, [], Problem.unreadable(error, path))
    return Analysis(path, prompts)
