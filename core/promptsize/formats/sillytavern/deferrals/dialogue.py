"""Finds example dialogue in a field, and spells it as SillyTavern parses `mes_example`.

A line that may belong to the definition stays there, where it is always sent.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from promptsize.base.text.ranges import Range
from promptsize.formats.sillytavern.deferrals.lines import (
    Cast,
    Line,
    gives_order,
    lines_of,
    words_of,
)
from promptsize.formats.sillytavern.stored.card import EXAMPLE_START

_Speaker = Literal["user", "char"]
_LABEL = re.compile(r"(\*\*|__)?(?P<name>[^:：*\n]{1,40}?)(?:\1\s*[:：]|\s*[:：](?(1)\1))\s*(?=\S)")
_MACRO = re.compile(r"(?i)\{\{\s*(user|char)\s*\}\}|<(user|char|bot)>")
_HEADING = re.compile(
    r"(?i)[\W_]*(?:(?:example|sample) (?:dialog(?:ue)?|conversation|chat|message)s?"
    r"|(?:dialog(?:ue)?|conversation|chat|speech) (?:example|sample)s?|examples?)[\W_]*(?<!>)"
)
_SPEECH = re.compile(r"[\"“„«「『]|\*(?![\s*])")
_SPEECH_END = re.compile(r"[\"”»」』*]$")
_OLD_END = "END_OF_DIALOG"
_ARTICLE = re.compile(r"(?:An?|The) ")
_STRUCTURE = re.compile(r"[\[#<=]|[-*_]{3}|\*\*|[^:\"“]{1,40}[:=](?:\s|$)")
_QUESTION = re.compile(r"[?？][\"”」]?$")
_EXCLAMATION = re.compile(r"[?!？！]")


class _Turn(NamedTuple):
    speaker: _Speaker | None
    """None is someone else, such as an interviewer."""
    words: str


class Dialogue:
    def __init__(self, text: str, cast: Cast) -> None:
        self._text = text
        self._cast = cast
        self._lines = lines_of(text)
        labels = [_LABEL.match(line.text) for line in self._lines]
        self._uses = Counter(label["name"] for label in labels if label)
        self._turns = [label and self._turn(label) for label in labels]

    def ranges(self) -> Iterator[Range]:
        """Yields each block, with its `<START>` and any heading that only announces it."""
        lines, at = self._lines, 0
        while at < len(lines):
            if not self._opens_turn(at):
                at += 1
                continue
            first, end = at, self._end_of_block(at)
            while first and _announces(lines[first - 1]):
                first -= 1
            turns = [each for each in self._turns[at:end] if each]
            # A line that ends in a colon may be a rule, which would lose its sample.
            is_sample = at and lines[at - 1].text.endswith(":")
            if first < at or (not is_sample and _reads_as_dialogue(turns)):
                yield lines[first].start, lines[end - 1].end
            at = end

    def block(self, start: int, end: int) -> str:
        """Returns one of the ranges as an example block."""
        pieces: list[str] = []
        done = start
        for line, turn in zip(self._lines, self._turns, strict=True):
            if start <= line.start < end and turn and turn.speaker:
                pieces += self._text[done : line.start], self._respelt(line, turn)
                done = line.end
        written = "".join([*pieces, self._text[done:end]])
        # Text above a `<START>` would be sent as a block with no messages.
        kept = (each for each in written.splitlines(True) if not _is_start(each.strip()))
        return "<START>" + line_break_of(self._text) + "".join(kept).lstrip()

    def _turn(self, label: re.Match[str]) -> _Turn | None:
        speaker, words = self._speaker(label["name"]), label.string[label.end() :]
        is_asking = _QUESTION.search(words) or (
            self._uses[label["name"]] > 1 and _SPEECH.match(words)
        )
        return _Turn(speaker, words) if speaker or is_asking else None

    def _speaker(self, name: str) -> _Speaker | None:
        if macro := _MACRO.fullmatch(name):
            return "user" if (macro[1] or macro[2]).lower() == "user" else "char"
        name, (char, user) = name.casefold(), self._cast
        if name in (user.casefold(), "user", "you"):
            return "user"
        return "char" if name in (char.casefold(), *words_of(char)[:1]) else None

    def _respelt(self, line: Line, turn: _Turn) -> str:
        """SillyTavern sees a speaker only in a full name and a colon that start a line."""
        name = line.text.partition(":")[0]
        if not line.is_indented and (name in self._cast or _MACRO.fullmatch(name)):
            return self._text[line.start : line.end]
        return "{{" + f"{turn.speaker}" + "}}: " + turn.words

    def _opens_turn(self, at: int) -> bool:
        """Someone else's line counts only if one of the two answers it."""
        turn, following = self._turns[at], self._turns[at + 1 : at + 2]
        return bool(turn and (turn.speaker or any(each and each.speaker for each in following)))

    def _end_of_block(self, first: int) -> int:
        """Returns the index of the line after the block.

        Plain prose is part of a turn only if it follows closely, and another turn follows it.
        """
        end, in_fence, is_sure = first + 1, False, True
        for at in range(first + 1, len(self._lines)):
            line = self._lines[at]
            is_fence = line.text.startswith("```") and (in_fence or not line.after_gap)
            in_fence ^= is_fence
            if in_fence:
                continue
            if self._opens_turn(at):
                end, is_sure = at + 1, True
            elif gives_order(line.text):
                break
            elif is_fence or _goes_on(line):
                end = at + 1 if is_sure else end
            elif line.after_gap or _STRUCTURE.match(line.text) or _announces(line):
                break
            else:
                is_sure = False
        return end


def line_break_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _goes_on(line: Line) -> bool:
    """Tells whether a line is more of the turn above. After a gap, all of it must be speech."""
    if not line.after_gap:
        return bool(_SPEECH.match(line.text)) or line.is_indented or line.text == _OLD_END
    return bool(_SPEECH.match(line.text) and _SPEECH_END.search(line.text))


def _is_start(line: str) -> bool:
    return bool(EXAMPLE_START.fullmatch(line))


def _announces(line: Line) -> bool:
    return _is_start(line.text) or bool(_HEADING.fullmatch(line.text))


def _reads_as_dialogue(turns: Sequence[_Turn]) -> bool:
    """Tells it from a list of who is who, such as `{{char}}: tall, shy` and `{{user}}: a guest`."""
    if any(_SPEECH.match(each.words) and not _is_list(each.words) for each in turns):
        return True
    is_exchange = len({each.speaker for each in turns}) > 1
    is_lively = any(_EXCLAMATION.search(each.words) for each in turns)
    opening = turns[0].words
    is_answer = turns[0].speaker != "char" and not (opening[0].islower() or _ARTICLE.match(opening))
    return is_exchange and (len(turns) > 2 or is_lively or is_answer)


def _is_list(words: str) -> bool:
    return bool(re.match(r'"[^"]{0,29}\w"\s*[,+]', words))
