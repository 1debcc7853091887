"""Guesses at the name that someone meant to type."""

from collections.abc import Iterable


def closest(word: str, names: Iterable[str], likeness: float = 0.6) -> str | None:
    import difflib

    by_plain = {_plain(name): name for name in names}
    matches = difflib.get_close_matches(_plain(word), by_plain, n=1, cutoff=likeness)
    return by_plain[matches[0]] if matches else None


def near_miss(word: str, names: Iterable[str]) -> str | None:
    """Finds the name that `word` is a slip of the hand for, as opposed to merely resembling."""
    names = list(names)
    letters = sorted(_plain(word))
    transposed = (name for name in names if sorted(_plain(name)) == letters)
    return closest(word, names, 0.88) or next(transposed, None)


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """Returns a sentence to append to a message, or nothing."""
    name = closest(word, names)
    return f' Did you mean "{name}"?' if name else ""


def _plain(word: str) -> str:
    return word.lower().replace("-", "_")
