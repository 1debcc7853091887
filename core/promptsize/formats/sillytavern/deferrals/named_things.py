"""Finds the paragraphs of a field that are each about one named thing, such as a town or a rival.

It goes by capitals and by English wording. A paragraph that it is unsure of stays.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptsize import tokenizers
from promptsize.formats.sillytavern.deferrals.lines import (
    Cast,
    Line,
    gives_order,
    lines_of,
    words_of,
)
from promptsize.formats.sillytavern.deferrals.mentions import Mentions

_SHORTEST = 80
"""In characters. Less isn't worth an entry."""
_MOST_MENTIONS = 4
"""What the rest of a definition names more often is at its heart, as a second lead would be."""
_CAPITAL = r"[^\W\d_a-zß-ÿ][^\W_]*(?:[-'’](?!s\b)[^\W_]+)*"
_NAME = rf"(?P<article>The )?(?P<name>{_CAPITAL}(?: (?:of |the |of the )?{_CAPITAL}){{0,3}})"
_ORNAMENT = r"(?:[-–—•*>] +|\d+\. +)?[*_\[]*"
_TITLE = re.compile(rf"(?P<level>#+ +)?{_ORNAMENT}{_NAME}[*_:\]]*")
_LABELLED = re.compile(rf"{_ORNAMENT}{_NAME}(?: \([^()]*\))?[*_]*(?::| [-–—=])[*_]* +(?P<rest>.+)")
_SUBJECT = re.compile(
    rf"{_ORNAMENT}{_NAME}[*_]*(?: \([^()]*\)|, [^,.]{{1,60}},)?"
    r" (?:once |still |now )?(?:are|were|had|have|[a-z]+(?:s|ed))\b"
)
_HEADING = re.compile(r"#+ ")
_ITEM = re.compile(r"[-–—•*] |\d+\. ")
_PRONOUN = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|There|This|These)\b")
_SENTENCE_END = re.compile(r"[.!?:;。\])>*\"”]$")
_SENTENCE = re.compile(r"(?:^|[.!?] )[-*_\[ ]*(\{\{\w+\}\}|<\w+>|\w+)", re.MULTILINE)
_ONE_OF_THE_TWO = re.compile(r"(?i) +(?:\{\{(?:char|user)\}\}|<(?:bot|char|user)>)")
_ENGLISH = re.compile(r"\b(?:the|and|of|is|with|to)\b")
_ARTICLE = re.compile(r"(?i)(?:an?|the) ")
_NO_NAMES = frozenset(
    words_of(
        "an all after although any as at because before both but by despite during each every for "
        "from her his if in its many most my no on once only our since some that their these this "
        "those though to under unlike until when whenever where while with without you your "
        # What cards call the sides of a character or a story.
        "abilities appearance background backstory behavior behaviour character characters "
        "description dislikes genre likes mannerisms narration narrator npc npcs ooc persona "
        "personality quirks roleplay rule rules scenario setting style system traits ai"
    )
)


class NamedThing(NamedTuple):
    name: str
    start: int
    end: int


