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
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project


class Loaded(NamedTuple):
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

    @property
    def title(self) -> str:
        return HOSTS[self.host].title

    @property
    def tokens(self) -> int:
        return sum(each.tokens for each in self.loaded)


def startups(project: Project, folder: Path) -> list[Startup]:
    """Reports on each host that loads something in a folder and that the project shows signs of."""
    found = (_startup(project, folder, host) for host in HOSTS)
    return [each for each in found if each]


def _startup(project: Project, folder: Path, host: HostName) -> Startup | None:
    model = HOSTS[host].model
    default = tokenizers.for_model(model) if model else tokenizers.by_name(tokenizers.DEFAULT)
    root = project.budgets.root(folder)
    in_use = HOSTS[host].always_reported or has_folder(host, project.files, folder, root)
    prompts: list[MeasuredPrompt] = []
    unknowns: list[str] = []
    for path in found_by(host, project.files, folder, root):
        configuration = project.budgets.configuration(path)
        analysis = project.analyse(path, Certainty.PROMPT, configuration.tokenizer or default)
        prompts += analysis.prompts
        if analysis.failure:
            unknowns.append(path.name)
        in_use |= host in configuration.settings.hosts or any(
            file.kind.host == host for each in analysis.prompts if (file := each.parsed.host_file)
        )
    if not in_use:
        return None
    seen: set[Path] = set()
    loading = {each: list(_loaded(each, host, project, seen)) for each in prompts}
    prompts = [prompt for prompt in prompts if loading[prompt]]
    unknowns += (unknown for prompt in prompts for unknown in prompt.unknowns)
    if not (prompts or unknowns):
        return None
    loaded = [each for prompt in prompts for each in loading[prompt]]
    names = list(dict.fromkeys(prompt.tokenizer for prompt in prompts))
    precision = Precision.of_sum(prompt.precision for prompt in prompts)
    return Startup(host, loaded, names, precision._replace(floor=bool(unknowns)), unknowns)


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
            yield Loaded(prompt.path, listing, "listing")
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
        yield Loaded(path, part.own_tokens - cut, "import" if depth else "file", cut, depth)
        for child in part.children:
            yield from walk(child, depth + 1)

    yield from walk(prompt.body, 0)
