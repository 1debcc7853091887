"""Gitignore-style patterns."""

import re
from collections.abc import Sequence


class Patterns:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self._spec = None
        if lines:
            from pathspec import GitIgnoreSpec

            # git has no "./", but people mean "/" by it.
            anchored = [line[1:] if line.startswith("./") else line for line in lines]
            self._spec = GitIgnoreSpec.from_lines(anchored, backend="simple")

    def __contains__(self, relative_path: str) -> bool:
        return self._spec is not None and self._spec.match_file(relative_path)

    def each(self) -> list[tuple[int, "Patterns"]]:
        """Lists every line that selects, as opposed to excepting, with its index."""
        lines = enumerate(self.lines)
        return [(index, Patterns([line])) for index, line in lines if not line.startswith("!")]


def escaped(name: str) -> str:
    return re.sub(r"[\\*?\[\]]|^[!#]| $", r"\\\g<0>", name)


def exact_pattern(relative_path: str) -> str:
    """Returns a pattern for this file alone. One with no slash would match in every folder."""
    pattern = escaped(relative_path)
    return pattern if "/" in relative_path else f"/{pattern}"
