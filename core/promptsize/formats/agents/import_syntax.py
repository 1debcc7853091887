"""How Claude Code and Gemini CLI each spell an import."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from promptsize.base.text.ranges import Ranges
from promptsize.formats.agents.stripping import comments
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.outline import Outline

PROSE = ("md", "mdc", "mdx", "markdown", "txt", "rst")
_PUNCTUATION = ".,;:!?)]*_\"'"
# Not any extension, since `@example.com` and `@pytest.fixture` have one too.
_DOCUMENT = re.compile(rf"(?i)[^(<{{$]*\w\.(?:{'|'.join(PROSE)}|jsonc?|ya?ml|toml|xml|csv)")
_RELATIVE = ("./", "../", "~/")
_CLAUDE = re.compile(r"@(?:(?<!\S@)|(?<=[*_\[>]@)(?<!\w.@))((?:[^\s\\`]|\\ )+)")
_GEMINI = re.compile(r"@(?<![^ \t\n]@)([^ \t\n]+)")


class Mention(NamedTuple):
    """An `@word`, which is an import if there is such a file."""

    start: int
    end: int
    path: str

    @property
    def is_meant_as_file(self) -> bool:
        """Whether it looks like a file, unlike `@someone`, `@decorator`, `@types/node` or the
        alias `@/lib/api.ts`."""
        bare = self.path.rstrip(_PUNCTUATION)
        return bool(_DOCUMENT.fullmatch(bare)) or (bare.startswith(_RELATIVE) and bare[-1] != "/")


class Syntax(NamedTuple):
    mentions: Callable[[Outline], Iterator[Mention]]
    hops: int
    wrapper: str | None = None
    """What stands in an import's place, around its text. Such a host repeats a repeated import;
    the other loads each file once, after the importing one."""


def _claude(outline: Outline) -> Iterator[Mention]:
    text = outline.text
    commented = Ranges(comments(outline))
    for match in _CLAUDE.finditer(text, front_matter_end(text)):
        at = match.start()
        if at not in outline.code and at not in commented:
            written = match[1].partition("#")[0].rstrip(_PUNCTUATION)
            yield Mention(at, at + 1 + len(written), written.replace("\\ ", " "))


def _gemini(outline: Outline) -> Iterator[Mention]:
    for match in _GEMINI.finditer(outline.text):
        is_path = match[1].startswith(("./", "../", "/")) or "." in match[1].rpartition("/")[2]
        if is_path and match.start() not in outline.code:
            yield Mention(*match.span(), match[1])


SYNTAXES = {
    "claude-code": Syntax(_claude, 4),
    "gemini-cli": Syntax(
        _gemini, 5, "<!-- Imported from: {0} -->\n\n<!-- End of import from: {0} -->"
    ),
}
