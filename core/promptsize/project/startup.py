"""What each host loads when it is started in a folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from promptsize import tokenizers
from promptsize.formats.agents.search_paths import found_by, has_folder
from promptsize.model.hosts.breaches import breaches
from promptsize.model.hosts.catalogue import HOSTS, HostName
from promptsize.model.measuring.parts import MeasuredPart
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.wording import Precision
from promptsize.project.analysis import Analysis
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.tokenizers import Tokenizer


class Loaded(NamedTuple):
    prompt: MeasuredPrompt
    """The prompt that it is, or that imports it."""
    path: Path
    tokens: int
    how: Literal["file", "import", "listing"]
    """How it loads. Of a listing, only the name and the description do."""
    cut_tokens: int = 0
    """What the host drops, which `tokens` leaves out."""
    depth: int = 0
    """How many imports deep it is."""


class Startup(NamedTuple):
    host: HostName
    loaded: list[Loaded]
    tokenizers: list[str]
    precision: Precision
    unknowns: list[str]
    analyses: list[Analysis]
    """Every file that the host finds, even if it can't be read or nothing of it loads yet."""
    in_use: bool
    """Whether the project shows signs of the host."""

    @property
    def title(self) -> str:
        return HOSTS[self.host].title

    @property
    def tokens(self) -> int:
        return sum(each.tokens for each in self.loaded)


def startups(project: Project, folder: Path) -> list[Startup]:
    """Reports on each host that loads something in a folder and that the project shows signs of."""
    found = (startup(project, folder, host) for host in HOSTS)
    return [each for each in found if each.in_use and (each.loaded or each.unknowns)]


def startup(
    project: Project, folder: Path, host: HostName, tokenizer: Tokenizer | None = None
) -> Startup:
    """Works out what a host loads, in use or not. A `tokenizer` replaces each file's own."""
    model = HOSTS[host].model
    default = tokenizers.for_model(model) if model else tokenizers.by_name(tokenizers.DEFAULT)
    root = project.budgets.root(folder)
    in_use = HOSTS[host].always_reported or has_folder(host, project.files, folder, root)
    analyses: list[Analysis] = []
    unknowns: list[str] = []
    for path in found_by(host, project.files, folder, root):
        configuration = project.budgets.configuration(path)
        chosen = tokenizer or configuration.tokenizer or default
        analyses.append(analysis := project.analyse(path, Certainty.PROMPT, chosen))
        if analysis.failure:
            unknowns.append(path.name)
        in_use |= host in configuration.settings.hosts or any(
            file.kind.host == host for each in analysis.prompts if (file := each.parsed.host_file)
        )
    prompts = [prompt for analysis in analyses for prompt in analysis.prompts]
    seen: set[Path] = set()
    loading = {each: list(_loaded(each, host, project, seen)) for each in prompts}
    prompts = [prompt for prompt in prompts if loading[prompt]]
    unknowns += (unknown for prompt in prompts for unknown in prompt.unknowns)
    loaded = [each for prompt in prompts for each in loading[prompt]]
    names = list(dict.fromkeys(prompt.tokenizer for prompt in prompts))
    precision = Precision.of_sum(prompt.precision for prompt in prompts)
    precision = precision._replace(floor=bool(unknowns))
    return Startup(host, loaded, names, precision, unknowns, analyses, in_use)


def _loaded(
    prompt: MeasuredPrompt, host: HostName, project: Project, seen: set[Path]
) -> Iterator[Loaded]:
    file = prompt.parsed.host_file
    if file and not file.loads_at_start:
        # One skill is often linked into several of the folders that a host reads.
        real_path = project.files.resolve(prompt.path)
        listing = sum(part.tokens for part in prompt.body.children)
        if listing and real_path not in seen:
            seen.add(real_path)
            yield Loaded(prompt, prompt.path, listing, "listing")
        return
    lost = {
        each.part: each.lost for each in breaches(prompt) if each.limit.host == host and each.lost
    }

    def walk(part: MeasuredPart, depth: int) -> Iterator[Loaded]:
        if not part.text:
            return
        path = part.text.passage.location.source.path
        real_path = project.files.resolve(path)
        if HOSTS[host].loads_once and real_path in seen:
            return
        seen.add(real_path)
        cut = part.text.tokens_between(*lost[part]) if part in lost else 0
        yield Loaded(prompt, path, part.own_tokens - cut, "import" if depth else "file", cut, depth)
        for child in part.children:
            yield from walk(child, depth + 1)

    yield from walk(prompt.body, 0)
