"""From the passages of a file that holds templates to its parts and prompts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from promptsize.base.errors import Unreadable
from promptsize.base.progress import checkpoint
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Span, align
from promptsize.formats.templates import placeholders
from promptsize.formats.templates.branches import costliest
from promptsize.formats.templates.caching import cache_break
from promptsize.formats.templates.holes import Hole, RunWithHoles, masked
from promptsize.formats.templates.includes import Includes
from promptsize.formats.templates.run import Run, Work, stopping_recursion
from promptsize.formats.templates.variables import Variables
from promptsize.model.prompt import Filled, Omission, Part, PartKind, Prompt
from promptsize.model.reading import Reading
from promptsize.syntax.markdown.outline import outline

_HANDLEBARS_TAG = re.compile(r"\{\{~?[#/^>!{&]")
_INCLUDING_TAG = re.compile(r"\{%[-+\s]*+(?:include|import|from|extends)\b|\{\{~?#?>")


class Renderer:
    def __init__(
        self, reading: Reading, model: str | None = None, *, defaults: Mapping[str, Any] = {}
    ) -> None:
        """`model` and `defaults` are what the file itself names."""
        self.tokenizer = reading.tokenizer(model)
        self.model = reading.settings.model or model
        self._own_model = model
        self.variables = Variables(reading.settings.variables, defaults)
        self._includes = Includes(reading)
        self._work = Work(len(reading.data))
        self._spare_work = Work(len(reading.data))
        self._runs: list[Run] = []

    def fill(
        self, passage: Passage, language: str | None, holes: Sequence[Hole] = ()
    ) -> list[Span]:
        engine = self._engine(passage, masked(passage.text, holes), language)

        def render(variables: Variables, work: Work, answers: Mapping[str, bool]) -> Run:
            checkpoint()
            run = RunWithHoles(passage, variables, work, answers, holes)
            with stopping_recursion(run):
                engine(run)
            return run

        self._runs.append(costliest(partial(render, self.variables, self._work), self.tokenizer))
        if self.variables.samples and _INCLUDING_TAG.search(passage.text):
            # A sample rules a branch out of the count, but what it includes may still be sent.
            with suppress(Unreadable), self._includes.overlooking_problems():
                costliest(partial(render, Variables({}), self._spare_work), self.tokenizer)
        return self._runs[-1].spans

    def prompt(
        self,
        format: str,
        body: Part,
        *,
        name: str | None = None,
        unknowns: Iterable[str] = (),
        estimates: Iterable[str] = (),
        omissions: Iterable[Omission] = (),
    ) -> Prompt:
        """Makes a prompt of all that was filled since the last one."""
        runs, self._runs = self._runs, []
        problems = list(self._includes.problems.values())
        inclusions = list(self._includes.inclusions)
        self._includes.start_prompt()
        unknowns = [*(each for run in runs for each in run.unknowns), *unknowns]
        estimates = [*(each for run in runs for each in run.estimates), *estimates]
        return Prompt(
            format,
            self.tokenizer,
            body,
            name,
            self._own_model,
            unknowns=list(dict.fromkeys(unknowns)),
            estimates=list(dict.fromkeys(estimates)),
            problems=problems,
            omissions=[*(each for run in runs for each in run.omissions.values()), *omissions],
            inclusions=inclusions,
            cache_break=partial(cache_break, runs, self.tokenizer),
        )

    def _engine(self, passage: Passage, text: str, language: str | None) -> Callable[[Run], None]:
        if language is None:
            return lambda run: run.copy(passage, 0, len(text))
        if language == "jinja2":
            from promptsize.formats.templates.jinja import Jinja

            return Jinja(passage, text, self._includes)
        if language == "go":
            from promptsize.formats.templates.go import GoTemplate

            return GoTemplate(passage, text)
        if pattern := placeholders.PATTERNS.get(language):
            return placeholders.substitution(passage, text, pattern)
        from promptsize.formats.templates.handlebars import Handlebars

        return Handlebars(passage, text, language, self._includes)


def language_of(text: str, reading: Reading) -> str | None:
    """Returns the configured language or, with only `variables`, the one that the text shows."""
    settings = reading.settings
    if settings.template or not settings.variables:
        return settings.template
    if "{%" in text:
        return "jinja2"
    if _HANDLEBARS_TAG.search(text):
        return "handlebars"
    single = {match[1] for match in re.finditer(r"(?<!\{)\{([^\W\d][\w-]*+)[.\[!:}]", text)}
    if "{{" in text and not single & settings.variables.keys():
        return "jinja2"
    return "format" if single else None


def filled_part(
    name: str,
    kind: PartKind,
    location: Location,
    passage: Passage,
    spans: Sequence[Span],
    origin: Passage | None = None,
    *,
    continues: bool = False,
) -> Part:
    """Makes a part of a passage and the spans that it was filled to.

    If the passage is only a stretch of `origin`, the spans' offsets are in `origin`.
    """
    start = passage.location.start - origin.location.start if origin else 0
    allowances: Counter[tuple[str, int, int]] = Counter()
    for span in (span for span in spans if span.allowance):
        allowances[span.variable, span.start, span.end] += span.allowance
    parts = [
        Part(variable, "variable", (origin or passage).locate(*place), overhead=tokens)
        for (variable, *place), tokens in allowances.items()
    ]
    rewrites = align(spans, start, start + len(passage.text))
    filled = Filled(origin or passage, spans, continues)
    return Part(name, kind, location, passage, rewrites, outline, parts=parts, filled=filled)