class NamedThings:
    def __init__(self, cast: Cast, definition: Sequence[str], texts: Sequence[str]) -> None:
        """`definition` has the description first. All the card's `texts` show what is a name."""
        description = "".join(definition[:1])
        self._definition = Mentions("\n".join(definition))
        self._all = Mentions("\n".join(texts))
        self._own = cast.words
        if self._own.isdisjoint(set(words_of(description)) - {"user"}):
            # The card's name is a title, so the description opens with who it is about.
            opening = (_SUBJECT.match(line.text) for line in lines_of(description)[:1])
            self._own |= {word for each in opening if each for word in words_of(each["name"])}

    def find(self, text: str) -> Iterator[NamedThing]:
        lines, at = lines_of(text), 0
        while at < len(lines):
            if not (name := self._name_at(lines, at)):
                at += 1
                continue
            end = _end_of_paragraph(lines, at, name)
            thing = NamedThing(name, lines[at].start, lines[end - 1].end)
            paragraph = text[thing.start : thing.end]
            elsewhere = self._definition.count(name) - Mentions(paragraph).count(name)
            if elsewhere <= _MOST_MENTIONS and self._stands_alone(paragraph, lines[end : end + 1]):
                yield thing
            at = end

    def _name_at(self, lines: Sequence[Line], at: int) -> str | None:
        line, above = lines[at], lines[at - 1]
        if line.is_indented or not (
            line.after_gap or _SENTENCE_END.search(above.text) or _HEADING.match(above.text)
        ):
            return None
        rest = "".join(each.text for each in lines[at + 1 : at + 2])
        if label := _TITLE.fullmatch(line.text) or _LABELLED.match(line.text):
            rest = label.groupdict().get("rest", rest)
            subject = _SUBJECT.match(rest)
            is_repeated = subject and subject["name"] == label["name"] and self._is_proper(subject)
            is_defined = _ARTICLE.match(rest) and _is_rare(label["name"])
            match = label if is_repeated or is_defined or self._is_used(label["name"]) else None
        else:
            subject = _SUBJECT.match(line.text)
            match = subject if subject and self._is_proper(subject) else None
        return match["name"] if match and self._may_be_key(match["name"]) else None

    def _is_proper(self, subject: re.Match[str]) -> bool:
        """Tells whether a sentence's subject has a capital for more than coming first."""
        name = subject["name"]
        return bool(subject["article"]) or " " in name or _is_rare(name) or self._is_used(name)

    def _is_used(self, name: str) -> bool:
        """Tells whether, in the middle of a sentence, the card mostly gives it its capitals."""
        return self._all.count_mid_sentence(name) > self._all.count(name.lower())

    def _may_be_key(self, name: str) -> bool:
        words = words_of(name)
        is_name = name[0].isupper() and not name.isupper() and _NO_NAMES.isdisjoint(words)
        return is_name and self._own.isdisjoint(words) and not _PRONOUN.match(name)

    def _stands_alone(self, paragraph: str, following: Sequence[Line]) -> bool:
        """Tells whether it only describes its thing, and the next line doesn't lean on it."""
        if not _ENGLISH.search(paragraph):
            return False
        subjects = _SENTENCE.findall(paragraph)
        if not (self._own | {"you", "bot"}).isdisjoint(words_of(" ".join(subjects))):
            return False
        if (opening := _SUBJECT.match(paragraph)) and _ONE_OF_THE_TWO.match(
            paragraph, opening.end()
        ):
            return False
        pronouns = (_PRONOUN.match(line.text) for line in following)
        is_leant_on = any(each and each[0] in (*subjects, "It", "Its") for each in pronouns)
        return len(paragraph) >= _SHORTEST and not gives_order(paragraph) and not is_leant_on


def _end_of_paragraph(lines: Sequence[Line], first: int, name: str) -> int:
    """Returns the index of the line after the last that the first one governs."""
    title = _TITLE.fullmatch(lines[first].text)
    for at in range(first + 1, len(lines)):
        line, above = lines[at], lines[at - 1]
        if heading := _HEADING.match(line.text):
            belongs = title and title["level"] and len(heading[0]) > len(title["level"])
        elif title:
            is_next = line.after_gap or _TITLE.fullmatch(line.text) or line.text.startswith("</")
            belongs = title["level"] or at == first + 1 or not is_next
        else:
            belongs = not line.after_gap and _goes_on(line, above, lines[first], name)
        if not belongs:
            return at
    return len(lines)


def _goes_on(line: Line, above: Line, first: Line, name: str) -> bool:
    is_wrapped = not _SENTENCE_END.search(above.text) and not _ITEM.match(line.text)
    is_its_item = _ITEM.match(line.text) and not _ITEM.match(first.text)
    is_about_it = _PRONOUN.match(line.text) or line.text.removeprefix("The ").startswith(name)
    return bool(line.is_indented or is_wrapped or is_its_item or is_about_it)


def _is_rare(name: str) -> bool:
    """Tells whether it is one word, and no everyday one. A vocabulary has a token for those."""
    vocabulary = tokenizers.by_name(tokenizers.DEFAULT)
    forms = (name.lower(), name.lower().removesuffix("s"))
    return name.isalpha() and all(vocabulary.count(f" {form}") > 1 for form in forms)
