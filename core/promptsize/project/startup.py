"""What each host loads when it is started in a folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.formats.agents.listing import keys_of, name_of
from promptsize.formats.agents.search_paths import Found, Search, has_sign
from promptsize.model.hosts.breaches import breaches
from promptsize.model.hosts.catalogue import HOSTS, HostName
from promptsize.model.hosts.kinds import holds
from promptsize.model.measuring.parts import MeasuredPart
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.reading import tokenizer_for
from promptsize.model.wording import Precision
from promptsize.project.analysis import Analysis
from promptsize.project.listings import Listed, as_loaded, listings
from promptsize.project.project import Project
from promptsize.tokenizers import Tokenizer


class Loaded(NamedTuple):
    prompt: MeasuredPrompt
    """The prompt that it is, or that imports it."""
    path: Path
    tokens: int
    how: Literal["file", "import", "listing"]
    """How it loads. Of a listing, only the host's entry for it does."""
    cut_tokens: int = 0
    """What the host drops, which `tokens` leaves out."""
    depth: int = 0
    """How many imports deep it is."""
    text: str = ""
    """What the host sends, less the text of its imports."""
    note: str = ""
    """What a listing holds of it, such as "name only"."""
    labels: str = ""
    """What the host adds to say where the text is from. `tokens` leaves that out."""

    @property
    def label_tokens(self) -> int:
        return self.prompt.parsed.tokenizer.count(self.labels) if self.labels else 0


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
        return sum(each.tokens for each in self.loaded) + self.label_tokens

    @property
    def label_tokens(self) -> int:
        return sum(each.label_tokens for each in self.loaded)


def startups(project: Project, folder: Path) -> list[Startup]:
    """Reports on each host that loads something in a folder and that the project shows signs of."""
    found = (startup(project, folder, host) for host in HOSTS)
    return [each for each in found if each.in_use and (each.loaded or each.unknowns)]


def startup(
    project: Project, folder: Path, host: HostName, tokenizer: Tokenizer | None = None
) -> Startup:
    """Works out what a host loads, in use or not. A `tokenizer` replaces each file's own."""
    default = tokenizer_for(None, HOSTS[host].model)
    search = Search(host, project.files, folder, project.budgets.root(folder), ignored=True)
    in_use = search.host.always_reported or has_sign(host, project.files, folder, search.root)
    analyses: dict[Found, Analysis] = {}
    for found in search.found():
        configuration = project.budgets.configuration(found.path)
        chosen = tokenizer or configuration.tokenizer or default
        analyses[found] = as_loaded(project, search, found, chosen)
        in_use |= found.place.claim == "own" or host in configuration.settings.hosts
    loaded = _all_loaded(search, analyses)
    prompts = list(dict.fromkeys(each.prompt for each in loaded))
    whole = dict.fromkeys(each.prompt for each in loaded if each.how != "listing")
    unreadable = [*search.settings.unreadable, *(a.path for a in analyses.values() if a.failure)]
    unknowns = [
        *(path.name for path in dict.fromkeys(unreadable)),
        *search.beyond_reach,
        *(key for key in search.host.uncounted_settings if any(search.settings.values(key))),
        *(unknown for prompt in whole for unknown in prompt.unknowns),
    ]
    names = list(dict.fromkeys(prompt.tokenizer for prompt in prompts))
    precision = Precision.of_sum(prompt.precision for prompt in prompts)
    precision = precision._replace(floor=bool(unknowns))
    return Startup(host, loaded, names, precision, unknowns, list(analyses.values()), in_use)


def _all_loaded(search: Search, analyses: dict[Found, Analysis]) -> list[Loaded]:
    loaded: list[Loaded] = []
    waiting: list[tuple[Found, MeasuredPrompt]] = []
    seen: set[Path] = set()
    for found, analysis in analyses.items():
        for prompt in analysis.prompts:
            if _loads_whole(search, found, prompt):
                loaded += _with_imports(prompt, search, seen)
            else:
                waiting.append((found, prompt))
    entries = (each for filled in listings(search, waiting) for each in filled.listed)
    return list(_labelled(search, analyses, [*loaded, *map(_entry, entries)]))


def _labelled(search: Search, found: Iterable[Found], loaded: list[Loaded]) -> Iterator[Loaded]:
    """Gives each file its labels, and those that several share to the first of them."""
    labelled = {each.path: each for each in found if any(each.place.labels)}
    sent: set[str] = set()

    def from_root(path: Path) -> str:
        return "".join(f"/{step}" for step in path.parts[len(search.root.parts) :])

    for each in loaded:
        if each.depth or each.path not in labelled or not each.text.strip():
            yield each
            continue
        _, place, inside = labelled[each.path]
        path = from_root(each.path)
        own = place.labels.each.format(path=path)
        once = place.labels.once.format(
            start=from_root(search.folder), folder=path.removesuffix(f"/{inside}")
        )
        yield each._replace(labels=own if once in sent else once + own)
        sent.add(once)


def _loads_whole(search: Search, found: Found, prompt: MeasuredPrompt) -> bool:
    keys, place = keys_of(prompt.parsed), found.place
    if place.chosen_by:
        return name_of(found, keys) in (
            name for _, name in search.settings.strings(place.chosen_by)
        )
    return holds(place.kind.loads_if, keys.text)


def _with_imports(prompt: MeasuredPrompt, search: Search, seen: set[Path]) -> Iterator[Loaded]:
    own = (each for each in breaches(prompt) if each.limit.host == search.name)
    lost = {each.part: each.lost for each in own if each.lost and not each.share.proviso}

    def walk(part: MeasuredPart, depth: int) -> Iterator[Loaded]:
        if not part.text or part.kind == "listing":
            return
        path = part.text.passage.location.source.path
        once = search.host.loads_once
        if once == "imports-too" or (once == "what-it-finds" and not depth):
            if (real_path := search.files.resolve(path)) in seen:
                return
            seen.add(real_path)
        cut, text = 0, part.text.sent
        if part in lost:
            cut = part.text.tokens_between(*lost[part])
            text = apply_edits(part.text.passage.text, [Edit(*lost[part])])
        how: Literal["file", "import"] = "import" if depth else "file"
        yield Loaded(prompt, path, part.own_tokens - cut, how, cut, depth, text)
        for child in part.children:
            yield from walk(child, depth + 1)

    yield from walk(prompt.body, 0)


def _entry(listed: Listed) -> Loaded:
    prompt, written, _, sent = listed
    count, text = prompt.parsed.tokenizer.count, sent.text if sent else ""
    tokens = count(text)
    cut = 0 if sent == written else max(0, count(written.text) - tokens)
    note = "not listed" if not sent else "description only" if sent.description else "name only"
    return Loaded(prompt, prompt.path, tokens, "listing", cut, text=text, note=note)
