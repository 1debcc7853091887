"""Finds the answers to a template's open questions that make it cost most."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from promptsize.formats.templates.run import Run
from promptsize.model.prompt import Omission
from promptsize.tokenizers import Tokenizer

_DEEPEST_SEARCH = 100


def costliest(render: Callable[[Mapping[str, bool]], Run], tokenizer: Tokenizer) -> Run:
    """Turns each answer round in turn, and keeps the change if it costs more.

    The questions that a change brings up are settled before it is judged, so the last arm of an
    `elif` chain is reached although the arms before it are cheaper.
    """
    count = cache(tokenizer.count)
    cut_short = False
    omissions: dict[str, Omission] = {}

    def cost(run: Run) -> int:
        return sum(count(span.text) + span.allowance for span in run.spans)

    def improve(best: Run, questions: Counter[str], settled: frozenset[str]) -> Run:
        nonlocal cut_short
        for question in (each for each in questions if each not in settled):
            if best.work.spent > best.work.limit // 2 or len(settled) > _DEEPEST_SEARCH:
                cut_short = True
                break
            trial = render({**best.answers, question: not best.answers.get(question, True)})
            omissions.update(trial.omissions)
            trial = improve(trial, trial.asked - best.asked, settled | {question})
            best = max(best, trial, key=cost)
        return best

    first = render({})
    omissions.update(first.omissions)
    best = improve(first, first.asked, frozenset())
    if cut_short:
        what = "branches that were too many to try"
        message = f"The count leaves out {what}. Give their conditions samples in variables."
        best.unknowns[what] = None
        best.omissions[what] = Omission(best.passage.location.first_line(), message)
    # A branch may have lost only because its text couldn't be counted.
    best.omissions = omissions | best.omissions
    return best
