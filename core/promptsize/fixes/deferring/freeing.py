"""A card's definition is never-trim, so its text is deferred only once its author frees it."""

from collections.abc import Sequence

from promptsize.fixes.deferring.deferrer import Deferrer
from promptsize.fixes.draft import Draft
from promptsize.fixes.settings import freeing
from promptsize.model.deferrals import Deferral
from promptsize.model.measuring.parts import MeasuredPart


def protected_fields(draft: Draft) -> list[MeasuredPart]:
    parts = draft.prompts[0].body.children
    return [part for part in parts if part.kind == "field" and part.never_trim]


def fields_to_free(draft: Draft, deferrals: Sequence[Deferral]) -> list[str]:
    """Names the never-trim fields that deferrals take from. They may be those of another draft."""
    names = {each.text.parsed.name for each in deferrals if each.cuts}
    return [part.name for part in protected_fields(draft) if part.name in names]


def as_if_freed(deferrer: Deferrer) -> Deferrer | None:
    """Tries out what freeing would allow. Nothing that comes of this is offered or written."""
    draft = deferrer.draft
    if not (fields := fields_to_free(draft, deferrer.found)):
        return None
    project = draft.project.with_flags(freeing(draft.prompts[0], fields))
    return Deferrer(Draft(draft.revision.restarted(project), draft.path))
