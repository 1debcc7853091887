"""What each bundle holds: the files that it names, and what its host loads."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize import tokenizers
from promptsize.base.memo import remembered
from promptsize.base.text.source import Location
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.hosts.kinds import SKILL, FileKind
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.measuring.bundle import Bundle, BundleKey
from promptsize.model.measuring.portion import Portion, Sent
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.prompt import Omission
from promptsize.model.reading import tokenizer_for
from promptsize.project.analysis import Analysis
from promptsize.project.budgets.layers import Layer
from promptsize.project.discovery import Certainty
from promptsize.project.launch import Launch, folder_fault, launch_of, loaded_at
from promptsize.project.startup import Loaded, Startup
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile
    from promptsize.project.project import Project

_DESCRIBED = SKILL._replace(name="other")


@remembered
def bundle(project: "Project", key: BundleKey) -> Bundle:
    launch = launch_of(project, key)
    return assembled(project, key, launch and loaded_at(project, launch), named_files(project, key))


@remembered
def sketch(project: "Project", key: BundleKey) -> Bundle:
    """Returns the bundle for a caller who asks only what it holds or depends on.

    What a host loads is counted as it is gathered, so a formula stands in for the tokenizer.
    """
    launch = launch_of(project, key)
    startup = launch and loaded_at(project, _uncounted(launch))
    return assembled(project, key, startup, named_files(project, key))


def loads_nothing(project: "Project", key: BundleKey) -> bool:
    """Tells whether a bundle's host finds nothing to load, with no other finding to say why."""
    if not (launch := launch_of(project, key)):
        return False
    startup = loaded_at(project, _uncounted(launch))
    return not (startup.loaded or any(each.failure for each in startup.analyses))


def holds_any(project: "Project", key: BundleKey, paths: Collection[Path]) -> bool:
    """Tells whether a bundle's host loads any of these files, under whatever name."""
    if not (launch := launch_of(project, key)):
        return False
    resolve, only_descriptions = project.files.resolve, _only_descriptions(project, key)
    loaded = _counted(loaded_at(project, _uncounted(launch)), only_descriptions)
    return not {resolve(each.path) for each in loaded}.isdisjoint(map(resolve, paths))


def named_files(project: "Project", key: BundleKey) -> list[Analysis]:
    """Analyses a bundle's `files`, with the bundle's tokenizer and `select` if it has them."""
    budget_file, layer = _table(project, key)
    select = layer.values.get("select", ())
    return [
        project.analyse(
            path,
            Certainty.PROMPT,
            member_tokenizer(project, key, path),
            select,
            kind_for(project, key, path),
        )
        for path in project.selection.members(budget_file, layer)
    ]


def kind_for(project: "Project", key: BundleKey, path: Path) -> FileKind | None:
    """Has a bundle of descriptions read Markdown that no host names as it would a skill."""
    if _only_descriptions(project, key) and path.suffix.lower() == ".md" and not kind_of(path):
        return _DESCRIBED
    return None


def member_tokenizer(project: "Project", key: BundleKey, path: Path) -> Tokenizer | None:
    """Chooses what counts one of a bundle's `files`. None leaves it the file's own."""
    budget_file, layer = _table(project, key)
    if project.budgets.invocation.flags.tokenizer:
        return None
    host = budget_file.host_of(layer)
    if layer.tokenizer or not host or project.budgets.configuration(path).tokenizer:
        return layer.tokenizer
    return tokenizer_for(None, HOSTS[host].model)


def assembled(
    project: "Project", key: BundleKey, startup: Startup | None, named: Sequence[Analysis]
) -> Bundle:
    """Makes a bundle of what its host loads and its `files`, which may be those of a commit."""
    budget_file, layer = _table(project, key)
    only_descriptions = _only_descriptions(project, key)
    loaded = _counted(startup, only_descriptions) if startup else []
    portions = list(_loaded_portions(loaded))
    # A file counts once, though of one that the host only lists `files` can add the rest.
    resolve = project.files.resolve
    taken = {resolve(each.path) for each in loaded if only_descriptions or each.how != "listing"}
    others = (each for each in named if not (taken and resolve(each.path) in taken))
    host = budget_file.host_of(layer)
    take = Portion.description if only_descriptions else partial(Portion.whole, host=host)
    prompts = (prompt for each in others for prompt in each.prompts)
    portions += (portion for portion in map(take, prompts) if portion.parts)
    analyses = [*(startup.analyses if startup else ()), *named]
    failures = [*(each.failure for each in analyses), folder_fault(project, key) if host else None]
    return Bundle(
        key,
        budget_file.bundle_name(layer),
        project.budgets.bundle_configuration(budget_file, layer).settings,
        portions,
        host,
        list(filter(None, failures)),
        _omissions(startup, budget_file.locate((*layer.path, "host"))) if startup else [],
    )


def _omissions(startup: Startup, place: Location) -> list[Omission]:
    """Lists what a host's count leaves out, other than what its files answer for."""
    prompts = (prompt for each in startup.analyses for prompt in each.prompts)
    told = {unknown for prompt in prompts for unknown in prompt.unknowns}
    told |= {each.path.name for each in startup.analyses if each.failure}
    untold = (each for each in startup.unknowns if each not in told)
    return [Omission.of(place, f"what {startup.title} takes from {each}") for each in untold]


def _table(project: "Project", key: BundleKey) -> "tuple[BudgetFile, Layer]":
    budget_file = project.budgets.load(key.budget_file)
    return budget_file, budget_file.layer_at(key.table)


def _only_descriptions(project: "Project", key: BundleKey) -> bool:
    budget_file, layer = _table(project, key)
    return bool(budget_file.table(layer).get("descriptions_only"))


def _uncounted(launch: Launch) -> Launch:
    return launch._replace(tokenizer=tokenizers.by_name("estimate-bytes"))


def _counted(startup: Startup, only_descriptions: bool) -> list[Loaded]:
    return [each for each in startup.loaded if each.how == "listing" or not only_descriptions]


def _loaded_portions(loaded: Sequence[Loaded]) -> Iterator[Portion]:
    by_prompt: dict[MeasuredPrompt, list[Loaded]] = {}
    for each in loaded:
        by_prompt.setdefault(each.prompt, []).append(each)
    for prompt, pieces in by_prompt.items():
        tokens = sum(each.tokens + each.label_tokens for each in pieces)
        sent = Sent(tokens, [each.text for each in pieces])
        if all(each.how == "listing" for each in pieces):
            yield Portion.description(prompt)._replace(sent=sent)
        else:
            # A host may leave out an import that an earlier file brought in.
            paths = {each.path for each in pieces}
            texts = (part for part in prompt.body.loaded() if part.text)
            parts = [p for p in texts if p.text and p.text.passage.location.source.path in paths]
            yield Portion(prompt, parts, sent)
