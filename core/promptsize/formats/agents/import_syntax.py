"""How each host spells an import, and what it puts in its place."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from promptsize.base.text.ranges import Range, Ranges
from promptsize.formats.agents.stripping import comments
from promptsize.model.hosts.kinds import ImportStyle
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.outline import Outline

PROSE = ("md", "mdc", "mdx", "markdown", "txt", "rst")
_PUNCTUATION = ".,;:!?)]*_\"'"
# Not any extension, since `@example.com` and `@pytest.fixture` have one too.
_DOCUMENT = re.compile(rf"(?i)[^(<{{$]*\w\.(?:{'|'.join(PROSE)}|jsonc?|ya?ml|toml|xml|csv)")
_RELATIVE = ("./", "../", "~/")
_CLAUDE = re.compile(r"@(?:(?<!\S@)|(?<=[*_\[>]@)(?<!\w.@))((?:[^\s\\`]|\\ )+)")
_GEMINI = re.compile(r"@(?<![^ \t\n]@)([^ \t\n]+)")
_GEMINI_PATH = re.compile(r"[A-Za-z./]")
_BACKTICKS = re.compile(r"`+")
_KIRO = re.compile(r"#\[\[file:([^\]\n]+)\]\]")


class Snag(NamedTuple):
    message: str
    """What the host does, to follow its name."""
    is_certain: bool = False
    stops_it: bool = True


class Mention(NamedTuple):
    """An `@word`, which is an import if there is such a file."""

    start: int
    end: int
    path: str
    snag: Snag | None = None
    """Why the host may leave it as text, though the file is there."""

    @property
    def is_meant_as_file(self) -> bool:
        """Whether it looks like a file, unlike `@someone`, `@decorator`, `@types/node` or the
        alias `@/lib/api.ts`."""
        bare = self.bare_path
        return bool(_DOCUMENT.fullmatch(bare)) or (bare.startswith(_RELATIVE) and bare[-1] != "/")

    @property
    def bare_path(self) -> str:
        return self.path.rstrip(_PUNCTUATION)


class Syntax(NamedTuple):
    mentions: Callable[[Outline], Iterator[Mention]]
    hops: int
    wrapper: str | None = None
    """What stands in an import's place, around its text. Such a host repeats a repeated import;
    any other loads each file once, after the importing one."""
    failure: str | None = None
    """What stands in the place of a word that it can't import, with the path and the reason."""
    mark: str = "@"
    has_globs: bool = False
    """A path may be a pattern, and a file with `globs` of its own waits for a match."""
    from_folder: str | None = None
    """Paths start above the folder of this name, and not from the importing file."""


def _words(outline: Outline) -> Iterator[Mention]:
    """Finds the `@words` in Markdown's prose, less any anchor and punctuation."""
    text = outline.text
    commented = Ranges(comments(outline))
    for match in _CLAUDE.finditer(text, front_matter_end(text)):
        at = match.start()
        if at not in outline.nearby_code and at not in commented:
            written = match[1].partition("#")[0].rstrip(_PUNCTUATION)
            yield Mention(at, at + 1 + len(written), written.replace("\\ ", " "))


def _claude(outline: Outline) -> Iterator[Mention]:
    # The report, of August 2026, is anthropics/claude-code#86060. It tried a comma and a colon.
    for mention in _words(outline):
        mark = outline.text[mention.end : mention.end + 1]
        if mark and mark in ",:.;!?":
            is_reported = mark in ",:"
            message = (
                f'{"skips" if is_reported else "may skip"} an import that "{mark}" follows. '
                "That is second-hand, from a user's report. Put a space after the path."
            )
            mention = mention._replace(snag=Snag(message, stops_it=is_reported))
        yield mention


def _spaced_words(text: str, code: Ranges) -> Iterator[Mention]:
    """Finds each `@` after white space, with all up to the next."""
    message = (
        "leaves this as text, since a path must start with a letter, a dot or a slash. "
        "Start it with ./ to import a file in the project."
    )
    for match in _GEMINI.finditer(text):
        if match.start() not in code:
            snag = None if _GEMINI_PATH.match(match[1]) else Snag(message, is_certain=True)
            yield Mention(*match.span(), match[1], snag)


def between_backticks(text: str) -> Iterator[Range]:
    """Finds what Gemini CLI takes for code: from some backticks to the next as many, anywhere.

    Where a run has no such end, a shorter one will do, and may close within the run itself.
    """
    done, too_long = 0, len(text) + 1
    while run := _BACKTICKS.search(text, done):
        done = run.end()
        for length in range(min(len(run[0]), too_long - 1), 0, -1):
            if (closing := text.find("`" * length, run.start() + length)) >= 0:
                done = closing + length
                yield run.start(), done
                break
            too_long = length


def _gemini(outline: Outline) -> Iterator[Mention]:
    return _spaced_words(outline.text, Ranges(between_backticks(outline.text)))


def _qwen(outline: Outline) -> Iterator[Mention]:
    return _spaced_words(outline.text, outline.code)


def _kiro(outline: Outline) -> Iterator[Mention]:
    for match in _KIRO.finditer(outline.text):
        if match.start() not in outline.code:
            yield Mention(*match.span(), f"./{match[1].strip()}")


_WRAPPER = "<!-- Imported from: {0} -->\n\n<!-- End of import from: {0} -->"
_UNSTATED_DEPTH = 10
SYNTAXES: dict[ImportStyle, Syntax] = {
    "amp": Syntax(_words, _UNSTATED_DEPTH, has_globs=True),
    "claude": Syntax(_claude, 4),
    "gemini": Syntax(_gemini, 5, _WRAPPER, "<!-- Import failed: {0} - {1} -->"),
    "kiro": Syntax(_kiro, _UNSTATED_DEPTH, mark="#[[", from_folder=".kiro"),
    "qwen": Syntax(_qwen, 5, _WRAPPER),
}
