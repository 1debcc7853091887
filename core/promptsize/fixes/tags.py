"""The XML-style tags in a text, on lines of their own or not."""

import re
from collections import defaultdict

from promptsize.base.text.ranges import Range, Ranges

_TAG = re.compile(r"<(?P<slash>/?)(?P<name>[^\W\d][\w:.-]*+)(?:\s[^<>]*)?(?<!/)>")
_BREAKS = ("\n", "\r", "")


class Tags:
    def __init__(self, text: str, code: Ranges) -> None:
        self.pairs: list[Range] = []
        """Where each opening tag starts, and where its closing tag does."""
        waiting = defaultdict(list)
        for tag in _TAG.finditer(text):
            if tag.start() in code:
                continue
            if not tag["slash"]:
                waiting[tag["name"]].append(tag)
            elif waiting[tag["name"]]:
                self.pairs.append((waiting[tag["name"]].pop().start(), tag.start()))
        # With a line to itself, a tag that is never closed may hold all the rest.
        unclosed = (
            (tag.start(), len(text))
            for tags in waiting.values()
            for tag in tags
            if text[tag.start() - 1 : tag.start()] in _BREAKS
            and text[tag.end() : tag.end() + 1] in _BREAKS
        )
        self.inside = Ranges([*self.pairs, *unclosed])
