"""Lets whoever is watching see how far a long loop has come."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

_Item = TypeVar("_Item")


class Step(NamedTuple):
    label: str
    done: int
    total: int


Watcher = Callable[[Step | None], None]
"""Is given None when a loop ends."""
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def track(items: Collection[_Item], label: str) -> Iterable[_Item]:
    tell = watcher.get()
    return _telling(items, label, tell) if tell else items


def _telling(items: Collection[_Item], label: str, tell: Watcher) -> Iterator[_Item]:
    try:
        for done, item in enumerate(items):
            tell(Step(label, done, len(items)))
            yield item
    finally:
        tell(None)
