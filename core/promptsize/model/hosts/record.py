"""What a host's record can say. A setting is named by its keys, with dots between them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from promptsize.model.hosts.kinds import (
    AGENTS_MD,
    MODEL_MAY_USE,
    SKILL,
    Condition,
    FileKind,
)

Flaw = Literal[
    "bom", "link", "no-front-matter", "invalid-yaml", "colon", "final-colon", "bracket", "tab",
    "repeated-key", "not-text", "no-name", "long-name", "other-name", "no-description",
    "null-description", "empty-description", "long-description",
]  # fmt: skip
"""What makes some hosts refuse a skill. `formats/agents/flaws.py` words each."""
UNDESCRIBED: tuple[Flaw, ...] = (
    "no-front-matter", "no-description", "null-description", "empty-description",
)  # fmt: skip


class Cap(NamedTuple):
    """The room that all the entries of a listing share."""

    most: int
    unit: Literal["character", "estimated token"]
    """The estimate is the host's own: four bytes to a token."""
    past_it: Literal["drops-descriptions", "shortens"]
    """A host that shortens gives every description the same length, and then drops entries."""
    remedy: str
    assuming: str = ""
    """What `most` depends on, outside the project."""
    settings: tuple[tuple[str, int], ...] = ()
    """Those that replace `most`, strongest first, each with what its value is multiplied by."""
    most_entries: int | None = None
    longest_shortened: int | None = None
    own_skills: tuple[str, ...] = ()
    """The names of the skills that come with the host, and draw on it too."""


class Listing(NamedTuple):
    """What a host tells the model of the files that load on demand, such as skills."""

    entry: str = "{name} {description}"
    """It may also hold the `{path}` from the root, or the path `{inside}` the place's folder."""
    bare_entry: str = "{name}"
    """The entry with no description."""
    keys: tuple[str, ...] = ("description",)
    """The front matter that makes up the description."""
    only_if: tuple[Condition, ...] = ()
    hidden_by_file: tuple[str, str] | None = None
    """A YAML file beside it, and a key there that hides it by being false."""
    named_by_path: bool = False
    """Its folder or its file names it, even if it has a `name`."""
    first_paragraph: bool = False
    """That stands in for a missing description."""
    one_per_name: bool = False
    """Of several with one name, only the first is listed."""
    skips: tuple[Flaw, ...] = ()
    passes_over: tuple[Flaw, ...] = ()
    """A file with one of these is taken for something else, which is no fault."""
    said_to_reject: tuple[Flaw, ...] = ()
    """Second-hand, so such a file is still counted."""
    longest: int | None = None
    """The characters that a description is cut to."""
    longest_setting: str = ""
    visibility_setting: str = ""
    """A list of the names that are off, or a table that gives names or patterns a state."""
    omitting_setting: str = ""
    """Descriptions are sent only if this is false."""
    cap: Cap | None = None


class Labels(NamedTuple):
    """What a host puts around the text of some files. Its paths are taken from the root."""

    each: str = ""
    """It may hold the file's `{path}`."""
    once: str = ""
    """Several files share it. It may hold the `{start}` folder, or the place's `{folder}`."""


class Place(NamedTuple):
    pattern: str
    """A path from a folder that the host searches. `*` stays in one folder, and `**` doesn't."""
    kind: FileKind
    listing: Listing | None = None
    claim: Literal["own", "shared", "borrowed"] = "own"
    """Only its own places show that a host is in use. A borrowed one doesn't even say what kind a
    file is: that is for another host to say, or for a setting."""
    at_start: bool = True
    """The host looks here as it starts."""
    discovered: bool = True
    """A file here is taken for a prompt with no configuration."""
    known_by_name: bool = True
    """Its name or its ending says what a file is in any folder, unless that is as plain as .md."""
    start_folder_only: bool = False
    without: str = ""
    """A regular expression for the paths inside the place's folder that the host passes over."""
    unless: tuple[str, ...] = ()
    """The patterns that the host prefers. It falls back on this one only if none has a file."""
    named_by: str = ""
    """A setting whose values each take the place of `{}` in the pattern."""
    beside_setting: bool = False
    """The pattern holds only in the folder that has that setting."""
    replaced_by: str = ""
    """A setting that takes this place away."""
    turned_off_by: str = ""
    """A setting that takes this place away by being false or zero."""
    chosen_by: str = ""
    """A setting that names the one file here that loads."""
    labels: Labels = Labels()


