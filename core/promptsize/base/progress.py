"""Lets whoever is watching see how far a long loop has come, and stop it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

_Item = TypeVar("_Item")


class Step(NamedTuple):
    label: str
    done: int
    total: int


Watcher = Callable[[Step | None], None]
"""A callback that is given each step, and None when a loop ends."""
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
cancellation: ContextVar[Callable[[], bool] | None] = ContextVar("cancellation", default=None)
"""Says at each checkpoint whether to stop. It may first wait for more urgent work to end."""


class Cancelled(BaseException):
    """Nobody wants the result any more. It is no `Exception`, so nothing takes it for a fault."""


def track(items: Collection[_Item], label: str) -> Iterable[_Item]:
    tell = watcher.get()
    return _tracking(items, label, tell) if tell or cancellation.get() else items


def checkpoint() -> None:
    """Raises `Cancelled` if the work is no longer wanted. Long work calls this often."""
    if (is_cancelled := cancellation.get()) and is_cancelled():
        raise Cancelled


def _tracking(items: Collection[_Item], label: str, tell: Watcher | None) -> Iterator[_Item]:
    try:
        for done, item in enumerate(items):
            checkpoint()
            if tell:
                tell(Step(label, done, len(items)))
            yield item
    finally:
        if tell:
            tell(None)
