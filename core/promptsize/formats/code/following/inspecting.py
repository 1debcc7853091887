"""Looks into values: what they are made of, and whether there is text in them."""

from collections.abc import Iterable, Iterator

from promptsize.formats.code.following.values import Module, Series, Text, Unknown, Value


def reachable(
    values: Iterable[Value], through: tuple[type[Value], ...] = (Value,)
) -> Iterator[Value]:
    """Yields some values and all that they are made of, each once and in order."""
    waiting, seen = list(values)[::-1], set()
    while waiting:
        if (value := waiting.pop()) not in seen:
            seen.add(value)
            yield value
            waiting += reversed(value.inside) if isinstance(value, through) else ()


def leaves(values: Iterable[Value], *holders: type[Value]) -> Iterator[Value]:
    """Yields some values, with what is inside in place of those of some kinds."""
    waiting, seen = list(values), set()
    while waiting:
        if (value := waiting.pop()) not in seen:
            seen.add(value)
            if isinstance(value, holders):
                waiting += value.inside
            else:
                yield value


def hides_text(value: Value) -> bool:
    """Tells whether a value stands for text of the program's that can't be followed."""
    return isinstance(value, Unknown | Module) and has_prose([value])


def has_prose(values: Iterable[Value]) -> bool:
    """Tells whether any of the program's prose, known or not, is in some values."""
    waiting, seen = list(values), set()
    while waiting:
        if (value := waiting.pop()) not in seen:
            seen.add(value)
            if _is_prose(value):
                return True
            waiting += value.ingredients if isinstance(value, Unknown) else value.inside
    return False


def _is_prose(value: Value) -> bool:
    if isinstance(value, Module):
        return not value.is_library
    if isinstance(value, Unknown):
        return value.stands_for_text
    return isinstance(value, Text) and has_words(value.written)


def has_words(text: str) -> bool:
    """Tells text from a separator, a key or a pattern."""
    if not text.isascii():
        return any(map(str.isalpha, text))
    return sum(word.strip(".,:;!?").isalpha() for word in text.split(maxsplit=40)) > 1


def is_empty(value: Value) -> bool:
    return isinstance(value, Series) and not value.members


def plain_text(value: Value) -> str | None:
    """Returns a value's text if all of it is known."""
    return value.written if isinstance(value, Text) and not value.fills else None
