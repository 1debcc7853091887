"""A usage log: JSON Lines, one call a line. It is summed as it streams."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import open_stream
from promptsize.base.guards import TEXT_BYTES, require_size
from promptsize.base.text.source import BOM

NORMAL_VARIANT = "normal"
RECENT_CALLS = 50
_MOST_BAD_LINES_KEPT = 100
_MOST_TOKENS = 10**12


class Tokens(NamedTuple):
    """One call's tokens, by the price that they pay, in the order of `pricing.Rates`."""

    plain: int
    cached: int
    output: int
    written: int = 0
    written_for_an_hour: int = 0

    @property
    def uncached(self) -> int:
        return self.plain + self.written + self.written_for_an_hour


class Call(NamedTuple):
    model: str | None
    variant: str
    tokens: Tokens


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
        self.recent: deque[Call] = deque(maxlen=RECENT_CALLS)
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
            return _call(json.loads(text)) if text else None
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


def variant_name(name: str | None) -> str:
    name = (name or "").strip().lower()
    return NORMAL_VARIANT if name in ("", "off") else name


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Yields each line, or only the start of one that is overlong."""
    pieces = iter(partial(file.readline, TEXT_BYTES + 1), b"")
    for line in pieces:
        yield line
        while line and not line.endswith(b"\n"):
            line = next(pieces, b"")


def _call(line: Any) -> Call:
    if not isinstance(line, dict):
        raise Unreadable("The line is not a JSON object.")
    variant = variant_name(_text(line, "variant") or _text(line, "show"))
    usage = line["usage"] if isinstance(line.get("usage"), dict) else line
    return Call(_text(line, "model"), variant, _tokens(usage))


def _tokens(usage: dict[str, Any]) -> Tokens:
    if "prompt_tokens" in usage:
        return Tokens(*_split_input(usage, "prompt_tokens"), _count(usage, "completion_tokens"))
    if "input_tokens_details" in usage:
        return Tokens(*_split_input(usage, "input_tokens"), _count(usage, "output_tokens"))
    if "input_tokens" in usage:
        plain, cached = _count(usage, "input_tokens"), _count(usage, "cache_read_input_tokens", 0)
        written = _count(usage, "cache_creation_input_tokens", 0)
        for_an_hour = min(written, _detail(usage, "cache_creation", "ephemeral_1h_input_tokens"))
        output = _count(usage, "output_tokens")
        return Tokens(plain, cached, output, written - for_an_hour, for_an_hour)
    plain, cached = _count(usage, "input"), _count(usage, "cacheRead", 0)
    return Tokens(plain, cached, _count(usage, "output"), _count(usage, "cacheWrite", 0))


def _split_input(usage: dict[str, Any], key: str) -> tuple[int, int]:
    """Returns the uncached and the cached input. OpenAI's input figure includes the cached."""
    total, cached = _count(usage, key), _detail(usage, f"{key}_details", "cached_tokens")
    if cached > total:
        raise Unreadable(f"cached_tokens is more than {key}.")
    return total - cached, cached


def _detail(usage: dict[str, Any], table: str, key: str) -> int:
    return _count(usage[table], key, 0) if isinstance(usage.get(table), dict) else 0


def _count(table: dict[str, Any], key: str, default: int | None = None) -> int:
    value = default if table.get(key) is None else table[key]
    if value is None:
        raise Unreadable(f"{key} is missing.")
    if type(value) not in (int, float) or not 0 <= value <= _MOST_TOKENS or value % 1:
        raise Unreadable(f"{key} must be a whole number of tokens.")
    return int(value)


def _text(table: dict[str, Any], key: str) -> str | None:
    value = table.get(key)
    if value is None or isinstance(value, str):
        return value
    raise Unreadable(f"{key} must be a string.")