class SettingsFiles(NamedTuple):
    names: tuple[str, ...] = ()
    """JSON or TOML, strongest first."""
    inherited: bool = False
    """Those in the folders above count too."""
    merges_lists: bool = True


class Host(NamedTuple):
    title: str
    source: str
    date: str
    """The date of the source, or else of when it was consulted."""
    evidence: Literal["run", "read", "second-hand"]
    """Whether the host was run, its own manual or code was read, or only other people's words."""
    places: Sequence[Place]
    """Where it looks for files, in the order in which they load."""
    signs: tuple[str, ...] = ()
    """Any of these folders or files in a project shows that the host is in use."""
    model: str | None = None
    """The model whose tokenizer counts its files, unless the user chooses."""
    searches: Literal["above", "above-in-git", "start", "workspace", "signed"] = "above"
    """Where it looks.

    above: in every folder from the root down to where it starts.
    above-in-git: the same in a git repository, and otherwise only where it starts.
    start: only where it starts.
    workspace: in the nearest folder that has one of its signs, or else in the root.
    signed: only in the nearest folder that has one of its signs.
    """
    falls_back_once: bool = False
    """A preferred file in any folder keeps it from falling back in all of them."""
    settings: SettingsFiles = SettingsFiles()
    excluding_setting: str = ""
    """Patterns for the absolute paths of instructions that it leaves out."""
    loads_once: Literal["nothing", "what-it-finds", "imports-too"] = "nothing"
    """What it leaves out if it has loaded the same file already, under whatever name."""
    uncounted_settings: tuple[str, ...] = ()
    """Settings that add text which we don't count, and so make its total a floor."""
    longest_mcp_text: int | None = None
    """The characters that it keeps of an MCP server's instructions, and of each description."""
    always_reported: bool = False
    """Its main file is one that many hosts read, so that file alone speaks for this host."""
    program: str = ""
    """What loads the files, if that isn't `title`."""

    @property
    def searches_above(self) -> bool:
        return self.searches in ("above", "above-in-git")


class ScopedPlace(NamedTuple):
    """A file that its hosts load only for work in one `{folder}`."""

    pattern: str
    front_matter: str = ""


SHARED_AGENTS_MD = Place("AGENTS.md", AGENTS_MD, claim="shared")
_USUAL_SKILLS = Listing(only_if=(MODEL_MAY_USE,))
"""For a host of which we know only that it follows the Agent Skills specification."""


def borrowed(pattern: str, kind: FileKind, listing: Listing | None = None) -> Place:
    return Place(pattern, kind, listing, "borrowed")


def named_by(setting: str, pattern: str, kind: FileKind, listing: Listing | None = None) -> Place:
    return borrowed(pattern, kind, listing)._replace(named_by=setting)


def skills_in(*folders: str, listing: Listing = _USUAL_SKILLS, nested: bool = False) -> list[Place]:
    inside = "**/SKILL.md" if nested else "*/SKILL.md"
    return [Place(f"{folder}/{inside}", SKILL, listing, "shared") for folder in folders]


def first_of(*choices: Place | Sequence[Place]) -> list[Place]:
    """Makes each choice, of one place or several, the fallback for those before it."""
    places: list[Place] = []
    for choice in choices:
        preferred = tuple(place.pattern for place in places)
        group = [choice] if isinstance(choice, Place) else choice
        places += (place._replace(unless=preferred) for place in group)
    return places
