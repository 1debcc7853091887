"""Token budgets for LLM prompts. Importing this is cheap: each feature loads when it is used."""

from collections.abc import Iterable
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING

from promptsize.base.errors import PromptsizeError
from promptsize.base.version import VERSION

if TYPE_CHECKING:
    from promptsize.base.files import StrPath
    from promptsize.checks.library import assert_fits, measure
    from promptsize.checks.verdict import Report
    from promptsize.fixes.comparing.library import verify
    from promptsize.fixes.requests.library import fit, fit_async
    from promptsize.fixes.requests.pipeline import BudgetExceeded
    from promptsize.reports.costs.compaction import advise_compaction
    from promptsize.reports.simulation import simulate

__version__ = VERSION
__all__ = [
    "BudgetExceeded",
    "PromptsizeError",
    "advise_compaction",
    "assert_fits",
    "check",
    "count",
    "fit",
    "fit_async",
    "measure",
    "simulate",
    "verify",
]

_MODULES = {
    "BudgetExceeded": "fixes.requests.pipeline",
    "advise_compaction": "reports.costs.compaction",
    "assert_fits": "checks.library",
    "fit": "fixes.requests.library",
    "fit_async": "fixes.requests.library",
    "measure": "checks.library",
    "simulate": "reports.simulation",
    "verify": "fixes.comparing.library",
}


def count(text: str, *, model: str | None = None, tokenizer: str | None = None) -> int:
    """Counts the tokens in a text, with a BOM dropped and line ends as LF, as for a file."""
    from promptsize import tokenizers
    from promptsize.base.text.source import normalise

    if not isinstance(text, str):
        raise PromptsizeError(f"text must be a string, not {type(text).__name__}.")
    if model is not None and tokenizer is not None:
        raise PromptsizeError("Give a model or a tokenizer, not both.")
    if model is not None:
        return tokenizers.for_model(model).count(normalise(text))
    name = tokenizers.DEFAULT if tokenizer is None else tokenizer
    return tokenizers.by_name(name).count(normalise(text))


def check(paths: "StrPath | Iterable[StrPath]" = ".") -> "Report":
    """Judges files and folders as `promptsize check` does."""
    from promptsize.checks.checking import judge
    from promptsize.project import scope
    from promptsize.project.anchoring import all_anchored
    from promptsize.project.project import Project, fallback_roots

    named = all_anchored([paths] if isinstance(paths, str | PathLike) else paths)
    project = Project.open(fallback_roots=fallback_roots(named))
    return judge(project, scope.named(project, named))


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
