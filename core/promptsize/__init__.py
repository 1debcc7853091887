"""Token budgets for LLM prompts. Importing this is cheap: each feature loads when it is used."""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from promptsize.errors import PromptsizeError

if TYPE_CHECKING:
    from promptsize.checking import Report
    from promptsize.costs.compaction import advise_compaction
    from promptsize.fitting import BudgetExceeded, fit, fit_async
    from promptsize.sillytavern.simulation import simulate

__version__ = "0.1.0"
__all__ = [
    "BudgetExceeded",
    "PromptsizeError",
    "advise_compaction",
    "check",
    "count",
    "fit",
    "fit_async",
    "simulate",
]

_HOMES = dict.fromkeys(("BudgetExceeded", "fit", "fit_async"), "fitting")
_HOMES |= {"advise_compaction": "costs.compaction", "simulate": "sillytavern.simulation"}

StrPath = str | os.PathLike[str]


def count(text: str, *, model: str | None = None, tokenizer: str | None = None) -> int:
    """The tokens in a text, with a BOM dropped and line ends as LF, as for a file."""
    from promptsize import tokenizers
    from promptsize.text.source import normalise

    if model is not None and tokenizer is not None:
        raise PromptsizeError("Give a model or a tokenizer, not both.")
    if model is not None:
        return tokenizers.for_model(model).count(normalise(text))
    name = tokenizers.DEFAULT if tokenizer is None else tokenizer
    return tokenizers.by_name(name).count(normalise(text))


def check(paths: StrPath | Iterable[StrPath] = ".") -> "Report":
    """Judges files and folders as `promptsize check` does."""
    from promptsize import scope
    from promptsize.checking import judge
    from promptsize.project import Project, absolute, places_of

    named = list(map(absolute, [paths] if isinstance(paths, str | os.PathLike) else paths))
    project = Project(places=places_of(named))
    return judge(project, scope.named(project, named))


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
