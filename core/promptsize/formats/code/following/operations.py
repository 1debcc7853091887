"""The string functions that we can follow, under their names in any language."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from promptsize.base.text.source import Location
from promptsize.formats.code.following import editing
from promptsize.formats.code.following.building import (
    choice,
    concatenated,
    derived,
    generated,
    holding,
)
from promptsize.formats.code.following.inspecting import has_prose, has_words, is_empty, plain_text
from promptsize.formats.code.following.values import (
    Choice,
    Condition,
    Plain,
    Series,
    Table,
    Value,
    is_list,
)
from promptsize.formats.code.parsing.terms import Collection, Term, spelling
from promptsize.formats.templates.placeholders import DOUBLE, FIELDS, SINGLE

SUBJECTS = ("template", "content", "text")
"""The keywords under which a function may be given its text."""


class Operand(NamedTuple):
    term: Term
    value: Value


class Operation(NamedTuple):
    at: Location
    operands: Sequence[Operand]
    """The owner of a method and then the arguments, so that `x.trim()` and `Trim(x)` are alike."""
    keywords: Mapping[str, Operand]
    items_of: Callable[[Term], Sequence[Operand]]
    """Lists the items of a list that is written out."""
    language: str
    formats_with_percent: bool

    @property
    def subject(self) -> Value:
        named = (self.keywords.get(each) for each in SUBJECTS)
        first = next(filter(None, (*self.operands[:1], *named)), None)
        return first.value if first else Series(self.at)


def key_of(name: str) -> str:
    return name.replace("_", "").removesuffix("!").lower()


def _same(operation: Operation) -> Value:
    return operation.subject


def _builder(operation: Operation) -> Value:
    return operation.subject if operation.subject.is_text else Series(operation.at)


def _strip(ends: tuple[int, ...], operation: Operation) -> Value | None:
    characters = next((plain_text(each.value) for each in operation.operands[1:]), None)
    return editing.stripped(operation.subject, ends, characters)


def _dedent(operation: Operation) -> Value:
    # Python's `textwrap.dedent` alone treats the first line and the ends as any other.
    trims = operation.language != "python" or "cleandoc" in operation.at.text[:40]
    return editing.without_margin(operation.subject, trims=trims)


def _format(fields: re.Pattern[str] | None, operation: Operation) -> Value | None:
    if not operation.subject.is_text:
        return None
    if fields is None:
        fields = editing.PERCENT_FIELDS if operation.formats_with_percent else FIELDS
    arguments: dict[str, tuple[Location, Value]] = {}
    unplaced = []
    for position, (term, value) in enumerate(operation.operands[1:]):
        if isinstance(value, Table):
            arguments |= {key: (each.at, each) for key, each in value.fields.items()}
        elif term.at.text.startswith("*") and has_prose([value]):
            unplaced.append(derived(term.at, [value]))
        else:
            arguments[str(position)] = term.at, value
    arguments |= {name: (term.at, value) for name, (term, value) in operation.keywords.items()}
    if (preset := operation.keywords.get("partial_variables")) and isinstance(preset.value, Table):
        arguments |= {key: (each.at, each) for key, each in preset.value.fields.items()}
    elif preset:
        unplaced.append(derived(preset.term.at, [preset.value]))
    text = editing.formatted(operation.subject, fields, arguments)
    return Series(operation.at, [text, *unplaced]) if unplaced else text


def _format_messages(operation: Operation) -> Value | None:
    """Fills the fields of one of LangChain's templates, which may be a list of messages."""
    subject = operation.subject
    if not isinstance(subject, Series) or not subject.is_list:
        return _format(SINGLE, operation)
    (term, _), *rest = operation.operands
    # A message may be a pair of its role and its text.
    texts = (each.inside[-1] if is_list(each) and each.inside else each for each in subject.members)
    each_alone = (operation._replace(operands=[Operand(term, each), *rest]) for each in texts)
    filled = (
        _format(SINGLE, each) or holding(each.subject.at, each.subject) for each in each_alone
    )
    return Series(operation.at, list(filled), is_list=True)


def _render(operation: Operation) -> Value | None:
    """Fills a Jinja template, if it has nothing but plain fields."""
    text = plain_text(operation.subject)
    if text is None or re.search(r"\{[{%#]", DOUBLE.sub("", text)):
        return None
    return _format(DOUBLE, operation)


def _percent(operation: Operation) -> Value | None:
    text, values = operation.operands
    if isinstance(values.term, Collection) and not isinstance(values.value, Table):
        operation = operation._replace(operands=[text, *operation.items_of(values.term)])
    return _format(editing.PERCENT_FIELDS, operation)


def _format_macro(operation: Operation) -> Value | None:
    """Formats as `indoc`'s `formatdoc!` does."""
    (term, _), *rest = operation.operands or [Operand(Term(operation.at), operation.subject)]
    return _format(FIELDS, operation._replace(operands=[Operand(term, _dedent(operation)), *rest]))


