"""What some prompts protect between them, by real file. Where that is in doubt, it is protected."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from promptsize import formats
from promptsize.base.errors import Unreadable
from promptsize.base.files import require_inside
from promptsize.base.guards import TEXT_BYTES
from promptsize.base.progress import checkpoint
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location, Source
from promptsize.base.text.spans import Origin
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.protection import spread
from promptsize.model.prompt import Inclusion
from promptsize.project.analysis import Analysis
from promptsize.project.project import Project

_WHOLE_FILE = Ranges([(0, TEXT_BYTES)])


class ProtectionIndex:
    def __init__(self, project: Project, analyses: Iterable[Analysis]) -> None:
        prompts: list[MeasuredPrompt] = []
        self._in_doubt: set[str] = set()
        """The names of the files that a prompt which can't be read may take in."""
        for analysis in analyses:
            checkpoint()
            prompts += analysis.prompts
            if analysis.failure:
                self._in_doubt |= _names_in(project, analysis.path)
        inclusions = [each for prompt in prompts for each in prompt.parsed.inclusions]
        protected = [place for prompt in prompts for place in _protected(project, prompt)]
        protected += (each.at for each in inclusions if self._is_in_doubt(each.at.source.path))
        inclusions += _across_files(prompts)
        self._ranges = spread(protected, inclusions, cache(project.files.resolve))

    def of(self, path: Path, real: Path) -> Ranges:
        if self._is_in_doubt(path) or self._is_in_doubt(real):
            return _WHOLE_FILE
        return self._ranges.get(real, Ranges())

    def _is_in_doubt(self, path: Path) -> bool:
        return bool(self._in_doubt) and not self._in_doubt.isdisjoint(formats.names_of(path))


def _names_in(project: Project, path: Path) -> set[str]:
    try:
        require_inside(project.files, path, project.budgets.root_of(path))
        data = project.files.read(path)
    except Unreadable:
        return set()
    # Without its NULs, a file saved as UTF-16 can be searched too.
    text = data.replace(b"\0", b"").decode(errors="replace")
    samples = project.budgets.configuration(path).settings.variables
    return formats.included_names(f"{text} {samples}")


def _protected(project: Project, prompt: MeasuredPrompt) -> Iterator[Location]:
    for path, ranges in prompt.protected.items():
        source = Source(path, "")
        yield from (Location(source, start, end) for start, end in ranges)
    if prompt.parsed.inclusions and _may_mean_to_protect_more(project, prompt):
        yield from (each.passage.location for each in prompt.parsed.inclusions)


def _may_mean_to_protect_more(project: Project, prompt: MeasuredPrompt) -> bool:
    budget_file = project.budgets.for_file(prompt.path)
    if budget_file and (budget_file.failure or budget_file.mistakes):
        return True
    return any("<!--" in text.passage.text and text.markers.faults for text in prompt.texts())


def _across_files(prompts: Sequence[MeasuredPrompt]) -> Iterator[Inclusion]:
    """Takes a value that a prompt doesn't know for another file's prompt of the same name."""
    named: defaultdict[str, list[MeasuredPrompt]] = defaultdict(list)
    for prompt in prompts:
        if prompt.name:
            named[_last_name(prompt.name)].append(prompt)
    for prompt in prompts if named else ():
        for name, at in _unknown_values(prompt):
            others = named.get(_last_name(name), ())
            if all(other.path != prompt.path for other in others):
                yield from (Inclusion(at, t.passage) for other in others for t in other.texts())


def _unknown_values(prompt: MeasuredPrompt) -> Iterator[tuple[str, Location]]:
    for template, spans, _ in filter(None, (text.parsed.filled for text in prompt.texts())):
        for span in spans:
            if span.variable and not span.text:
                yield (
                    span.variable,
                    (span.origin or Origin(template, span.start, span.end)).location,
                )


def _last_name(dotted: str) -> str:
    """Reduces both `prompts.RULES #2` and `prompts.RULES.strip()` to what they may share."""
    return re.sub(r"(?:\.(?:strip|trim|format)\b.*|\(.*| #\d+)$", "", dotted).rpartition(".")[2]
