"""Works out the value of a term, and only of those terms that it depends on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from promptsize.base.progress import checkpoint
from promptsize.formats.code.following.additions import Entry, Unfollowed, extended
from promptsize.formats.code.following.building import any_of, choice, concatenated, derived
from promptsize.formats.code.following.calling import Calls
from promptsize.formats.code.following.inspecting import plain_text
from promptsize.formats.code.following.lookup import Files
from promptsize.formats.code.following.values import (
    Closure,
    Condition,
    Frame,
    Later,
    Module,
    Plain,
    Series,
    Table,
    Text,
    Unknown,
    Value,
    is_list,
)
from promptsize.formats.code.parsing import terms
from promptsize.formats.code.parsing.terms import Term, spelling

_STEPS = 100_000
_DEEPEST = 125
_TRUTHS = {"true": True, **dict.fromkeys(("false", "none", "null", "nil", "undefined"), False)}


class Evaluator(Calls):
    def __init__(self, files: Files, file_size: int) -> None:
        super().__init__(files)
        self._steps_left = _STEPS + file_size
        self._depth = 0

    def value(self, term: Term, frame: Frame) -> Value:
        value = frame.values.get(term)
        if value is None:
            if self._steps_left <= 0 or self._depth > _DEEPEST:
                return Unknown(term.at, stands_for_text=True)
            checkpoint()
            # This is what the term gives if it turns out to depend on itself.
            frame.values[term] = Unknown(term.at, stands_for_text=isinstance(term, terms.Import))
            self._steps_left -= 1
            self._depth += 1
            value = self._worked_out(term, frame)
            self._depth -= 1
            if isinstance(value, Unknown | Module) and not isinstance(term, terms.Label):
                value = replace(value, at=term.at)
            frame.values[term] = value
        return value

    def _worked_out(self, term: Term, frame: Frame) -> Value:
        at = term.at
        match term:
            case terms.Literal():
                fills = {s: self.value(each, frame) for s, each in term.interpolations.items()}
                return Text(at, term.spans, term.quoted, fills)
            case terms.Name():
                return self.named(term, frame)
            case terms.Member():
                return self._member(term, frame)
            case terms.Call():
                return self.called(term, frame)
            case terms.Parameter():
                given = frame.arguments.get(term)
                if given is None:
                    return derived(at, self.later([term.among] if term.among else [], frame))
                return given if isinstance(given, Value) else self.value(*given)
            case terms.Sum():
                return self._sum(term, frame)
            case terms.Appended():
                return extended(at, [self.value(each, frame) for each in term.pieces])
            case terms.Branch():
                return self._branch(term, frame)
            case terms.Collection():
                return self._collection(term, frame)
            case terms.Item():
                return self._item(term, frame)
            case terms.Repeated():
                rounds = self.rounds(self.value(term.items, frame))
                frames = (self.within(frame, {term.variable: each}) for each in rounds)
                return Series(at, [self.value(term.body, each) for each in frames], is_list=True)
            case terms.AddedBy():
                return self.added_by(term, frame)
            case terms.AddedInside():
                return self.added_inside(term, frame)
            case terms.AddedByMethods():
                return self.added_by_methods(term, frame)
            case terms.Stored():
                return Entry(at, {term.key: self.value(term.value, frame)})
            case terms.Change():
                return Unfollowed(at, ingredients=self.later(term.operands, frame))
            case terms.Label() | terms.Spread():
                return self.value(term.value, frame)
            case terms.Import():
                return self.imported(term)
            case terms.Function():
                return Closure(at, term, frame, frame.receiver)
            case terms.Class():
                return self.instance(term)
            case terms.Opaque():
                are_plain = (isinstance(self.value(each, frame), Plain) for each in term.operands)
                if not term.operands or not all(are_plain):
                    return derived(at, self.later(term.operands, frame))
        return Plain(at, _TRUTHS.get(spelling(at).lower()))

    def _member(self, term: terms.Member, frame: Frame) -> Value:
        owner = self.value(term.owner, frame)
        reader = term.owner.scope if isinstance(term.owner, terms.Name) else None
        value = self.member(owner, term.name, term.at, reader)
        if isinstance(owner, Unknown) and isinstance(value, Unknown):
            # It may be of any class, so never-trim text must reach all that have such a member.
            return replace(value, namesakes=Later(lambda: list(self.namesakes(term))))
        return value

    def _sum(self, term: terms.Sum, frame: Frame) -> Value:
        values = [self.value(each, frame) for each in term.operands]
        if any(map(is_list, values)):
            return Series(term.at, values, is_list=True)
        if not any(each.is_text for each in values):
            return derived(term.at, values)
        places = (each.at for each in term.operands)
        return concatenated(term.at, list(zip(places, values, strict=True)))

    def _branch(self, term: terms.Branch, frame: Frame) -> Value:
        test, yes, no = term.condition, term.yes, term.no
        while isinstance(test, terms.Negation):
            test, yes, no = test.operand, no, yes
        if (truth := self._truth(test, frame)) is not None:
            return self.value(yes if truth else no, frame)
        # Two reads of one variable are one question. Anything else is so only by its spelling.
        bound = test.local if isinstance(test, terms.Name) else None
        name = spelling(test.at)
        is_told_by_name = not isinstance(test, terms.Equality) and len(name) < 60
        condition = Condition(name, (frame, bound) if is_told_by_name else (frame, test))
        if isinstance(test, terms.Textless) and name.isalpha():
            condition = Condition(name, (frame, test))
        return choice(term.at, condition, self.value(yes, frame), self.value(no, frame))

    def _truth(self, test: Term, frame: Frame) -> bool | None:
        """Settles a condition on an argument that the caller has written out."""
        if isinstance(test, terms.Equality) and _is_given(test.left, frame):
            left, right = (plain_text(self.value(each, frame)) for each in (test.left, test.right))
            return None if left is None or right is None else left == right
        if _is_given(test, frame):
            value = self.value(test, frame)
            return value.truth if isinstance(value, Plain) else bool(plain_text(value)) or None
        return None

    def _collection(self, term: terms.Collection, frame: Frame) -> Value:
        # Braces around plain items are a list in Go, Java and C#.
        only_spreads = all(isinstance(each, terms.Spread) for each in term.items)
        has_labels = any(isinstance(each, terms.Label) for each in term.items)
        if has_labels or (term.items and only_spreads and term.at.text.startswith("{")):
            return Table(term.at, dict(self._fields(term.items, frame)))
        return Series(term.at, [self.value(each, frame) for each in term.items], is_list=True)

    def _fields(self, items: Sequence[Term], frame: Frame) -> Iterator[tuple[str, Value]]:
        for index, each in enumerate(items):
            value = self.value(each, frame)
            if isinstance(each, terms.Label):
                yield each.name, value
            elif isinstance(value, Table):
                yield from value.fields.items()
            else:
                yield str(index), value

    def _item(self, term: terms.Item, frame: Frame) -> Value:
        owner = self.value(term.owner, frame)
        if isinstance(owner, Table):
            key = plain_text(self.value(term.key, frame))
            found = owner.fields.get(spelling(term.key.at) if key is None else key)
            return found or any_of(term.at, spelling(term.key.at), owner.inside)
        if isinstance(owner, Series) and owner.is_list and ":" not in term.key.at.text:
            index = spelling(term.key.at)
            if index.isdecimal() and int(index) < len(owner.members):
                return owner.members[int(index)]
            return any_of(term.at, index, owner.members)
        return derived(term.at, [owner])


def _is_given(term: Term, frame: Frame) -> bool:
    return isinstance(term, terms.Name) and term.local in frame.arguments
