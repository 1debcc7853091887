"""A report as headings, sentences and tables, which prints as text or as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from promptsize_linter.terminal import fit, paint, printable, width

_MOST_NAME_CELLS = 72
# An underscore inside a word is plain, and so is a colon or a dot that doesn't make a link.
_MARKUP = re.compile(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)


class Heading(NamedTuple):
    text: str


class Row(NamedTuple):
    name: str
    cells: Sequence[str]
    note: str = ""
    depth: int = 0
    is_total: bool = False
    """Its name is our word, not the user's."""


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Row]


Block = Heading | Table | str
"""Every string in one is plain text, and is escaped when it is printed."""


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_text_lines(block)) for block in blocks)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_markdown_lines(block)) for block in blocks)


def _text_lines(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield printable(block)
    elif isinstance(block, Heading):
        yield paint(printable(block.text), "bold")
    else:
        rows = [Row(block.header[0], block.header[1:]), *block.rows]
        grid = [list(map(printable, ["  " * row.depth + row.name, *row.cells])) for row in rows]
        first, *widths = (max(map(width, column)) for column in zip(*grid, strict=True))
        for row, (name, *cells) in zip(rows, grid, strict=True):
            padded = (" " * (n - width(cell)) + cell for cell, n in zip(cells, widths, strict=True))
            # A long name pushes its own row out, since a cut path would name nothing.
            name = fit(name, max(width(name), min(first, _MOST_NAME_CELLS)))
            style = "bold" if row.is_total else None
            if row is rows[0] or row.depth:
                style = "dim"
            yield paint("  ".join([name, *padded, printable(row.note)]).rstrip(), style)


def _markdown_lines(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield _escaped(block)
    elif isinstance(block, Heading):
        yield f"### {_escaped(block.text)}"
    else:
        yield f"| {' | '.join(map(_escaped, block.header))} |"
        yield "| :-- |" + " --: |" * (len(block.header) - 1)
        for row in block.rows:
            name = f"**{row.name}**" if row.is_total else _code(row.name)
            name = f"{'&emsp;' * row.depth}{name} {_escaped(row.note)}".rstrip()
            yield f"| {' | '.join([name, *map(_escaped, row.cells)])} |"


def _code(text: str) -> str:
    """Wraps text in <code>, where GitHub makes no mention or issue link of it."""
    return f"<code>{_literal(text)}</code>"


def _escaped(text: str) -> str:
    return re.sub("[@#]", r"\g<0><!---->", _literal(text))


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", html.escape(printable(text), quote=False))
