"""The line that stands in for moved text. An agent follows a link only if it knows when to."""

import re
from itertools import accumulate, islice, pairwise

from promptsize.fixes.moving.pieces import REST, Piece
from promptsize.model import wording
from promptsize.model.measuring.never_trim import title_key
from promptsize.syntax.markdown.links import plain_title

_OCCASIONS = {
    r"^(?:phase|step|stage) \w+": "when you reach this step",
    r"troubleshooting|debugging|(?:common|known) (?:errors|issues)": "when something fails",
    r"examples?|samples?": "when you need an example",
    r"code reviews?": "before you review code",
    r"tests|testing": "before you write or run tests",
    r"pull requests?|prs?": "before you open a pull request",
    r"commits|commit messages?": "before you commit",
    r"releas(?:es?|ing)|versioning": "before you make a release",
    r"deploy(?:ing|ments?)?": "before you deploy",
    r"commands|build": "before you build or run anything",
    r"set ?up|installation|prerequisites": "before you set things up",
    r"architecture": "before you change how the parts fit together",
    r"(?:project|repo|repository|directory|folder|file|package) (?:structure|layout|map|tree)"
    r"|key files|file locations": "when you need to find or place a file",
    r"cod(?:e|ing) (?:style|conventions|standards|rules|quality)|naming": "before you write code",
    r"glossary|terminology": "when you meet a term that you don't know",
}
_ITEM = r"(?:[-*+] |\d+[.)] |\| *)"
_LABEL = re.compile(rf"^{_ITEM}?\*\*([^*\n]{{2,48}})\*\*|^{_ITEM}(`[^`\n]{{2,40}}`)", re.MULTILINE)
_ORNAMENT = re.compile(
    r"^(?:[^\w`.\[(\"'“]|\d+(?:\.\d+)*[.)]? )+|\s\([^()]*\)$|\s[—–-] .*|[\s:.：]+$"
)
_CONDITION = re.compile(r"(?:when|if|before|after) (?!to )[^:]+$")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_EMPHASIS = re.compile(r"\*\*|^\*|\*$|[][]")
_TOPICS_LENGTH = 110
_COMMON_LABEL = 4
_WIDEST_UNLABELLED = 0.6


def pointer(piece: Piece, target: str, folder: str | None, *, is_essential: bool) -> str:
    """`folder` is the one that it is about, if any. An essential piece holds for any task."""
    title = subject(piece.title)
    occasion = f"before you work in `{folder}/`" if folder else task_of(title)
    if not occasion:
        occasion = "before you start" if is_essential else "when your task involves this topic"
    if piece.part == REST:
        title, occasion = f"{title} (continued)", "for the rest of this list"
    elif piece.part and not piece.label:
        title += f" ({piece.part})"
    covers = f" It covers: {topics}." if (topics := _topics(piece)) else ""
    return f"Read [{title}]({target}) {occasion}.{covers}"


def task_of(title: str) -> str | None:
    """Says when a section is needed, if its title does or names one of the usual tasks."""
    key = title_key(title)
    if _CONDITION.match(key):
        is_title_case = all(word[0].isupper() for word in title.split() if len(word) > 3)
        return _CAPITALISED.sub(lambda word: word[0].lower(), title, 0 if is_title_case else 1)
    tasks = (when for words, when in _OCCASIONS.items() if re.search(rf"\b(?:{words})\b", key))
    return next(tasks, None)


def subject(title: str) -> str:
    """Returns a title without its number, emphasis, ornaments and asides."""
    plain = _EMPHASIS.sub("", plain_title(title)).strip()
    if plain.isidentifier() and not plain.isupper():
        plain = plain.replace("_", " ")
    return _ORNAMENT.sub("", plain) or plain or "this section"


def _topics(piece: Piece) -> str:
    """Lists as many of the subjects in a piece as go in one line."""
    labels = _subsections(piece) or _labels(piece)
    names = list(dict.fromkeys(subject(each).rstrip("?!") for each in labels))
    lengths = accumulate(map(len, names))
    shown = [name for name, total in zip(names, lengths, strict=True) if total <= _TOPICS_LENGTH]
    if len(shown) < 2:
        return ""
    return wording.listed(shown if shown == names else [*shown, "more"])


def _subsections(piece: Piece) -> list[str]:
    headings = [each for each in piece.subsections if each.kind == "heading"]
    while len(headings) == 1:
        headings = [each for each in headings[0].sections if each.kind == "heading"]
    return [each.title for each in headings]


def _labels(piece: Piece) -> list[str]:
    """Lists the bold words and the code that open a piece's lines, if they speak for all of it."""
    text = piece.text
    found = [
        each
        for each in _LABEL.finditer(text.text, piece.start, piece.end)
        if each.start() not in text.code and not _is_common(each[0], text.text)
    ]
    edges = [piece.start, *(each.start() for each in found), piece.end]
    widest = max(end - start for start, end in pairwise(edges))
    is_even = widest < _WIDEST_UNLABELLED * len(piece.written)
    return [each[1] or each[2] for each in found] if is_even else []


def _is_common(label: str, text: str) -> bool:
    """What every section has, such as "Example:", tells none apart."""
    return any(islice(re.finditer(re.escape(label), text), _COMMON_LABEL - 1, None))
