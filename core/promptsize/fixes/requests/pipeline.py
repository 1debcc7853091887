"""Runs the stages in order, and decides between fitting, holding for the cache and refusing."""

import logging
from collections.abc import Callable
from typing import Any, NamedTuple

from promptsize.base.errors import PromptsizeError
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.requests.draft import RequestDraft
from promptsize.fixes.requests.history import history, is_spoken, pending
from promptsize.fixes.requests.stages import SHRINKING, Options, tool_output_caps
from promptsize.fixes.survival import survives
from promptsize.formats.chat.pieces import SYSTEM_ROLES
from promptsize.formats.chat.request import Request
from promptsize.model.settings.prompt import Settings
from promptsize.model.wording import Precision

_log = logging.getLogger("promptsize")
_log.addHandler(logging.NullHandler())


class Fitted(NamedTuple):
    request: Any
    tokens: int
    fits: bool
    """False only when `held_for_cache`."""
    held_for_cache: bool
    compression_stages: list[str]
    original_tokens: int
    budget: int | None
    tokenizer: str
    precision: Precision
    unknowns: list[str]
    """What the count leaves out, such as "2 images"."""
    text: str
    """`request` as JSON, laid out as the original was."""

    @property
    def compressed(self) -> bool:
        return bool(self.compression_stages)

    @property
    def exact(self) -> bool:
        return self.precision.exact

    @property
    def floor(self) -> bool:
        return self.precision.floor


class BudgetExceeded(PromptsizeError):
    def __init__(
        self, message: str, tokens: int, budget: int, stages: list[str], protected_tokens: int
    ) -> None:
        # With every argument in `args`, it can be pickled across a process pool.
        super().__init__(message, tokens, budget, stages, protected_tokens)
        self.tokens = tokens
        """The count after the stages that were tried."""
        self.budget = budget
        self.stages = stages
        self.protected_tokens = protected_tokens

    def __str__(self) -> str:
        return str(self.args[0])


def fit_request(request: Request, settings: Settings, options: Options) -> Fitted:
    draft = RequestDraft(request, settings.budget)
    original_tokens = draft.tokens
    run(tool_output_caps, draft, options)
    held = not draft.fits and _is_worth_holding(draft.tokens, settings)
    if not held and not draft.fits:
        tried = shrink(draft, options)
        if not draft.fits:
            raise _refusal(draft, tried)
    edits = draft.edits()
    if edits and not survives(_protected_text(request), request.root.source.text, edits):
        raise _refusal(RequestDraft(request, settings.budget), draft.stages)
    result = draft.after(edits)
    return Fitted(
        result.root.value,
        draft.tokens,
        draft.fits,
        held,
        draft.stages,
        original_tokens,
        draft.budget,
        request.tokenizer.name,
        _precision(result),
        result.body.unknowns(),
        result.root.source.text,
    )


def shrink(draft: RequestDraft, options: Options) -> list[str]:
    """Returns the stages tried: none of its own, if what they can't touch is already too much."""
    tried = list(draft.stages)
    if draft.budget is not None and _protected_tokens(draft) <= draft.budget:
        for stage in SHRINKING:
            if not draft.fits:
                tried.append(stage.__name__)
                run(stage, draft, options)
    return tried


def run(
    stage: Callable[[RequestDraft, Options], None], draft: RequestDraft, options: Options
) -> None:
    before = draft.tokens
    stage(draft, options)
    if draft.tokens < before:
        draft.stages.append(stage.__name__)


def _is_worth_holding(tokens: int, settings: Settings) -> bool:
    """Tells whether to tolerate a small excess for the sake of the provider's cache.

    Rewriting history empties that cache, which can cost more than the excess.
    """
    budget, window = settings.budget or tokens, settings._replace(max_input_tokens=0).budget
    return (
        0 < settings.cache_guard_min_eff < (settings.cache_efficiency or 0)
        and (tokens - budget) / budget < settings.cache_guard_max_overshoot
        and tokens <= (window or tokens)
    )


def _protected_tokens(draft: RequestDraft) -> int:
    turns = draft.request.turns
    return draft.tokens - sum(draft.cost(turns[index]) for index in history(turns))


def _protected_text(request: Request) -> Ranges:
    """Finds the system text and what a person said last."""
    turns = request.turns
    kept = [turns[index] for index in pending(turns) if is_spoken(turns[index])]
    kept += (message for message in request.messages if message.name in SYSTEM_ROLES)
    texts = (piece.node for message in kept for piece in message.all("text"))
    return Ranges(node.passage().location[1:] for node in texts)


def _precision(request: Request) -> Precision:
    return Precision.of(request.tokenizer, request.body.unknowns(), request.body.estimates())


def _refusal(draft: RequestDraft, tried: list[str]) -> BudgetExceeded:
    budget, protected = draft.budget or 0, _protected_tokens(draft)
    tokenizer, precision = draft.request.tokenizer.name, _precision(draft.request)
    after = f" after {', '.join(tried)}" if tried else ""
    message = (
        f"{precision.counted(draft.tokens, 'token')}{after}, "
        f"{precision.over(draft.tokens - budget)} the budget of {budget:,} ({tokenizer}). "
        f"The system text, tools and last user message are protected and take {protected:,}. "
        + ("Shorten those" if protected > budget else "Send less history")
        + " or raise the budget."
    )
    facts = {"tokens": draft.tokens, "budget": budget, "protected_tokens": protected}
    _log.warning("budget_exceeded: %s", message, extra={"event": "budget_exceeded", **facts})
    return BudgetExceeded(message, draft.tokens, budget, tried, protected)
