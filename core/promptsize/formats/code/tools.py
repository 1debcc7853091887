"""Makes one prompt of the tools that a source file offers to a model."""

from collections import Counter
from collections.abc import Sequence

from promptsize.base.text.source import Location
from promptsize.formats.code.composition import Candidate
from promptsize.formats.code.following.values import Table, Value
from promptsize.formats.code.parsing.terms import (
    encloses,
)
from promptsize.formats.code.program import Program
from promptsize.formats.code.strings import numbered
from promptsize.formats.code.tool_finder import Finder, Tool, may_hold_tools

_NAME = "(tools)"


def tools_of(program: Program) -> Candidate | None:
    """Makes one prompt of a file's tools, with a part for each."""
    if not may_hold_tools(program.file.source.whole):
        return None
    tools: list[Tool] = []
    for each in sorted(Finder(program).tools(), key=lambda t: (t.at.start, -t.at.end)):
        if (
            not tools
            or not encloses(tools[-1].at, each.at)
            or each.texts[0][1].at not in _places(tools[-1])
        ):
            tools.append(each)
    if not tools:
        return None
    repeats: Counter[str] = Counter()
    fields: dict[str, Value] = {}
    for name, at, texts in tools:
        repeats[name] += 1
        fields[numbered(name.replace(".", "_"), repeats[name])] = Table(at, _unique(texts))
    places = [v.at for each in tools for _, v in each.texts if v.at.source is program.file.source]
    start = min(at.start for at in (tools[0].at, *places))
    at = Location(program.file.source, start, max(at.end for at in (tools[-1].at, *places)))
    return program.candidate(_NAME, at, Table(at, fields))._replace(are_tools=True)


def _places(tool: Tool) -> list[Location]:
    return [value.at for _, value in tool.texts]


def _unique(texts: Sequence[tuple[str, Value]]) -> dict[str, Value]:
    repeats: Counter[str] = Counter()
    found = {}
    for name, value in texts:
        repeats[name] += 1
        found[numbered(name, repeats[name])] = value
    return found
