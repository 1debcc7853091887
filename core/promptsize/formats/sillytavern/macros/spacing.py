"""What macros do to the white space around and inside them."""

import re

TRIM = "\0trim\0"
"""Stands for `{{trim}}` until the text around it is known."""


def trimmed(text: str) -> str:
    """Takes out each `TRIM`, with the line ends around it."""
    if TRIM not in text:
        return text
    first, *middle, last = text.split(TRIM)
    return "".join([first.rstrip("\r\n"), *(m.strip("\r\n") for m in middle), last.lstrip("\r\n")])


def dedented(block: str) -> str:
    """Trims a block, and takes its first line's indentation from every line."""
    lines = block.split("\n")
    first = next((line for line in lines if line.strip()), "")
    width = len(first) - len(first.lstrip(" \t"))
    return "\n".join(line[:width].lstrip(" \t") + line[width:] for line in lines).strip()


def collapse_newlines(text: str) -> str:
    return re.sub("\n+", "\n", text)
