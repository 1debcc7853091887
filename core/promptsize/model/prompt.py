"""What every format turns a file into. Nothing later asks which format that was."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.model.findings import Problem
from promptsize.syntax.markdown.outline import Outline
from promptsize.tokenizers import Tokenizer

Loads = Literal["always", "on-demand", "alternative"]


class Part(NamedTuple):
    """Costs its own text, its overhead and those of its parts that always load."""

    name: str
    kind: str
    """Such as "field", "greeting", "lore", "message", "import" or "framing"."""
    location: Location
    """Where it stands in its parent's file. An import's passage lies in another."""
    passage: Passage | None = None
    """Tokenized on its own."""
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
    protected: bool = False
    """Never trimmed, whatever the settings say."""
    removal: Callable[[], Edit] | None = None
    """The change to the file that takes the part out, where it can go."""


class Prompt(NamedTuple):
    format: str
    tokenizer: Tokenizer
    body: Part
    name: str | None = None
    """Tells apart several prompts in one file."""
    unknowns: Sequence[str] = ()
    """What could not be counted, such as "2 images". Any makes the count a floor."""
    estimates: Sequence[str] = ()
    """What is counted by unconfirmed rules, such as "nested schemas"."""
    problems: Sequence[Problem] = ()
    sent_whole: bool = True
    """If not, as for a lorebook, the context window is no limit on its total."""
    content: object = None
    """The format's own reading of the file, for features that exist only for that format."""
