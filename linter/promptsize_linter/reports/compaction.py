"""Whether compacting a chat request would pay."""

from collections.abc import Iterator

from promptsize.api import MeasuredPrompt, Project
from promptsize.api.costs import compaction_advice, dollars


def notes(prompt: MeasuredPrompt, project: Project) -> Iterator[str]:
    if (found := compaction_advice(prompt, project)) is None:
        return
    verdict = "compact now" if found.compact else "don't compact"
    yield f"Compaction: {verdict} ({found.reason}). The threshold is {found.threshold:,} tokens."
    if found.saving is not None:
        point = "It never breaks even at these prices."
        if found.break_even is not None:
            point = f"It breaks even at {found.break_even:,} tokens."
        yield f"Its estimated saving over the remaining turns is {dollars(found.saving)}. {point}"
