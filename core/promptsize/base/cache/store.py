"""Keeps a memo's `@stored` values between runs.

Each run adds a batch to a file: its new values, with the answers that they were worked out from.
A later run takes a value only if the files still give all of those answers.
"""

import os
import sys
import time
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from promptsize.base.cache.answers import Answers, Content, Stamp, stamp_of
from promptsize.base.cache.folder import CacheFile, digest
from promptsize.base.cache.plain_data import packed, unpacked
from promptsize.base.dependencies import Dependency
from promptsize.base.memo import Entry, Key, Memo

_MOST_BATCHES = 16


class _Batch(NamedTuple):
    name: str
    code: Mapping[str, Stamp | None]
    """The code that worked the values out, which may change while our version stays the same.

    Each batch names it all, since another run may remove the earlier batches.
    """
    contents: Mapping[Stamp, Content]
    answers: Mapping[Dependency, Hashable]
    entries: Mapping[Key, Entry]


@contextmanager
def storing(memo: Memo, circumstances: str) -> Iterator[None]:
    """Gives a new memo what still holds from earlier runs, and at the end saves what it added.

    `circumstances` spell out all that its values depend on besides the files.
    """
    store = _Store(memo, ascii([circumstances, sys.version, sys.prefix, __file__]))
    store.load()
    yield
    store.save()


class _Store:
    def __init__(self, memo: Memo, name: str) -> None:
        self._memo = memo
        self._name = name
        self._file = CacheFile(f"results-{digest(name.encode()).hex()}")
        self._answers = Answers(memo.files)
        self._code: dict[str, Stamp | None] = {}
        self._loaded: dict[Key, Entry] = {}
        self._can_append = False
        self._started = time.time_ns()
        memo.files.witness = self._answers.witness

    def load(self) -> None:
        batches = self._batches()
        for batch in batches:
            self._code.update(batch.code)
            self._answers.known_contents.update(batch.contents)
        for batch in batches:
            stale = {each for each, was in batch.answers.items() if self._answers.to(each) != was}
            self._loaded.update(
                item for item in batch.entries.items() if stale.isdisjoint(item[1].dependencies)
            )
        self._memo.adopt(self._loaded)
        is_mostly_stale = 2 * len(self._loaded) < sum(len(each.entries) for each in batches)
        self._can_append = 0 < len(batches) < _MOST_BATCHES and not is_mostly_stale

    def save(self) -> None:
        entries = self._memo.storable
        new = {key: entries[key] for key in entries.keys() - self._loaded.keys()}
        kept = new if self._can_append else entries
        asked = set[Dependency]().union(*(each.dependencies for each in kept.values()))
        answers = {each: self._answers.to(each) for each in asked}
        contents, known = self._answers.settled_contents, self._answers.known_contents
        newly_settled = {stamp: contents[stamp] for stamp in contents.keys() - known.keys()}
        if not (new or newly_settled) or not self._answers.are_steady:
            return
        code = {path: _stamp(path) for path in _code_in_use() if path not in self._code}
        if any(changed > self._started for *_, changed in filter(None, code.values())):
            return  # It was upgraded meanwhile, so this isn't the code that ran.
        code |= self._code
        if self._can_append:
            self._file.append(packed(_Batch(self._name, code, newly_settled, answers, kept)))
        else:
            self._file.replace(packed(_Batch(self._name, code, contents, answers, kept)))

    def _batches(self) -> list[_Batch]:
        try:
            batches = [_Batch(*unpacked(record)) for record in self._file.records()]
        except Exception:  # Another version's data can fail to fit in any way.
            return []
        if any(batch.name != self._name for batch in batches):
            return []
        code = set[tuple[str, Stamp | None]]().union(*(batch.code.items() for batch in batches))
        return batches if all(_stamp(path) == was for path, was in code) else []


def _code_in_use() -> Iterator[str]:
    """Yields our loaded modules, and the folders that change when a library is installed."""
    yield from (folder for folder in sys.path if folder.endswith("-packages"))
    for name, module in list(sys.modules.items()):
        if name.startswith("promptsize") and module.__file__:
            yield module.__file__


def _stamp(path: str) -> Stamp | None:
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None
