"""What each `[[prompt]]` entry and bundle selects."""

from collections.abc import Iterator

from promptsize.api import BundleKey, Certainty, Scope, count_only, counted, line_end
from promptsize.api.budget_files import BudgetFile, Layer
from promptsize_server.summary import DOT, headline
from promptsize_server.view import View

# Each keystroke in a budget file has its prompts read again.
_MOST_FILES_TO_MEASURE = 500


def selections(view: View, budget_file: BudgetFile) -> Iterator[tuple[int, str]]:
    """Yields what each table selects, with the offset at which its first line ends."""
    for layer in (*budget_file.entries, *budget_file.bundles):
        source, start, _ = budget_file.locate(layer.path)
        yield line_end(source.text, start), selection(view, budget_file, layer)


def selection(view: View, budget_file: BudgetFile, layer: Layer) -> str:
    if layer in budget_file.bundles:
        bundle = view.project.bundle(BundleKey(budget_file.path, layer.path))
        held = {member.path for member in bundle.members}
        return DOT.join([counted(len(held), "file"), headline(bundle)])
    paths = view.project.selection.members(budget_file, layer)
    facts = [counted(len(paths), "file")]
    if len(paths) <= _MOST_FILES_TO_MEASURE:
        prompts = count_only(view.project, Scope(dict.fromkeys(paths, Certainty.PROMPT))).prompts
        if largest := max(prompts, key=lambda prompt: prompt.tokens, default=None):
            size = largest.precision.counted(largest.tokens, "token")
            fact = f"{largest.path.name}, {size}"
            facts.append(f"largest: {fact}" if len(prompts) > 1 else fact)
    return DOT.join(facts)