def _replace(operation: Operation) -> Value | None:
    if len(operation.operands) < 3 or not operation.subject.is_text:
        return None
    (_, text), (_, old), (term, new) = operation.operands[:3]
    if needle := plain_text(old):
        return editing.replaced(text, needle, term.at, new)
    if (added := plain_text(new)) is not None and not has_words(added):
        new = Plain(term.at)
    return Series(operation.at, [text, derived(term.at, [new])])


def _join(operation: Operation) -> Value | None:
    lists = [each for each in operation.operands if is_list(each.value)]
    others = [each for each in operation.operands if not is_list(each.value)]
    # Elsewhere a `join` of several strings makes a path.
    if not lists and len(others) > 2 and operation.language in ("java", "csharp"):
        lists = [Operand(Term(operation.at), _list(operation._replace(operands=others[1:])))]
    between = plain_text(others[0].value) if others else ","
    if len(lists) != 1 or between is None:
        return None
    term, items = lists[0]
    written = operation.items_of(term)
    if written and not any(is_list(each.value) for each in written):
        if any(each.value.is_text for each in written):
            return concatenated(operation.at, [(t.at, value) for t, value in written], between)
        return None
    separator = generated(others[0].term.at if others else operation.at, between)
    joined = separated(items, separator)
    return joined if joined.is_text else None


def separated(items: Value, separator: Value | None) -> Value:
    """Makes a text of a list, with any separator before each item but the first."""

    @cache
    def joined(value: Value, is_first: bool) -> Value:
        if is_empty(value) or isinstance(value, Plain):
            return Series(value.at)
        if isinstance(value, Choice):
            return replace(value, yes=joined(value.yes, is_first), no=joined(value.no, is_first))
        if isinstance(value, Series) and value.is_list:
            members = [each for each in value.members if not is_empty(each)]
            pieces = [joined(each, is_first and not at) for at, each in enumerate(members)]
            return Series(value.at, pieces)
        return value if is_first or not separator else Series(value.at, [separator, value])

    return joined(items, True)


def _concat(operation: Operation) -> Value | None:
    values = [each.value for each in operation.operands]
    if any(map(is_list, values)):
        return _list(operation)
    if any(each.is_text for each in values):
        return concatenated(operation.at, [(term.at, value) for term, value in operation.operands])
    return None


def _list(operation: Operation) -> Value:
    return Series(operation.at, [each.value for each in operation.operands], is_list=True)


def _if_list(operation: Operation) -> Value | None:
    return operation.subject if is_list(operation.subject) else None


def _table(operation: Operation) -> Value | None:
    fields = {name: each.value for name, each in operation.keywords.items()}
    return None if operation.operands else Table(operation.at, fields)


def _values(operation: Operation) -> Value | None:
    table = operation.subject
    return Series(operation.at, table.inside, is_list=True) if isinstance(table, Table) else None


def _or_default(operation: Operation) -> Value | None:
    """Follows a look-up with a default, as in `getenv("PROMPT", "…")`."""
    if len(operation.operands) < 2 or not operation.operands[-1].value.is_text:
        return None
    *owners, (key, _), (_, default) = operation.operands
    name = spelling(key.at).strip("\"'")
    found = derived(key.at, [each.value for each in owners])
    return choice(operation.at, Condition(name, None), holding(key.at, found, name), default)


_BY_NAMES: Mapping[str, Callable[[Operation], Value | None]] = {
    "str string tostring toowned into from clone asstr asref some ok unwrap freeze cast": _same,
    "getvalue template systemmessage humanmessage aimessage": _same,
    "stringbuilder stringbuffer stringio stringwriter withcapacity newbufferstring": _builder,
    "strip trim trimspace": partial(_strip, (0, -1)),
    "lstrip trimstart trimleft stripleading": partial(_strip, (0,)),
    "rstrip trimend trimright striptrailing": partial(_strip, (-1,)),
    "dedent cleandoc outdent stripindent indoc doc": _dedent,
    "format formatmap": partial(_format, None),
    "sprintf formatted": partial(_format, editing.PERCENT_FIELDS),
    "formatdoc": _format_macro,
    "fromtemplate prompttemplate": partial(_format, SINGLE),
    "partial formatmessages formatprompt": _format_messages,
    "substitute safesubstitute": partial(_format, editing.DOLLAR_FIELDS),
    "render": _render,
    "%": _percent,
    "replace replaceall": _replace,
    "join": _join,
    "concat append": _concat,
    "aslist of vec": _list,
    "filter list tuple sorted iter stream collect tolist toarray": _if_list,
    "dict": _table,
    "values": _values,
    "get getenv getordefault": _or_default,
}
OPERATIONS = {name: each for names, each in _BY_NAMES.items() for name in names.split()}
"""Each gives None if it can't tell the result. Their names are as `key_of` spells them."""
