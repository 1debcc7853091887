"""A usage log: JSON Lines, one call a line. It is summed as it streams."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import open_stream
from promptsize.base.guards import TEXT_BYTES, require_size
from promptsize.base.text.source import BOM
from promptsize.reports.costs.calls import Call, Tokens, read_call

_RECENT_CALLS = 50
_MOST_BAD_LINES_KEPT = 100


class CallTotals:
    """The sum of some calls."""

    def __init__(self) -> None:
        self.calls = self.uncached = self.cached = self.output = 0
        self._outputs: Counter[int] = Counter()

    def add(self, tokens: Tokens) -> None:
        self.calls += 1
        self.uncached += tokens.uncached
        self.cached += tokens.cached
        self.output += tokens.output
        self._outputs[tokens.output] += 1

    @property
    def cache_efficiency(self) -> float | None:
        total = self.uncached + self.cached
        return self.cached / total if total else None

    @property
    def median_output(self) -> float:
        sizes = sorted(self._outputs)
        ranks = list(accumulate(self._outputs[size] for size in sizes))
        middle = ((self.calls - 1) // 2, self.calls // 2)
        return sum(sizes[bisect_right(ranks, rank)] for rank in middle) / 2


class UsageLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.total = CallTotals()
        self.variants: defaultdict[str, CallTotals] = defaultdict(CallTotals)
        self.recent: deque[Call] = deque(maxlen=_RECENT_CALLS)
        self.skipped = 0
        self.bad_lines: list[tuple[int, str]] = []
        """The first lines that were skipped: each one's number, and what is wrong with it."""

    def read(self) -> Iterator[Call]:
        """Yields each call, and adds it to the sums."""
        try:
            with open_stream(self.path) as file:
                for number, line in enumerate(_lines(file), 1):
                    if call := self._parse(number, line):
                        self.total.add(call.tokens)
                        self.variants[call.variant].add(call.tokens)
                        self.recent.append(call)
                        yield call
        except OSError as error:
            raise PromptsizeError(f"Can't read the ledger {self.path}: {error.strerror}.") from None
        if self.skipped and not self.total.calls:
            number, reason = self.bad_lines[0]
            raise PromptsizeError(
                f"No line of {self.path} is a call. A ledger is JSON Lines, one object a line. "
                f"Line {number}: {reason}"
            )

    @property
    def recent_cache_efficiency(self) -> float | None:
        usage = CallTotals()
        for call in self.recent:
            usage.add(call.tokens)
        return usage.cache_efficiency

    def _parse(self, number: int, line: bytes) -> Call | None:
        try:
            require_size(len(line), TEXT_BYTES, "The line")
            text = line.decode().removeprefix(BOM).strip()
            return read_call(json.loads(text)) if text else None
        except UnicodeDecodeError:
            reason = "The line is not UTF-8. Save the file as UTF-8."
        except (ValueError, RecursionError):
            reason = "The line is not valid JSON."
        except Unreadable as error:
            reason = str(error)
        self.skipped += 1
        if self.skipped <= _MOST_BAD_LINES_KEPT:
            self.bad_lines.append((number, reason))
        return None


def read_ledger(path: Path) -> UsageLog:
    ledger = UsageLog(path)
    deque(ledger.read(), maxlen=0)
    return ledger


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Yields each line, or only the start of one that is overlong."""
    pieces = iter(partial(file.readline, TEXT_BYTES + 1), b"")
    for line in pieces:
        yield line
        while line and not line.endswith(b"\n"):
            line = next(pieces, b"")
