"""What every format turns a file into.

Nothing later asks which format that was. What only some prompts have is a field that the others
leave empty.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.model.findings import Problem
from promptsize.model.settings.prompt import Window
from promptsize.syntax.markdown.outline import Outline
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.base.text.spans import Span
    from promptsize.model.caching import CacheBreak
    from promptsize.model.front_end import FrontEnd
    from promptsize.model.hosts.host_file import HostFile
    from promptsize.model.mcp_cuts import McpCut

PAIR_ROLES = ("system", "developer", "user", "human", "assistant", "ai")
"""LangChain takes a pair of one of these and a text for a message."""

Loads = Literal["always", "on-demand", "alternative"]
PartKind = Literal[
    # In any prompt
    "file", "group", "framing", "text",
    # In an agent's file
    "import", "listing",
    # In a card
    "field", "greeting", "lore",
    # In a template or in code
    "template", "variable", "string", "strings",
    # In a chat
    "request", "message", "label", "call", "result", "thinking", "attachment", "opaque",
    "tools", "tool", "parameter", "value", "schema",
]  # fmt: skip


class Filled(NamedTuple):
    """A text as it was put together, in pieces that each know where they came from."""

    template: Passage
    spans: Sequence["Span"]
    continues: bool = False
    """It is appended to the text of the part before, whose last section runs on into it."""


class Inclusion(NamedTuple):
    """Text that stands in one place and may be sent at another.

    Imports, includes, blocks, macros, partials, constants and a card's field macros are all this.
    """

    at: Location
    passage: Passage


class Omission(NamedTuple):
    """Text that is known to be sent and can't be counted, unlike a run-time variable's."""

    location: Location
    message: str

    @classmethod
    def of(cls, location: Location, what: str) -> "Omission":
        """Makes one that no setting can stand in for, such as an audio clip."""
        return cls(location, f"The count leaves out {what}. Allow for that in the limit.")

    @classmethod
    def of_variable(cls, location: Location, what: str, name: str) -> "Omission":
        """Makes one that an allowance for `name` would settle."""
        import json

        key = json.dumps(name, ensure_ascii=False)
        advice = f"Give it an allowance in variables: {key} = TOKENS."
        return cls(location, f"The count leaves out {what}. {advice}")


class Part(NamedTuple):
    """A piece of a prompt. It costs its text, its overhead and its parts that always load."""

    name: str
    kind: PartKind
    location: Location
    """Where it stands in its parent's file. An import's passage lies in another."""
    passage: Passage | None = None
    """Its own text, which is tokenized on its own."""
    rewrites: Sequence[Edit] = ()
    """What happens to the passage before it is sent: macros expanded, comments stripped."""
    outline: Callable[[str], Outline] | None = None
    """Finds the passage's sections and markers, where those mean something."""
    overhead: int = 0
    """Tokens that have no text, such as a message's framing."""
    parts: Sequence["Part"] = ()
    loads: Loads = "always"
    permanent: bool = False
    """Counts towards a card's permanent tokens."""
    essential: bool = False
    """The prompt is of no use without it, so emptying it is never suggested."""
    removal: Callable[[], Edit] | None = None
    """The change to the file that takes the part out, where it can go."""
    filled: Filled | None = None
    """The text as it is sent, if a template made it."""
    state: str = ""
    """Says better than `loads` when a part outside the total is sent, as in "always on"."""


class Aside(NamedTuple):
    """A word about text that looks as if it were sent, and isn't."""

    location: Location
    label: str
    explanation: str


class Conversation(Protocol):
    """Turns that depend on each other, so that only the request pipeline may shorten them."""

    @property
    def turn_count(self) -> int: ...


class Prompt(NamedTuple):
    format: str
    """The format's name, for reports to show."""
    tokenizer: Tokenizer
    body: Part
    name: str | None = None
    """Tells apart several prompts in one file."""
    model: str | None = None
    """The model that the file itself names."""
    unknowns: Sequence[str] = ()
    """What could not be counted, such as "2 files". Any makes the count a floor."""
    estimates: Sequence[str] = ()
    """What is counted by unconfirmed rules, such as "nested schemas"."""
    problems: Sequence[Problem] = ()
    omissions: Sequence[Omission] = ()
    sent_whole: bool = True
    """False for one such as a lorebook, whose total the context window doesn't limit."""
    inclusions: Sequence[Inclusion] = ()
    host_file: "HostFile | None" = None
    """How an agent's host loads it."""
    mcp_cuts: Sequence["McpCut"] = ()
    """What hosts drop of it, if it is an MCP server's."""
    front_end: "FrontEnd | None" = None
    """How a chat front end makes room for it."""
    conversation: Conversation | None = None
    own_context: int | None = None
    """The context window that the file sets for itself."""
    runs_locally: bool = False
    """Its model is on the user's own machine, so has no list price."""
    window: Window | None = None
    """What a request says of its own window, which joins the settings."""
    cache_break: "Callable[[], CacheBreak | None] | None" = None
    """Finds the first value in it that changes between requests."""
    former_names: Sequence[str] = ()
    """Other names that an older baseline may hold its ceilings under."""
    asides: Callable[[], Sequence[Aside]] = tuple
