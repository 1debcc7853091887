"""From a file to its measured prompts."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize import formats
from promptsize.base.errors import Unreadable
from promptsize.base.files import Files, require_inside
from promptsize.base.text.source import Location
from promptsize.model.findings import Problem
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.reading import Reading
from promptsize.project.budgets.layers import Configuration
from promptsize.project.discovery import Certainty


class Analysis(NamedTuple):
    path: Path
    prompts: Sequence[MeasuredPrompt]
    """None of them, and no failure, when a guess turned out wrong."""
    failure: Problem | None
    consulted: Collection[Path]
    """Every file, present or not, whose change would change this."""


def analyse(
    path: Path, certainty: Certainty, configuration: Configuration, files: Files, root: Path
) -> Analysis:
    settings, guessing = configuration.settings, certainty is Certainty.CONTENT
    consulted = {path}
    reading = None
    try:
        if files.is_link(path):
            consulted.add(files.resolve(path))
            if certainty is not Certainty.NAMED:
                require_inside(files, path, root)
        data = files.read(path, formats.size_limit(path))
        reading = Reading(path, data, settings, configuration.tokenizer, files, root)
        parsed = formats.parse(reading, guessing=guessing, named=certainty is Certainty.NAMED)
        prompts = [MeasuredPrompt(each, settings, reading.model) for each in parsed]
        for prompt in prompts:
            prompt.require_readable()
        failure = None
    except Unreadable as error:
        prompts, location = [], error.location or Location.of_file(path)
        unrecognised = guessing and reading is None
        failure = None if unrecognised else Problem("unreadable", location, str(error))
    return Analysis(path, prompts, failure, consulted | (reading.consulted if reading else set()))
