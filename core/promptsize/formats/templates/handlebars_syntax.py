"""Parses Handlebars and Mustache. The engines that Python has keep no positions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from promptsize.base.guards import NESTING

_WORD = re.compile(
    r"""\s*+(?:(?P<params>as\s+\|[^|]*\|)|(?P<key>[^\s=()"']++\s*=\s*)?"""
    r"""(?P<word>[()]|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|(?:\[[^\]]*+\]|[^\s()"'=\[])++))"""
)
_SIGIL = re.compile(r"\s*(#>|#\*|[#/^>!&{=]|else\b(?![-.])|)")
_REST_OF_LINE = re.compile(r"[ \t]*+(?:\n|\Z)")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_BLOCKS = ("#", "^", "#>", "#*")


class InvalidTemplate(Exception):
    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.span = start, end


class Call(NamedTuple):
    """A path, or a helper with its arguments. An argument is a constant or another `Call`."""

    name: str
    arguments: list[Any]
    options: dict[str, Any]
    parameters: list[str]


@dataclass
class Tag:
    sigil: str
    """The tag's kind, such as "#" or ">": "" for a variable, "text" for what lies between tags."""
    start: int
    end: int
    content: str = ""
    indent: str = ""
    call: Call = field(init=False)
    body: list["Tag"] = field(default_factory=list)
    inverse: list["Tag"] = field(default_factory=list)


def parse(text: str) -> list[Tag]:
    top: list[Tag] = []
    # Each open block with the list that it is filling. An `else if` closes with its parent.
    stack: list[tuple[Tag, list[Tag]]] = []
    for tag in _tags(text):
        try:
            _place(tag, stack[-1][1] if stack else top, stack)
        except ValueError as error:
            raise InvalidTemplate(str(error), tag.start, tag.end) from None
    if stack:
        tag = stack[-1][0]
        raise InvalidTemplate(f'the block "{tag.call.name}" is never closed', tag.start, tag.end)
    return top


def _place(tag: Tag, siblings: list[Tag], stack: list[tuple[Tag, list[Tag]]]) -> None:
    if tag.sigil == "/":
        while stack and stack[-1][0].sigil == "else":
            stack.pop()
        if not stack or stack.pop()[0].call.name != _call(tag.content).name:
            raise ValueError(f'this closes "{tag.content}", which is not the open block')
    elif tag.sigil == "else" or (tag.sigil == "^" and not tag.content):
        if not stack:
            raise ValueError("else stands outside a block")
        block, _ = stack.pop()
        stack.append((block, block.inverse))
        if tag.content:
            tag.call = _call(tag.content)
            block.inverse.append(tag)
            stack.append((tag, tag.body))
    elif tag.sigil not in ("!", "="):
        siblings.append(tag)
        if tag.sigil != "text":
            tag.call = _call(tag.content)
        if tag.sigil in _BLOCKS:
            stack.append((tag, tag.body))
    if len(stack) > NESTING:
        raise ValueError(f"blocks nest deeper than the limit of {NESTING} levels")


def _tags(text: str) -> Iterator[Tag]:
    """Yields tags and text, less the white space that `~` and standalone tags take away."""
    opening, closing = "{{", "}}"
    done = searched = 0
    while (start := text.find(opening, searched)) >= 0:
        before = text[done:start]
        if before.endswith("\\"):
            yield Tag("text", done, start - 1)
            done, searched = start, start + len(opening)
            if not before.endswith("\\\\"):
                continue
            before = ""
        tag, strips_before, strips_after = _tag(text, start, opening, closing)
        kept = before.rstrip(" \t")
        # A tag is alone on its line as written, whatever an earlier `~` has taken away.
        margin = start
        while margin and text[margin - 1] in " \t":
            margin -= 1
        rest = _REST_OF_LINE.match(text, tag.end)
        after = tag.end
        if rest and tag.sigil not in ("", "&", "{") and (not margin or text[margin - 1] == "\n"):
            tag.indent, before, after = before[len(kept) :], kept, rest.end()
        if strips_before:
            tag.indent, before = "", before.rstrip()
        yield Tag("text", done, done + len(before))
        yield tag
        while strips_after and text[after : after + 1].isspace():
            after += 1
        done = searched = after
        if tag.sigil == "=":
            if len(delimiters := tag.content.removesuffix("=").split()) != 2:
                raise InvalidTemplate("two delimiters are needed", tag.start, tag.end)
            opening, closing = delimiters
    yield Tag("text", done, len(text))


def _tag(text: str, start: int, opening: str, closing: str) -> tuple[Tag, bool, bool]:
    inside = start + len(opening)
    strips_before = text.startswith("~", inside)
    sigil = _SIGIL.match(text, inside + 1 if strips_before else inside)
    assert sigil
    last = ""
    if text.startswith("!--", sigil.start(1)):
        last = "--"
    elif sigil[1] == "{":
        last = r"\}"
    end = re.compile(f"{last}(~?){re.escape(closing)}").search(text, sigil.end())
    if not end:
        raise InvalidTemplate("this tag is never closed", start, inside)
    content = text[sigil.end() : end.start()].strip()
    return Tag(sigil[1], start, end.end(), content), strips_before, bool(end[1])


def _call(content: str) -> Call:
    # Each open bracket, with the option that it is the value of.
    stack: list[tuple[str, Call]] = [("", Call("", [], {}, []))]
    at = 0
    while at < len(content):
        match = _WORD.match(content, at)
        if not match or len(stack) > NESTING or (match["word"] == ")" and len(stack) == 1):
            raise ValueError("this is not an expression")
        at, word, key = match.end(), match["word"], (match["key"] or "").rstrip("= \t\n")
        if match["params"]:
            stack[-1][1].parameters.extend(match["params"].split("|")[1].split())
        elif word == "(":
            stack.append((key, Call("", [], {}, [])))
        elif word != ")" and not stack[-1][1].name:
            stack[-1] = stack[-1][0], stack[-1][1]._replace(name=word.strip("\"'"))
        else:
            key, value = stack.pop() if word == ")" else (key, _argument(word))
            call = stack[-1][1]
            if not call.name:
                stack[-1] = stack[-1][0], call._replace(name="()", arguments=[value])
            elif key:
                call.options[key] = value
            else:
                call.arguments.append(value)
    if len(stack) > 1 or not stack[0][1].name:
        raise ValueError("this is not an expression")
    return stack[0][1]


def _argument(word: str) -> Any:
    if word[0] in "\"'":
        return word[1:-1].replace(f"\\{word[0]}", word[0])
    if number := _NUMBER.fullmatch(word):
        return float(word) if number[1] else int(word)
    return _CONSTANTS.get(word, Call(word, [], {}, []))
