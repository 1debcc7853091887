"""`measure` and `assert_fits`, for a prompt that exists only at run time."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import Overlay
from promptsize.base.memo import Memo
from promptsize.checks.judging import prompt_result
from promptsize.checks.titles import unmatched_titles
from promptsize.formats.chat.values import plain
from promptsize.model import wording
from promptsize.model.measuring.parts import Measured
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.analysis import Analysis, analyse
from promptsize.project.budgets.arguments import checked
from promptsize.project.budgets.layers import Layer, choose_tokenizer, combine
from promptsize.project.discovery import Certainty

_DEEPEST_SHOWN = 3


def measure(
    prompt: Any, *, model: str | None = None, tokenizer: str | None = None, **settings: Any
) -> MeasuredPrompt:
    """Measures a text, a request body or a list of messages, as `check` would measure its file.

    `settings` are those of a `[[prompt]]` entry, such as `sections` and `never_trim`.
    """
    values = checked(model=model, tokenizer=tokenizer, **settings)
    if isinstance(prompt, str):
        name, data = "prompt.md", prompt.encode(errors="replace")
    else:
        name, data = "request.json", json.dumps(plain(prompt)).encode()
        values.setdefault("parse_as", "request")
    configuration = combine([Layer(values, tokenizer=choose_tokenizer(values))])
    # It stands in the working folder, where a template's includes are looked for.
    path = Path.cwd() / name
    files = Memo(Overlay(Disk(), {path: data})).files
    _, prompts, failure = analyse(path, Certainty.NAMED, configuration, files, path.parent)
    if failure:
        raise Unreadable(failure.message)
    if len(prompts) != 1:
        raise PromptsizeError(f"This holds {len(prompts):,} prompts. Measure one at a time.")
    return prompts[0]


def assert_fits(prompt: Any, *, max_input_tokens: int, **settings: Any) -> None:
    """Raises `AssertionError`, with where the tokens go, if `check` would fail this prompt."""
    __tracebackhide__ = True
    measured = measure(prompt, max_input_tokens=max_input_tokens, **settings)
    if errors := list(_errors(measured)):
        rows = _rows(measured.parts, measured, 0)
        raise AssertionError("\n".join([*errors, "", *rows, *wording.caveats(measured)]))


def _errors(prompt: MeasuredPrompt) -> Iterator[str]:
    for finding in prompt_result(prompt).findings:
        if finding.severity == "error":
            yield f"{finding.rule} {finding.message.removesuffix(wording.SEE_EXPLAIN)}"
    analysis = Analysis(prompt.path, [prompt])
    for name, hint in unmatched_titles(list(prompt.settings.sections), [analysis]):
        if hint:
            yield f'section-unmatched No section is titled "{name}".{hint}'


def _rows(parts: Sequence[Measured], prompt: MeasuredPrompt, depth: int) -> Iterator[str]:
    for part in parts if depth < _DEEPEST_SHOWN else ():
        size, name = prompt.precision_of(part).figure(part.tokens), wording.part_name(part)
        notes = "".join(f" ({note})" for note in wording.part_notes(part))
        yield f"{size:>9}  {'  ' * depth}{wording.title(name)}{notes}"
        yield from _rows(part.parts, prompt, depth + 1)
