"""The pipeline's stages as trims of a request file. The cache guard has no say in an editor."""

from promptsize.config.runtime import FitSettings
from promptsize.fitting import stages
from promptsize.fitting.draft import Draft
from promptsize.fitting.pipeline import run, shrink
from promptsize.measuring.measurement import Measurement
from promptsize.requests.request import Request
from promptsize.trimming.trim import Trim
from promptsize.wording import listed

_DEEDS = {
    stages.tool_output_caps: "cap tool output",
    stages.turn_trim: "shorten long turns",
    stages.drop_oldest_tool_echoes: "drop old tool results",
    stages.bisect_and_summarize: "summarise the older turns",
}


def request_trims(
    measurement: Measurement, settings: FitSettings | None = None, budget: int | None = None
) -> list[Trim]:
    """Alternatives. The first is what `fit` would do, if that fits; then each stage on its own."""
    request, budget = measurement.prompt.content, budget or measurement.budget
    if not isinstance(request, Request) or budget is None or measurement.tokens <= budget:
        return []
    options = stages.Options(settings or FitSettings())
    whole = Draft(request, budget)
    run(stages.tool_output_caps, whole, options)
    shrink(whole, options)
    drafts = [whole] if whole.fits else []
    for stage in _DEEDS:
        drafts.append(Draft(request, budget))
        run(stage, drafts[-1], options)
    trims = {_title(draft): draft.edits() for draft in drafts if draft.stages}
    return [Trim(*each) for each in trims.items()]


def _title(draft: Draft) -> str:
    deeds = [deed for stage, deed in _DEEDS.items() if stage.__name__ in draft.stages]
    return listed(deeds).capitalize()
