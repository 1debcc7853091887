"""Jinja's sandbox, taught to compute with unknown values and to pay for its work."""

from collections.abc import Callable, Generator, Sequence
from functools import wraps
from typing import Any

from jinja2 import ChainableUndefined
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace, missing

from promptsize.formats.templates.jinja_fuel import pay_for, require_modest
from promptsize.formats.templates.run import Run
from promptsize.formats.templates.unknown import Unknown, spelling
from promptsize.model.prompt import Omission

# These would make the count vary, or take time out of all proportion.
_OMITTED_FILTERS = ("random", "urlize", "striptags")
_COMPARISONS = {"in", "eq", "==", "equalto", "ne", "!="}


class _Context(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value = super().resolve_or_missing(key)
        assert isinstance(self.environment, Sandbox)
        run = self.environment.run
        is_shadowed = key in run.variables.samples and value is self.environment.globals.get(key)
        return run.value(key) if value is missing or is_shadowed else value


class _Namespace(Namespace):
    def __repr__(self) -> str:
        return "<Namespace>"


class Sandbox(SandboxedEnvironment):
    context_class = _Context
    intercepted_binops = frozenset(SandboxedEnvironment.default_binop_table)
    intercepted_unops = frozenset(SandboxedEnvironment.default_unop_table)
    run: Run

    def __init__(self) -> None:
        sandbox = self

        class Absent(ChainableUndefined):
            """An undefined value, such as a member that a sample lacks."""

            def __str__(self) -> str:
                sandbox.run.stand_in(str(self._undefined_name))
                return ""

        extensions = ["jinja2.ext.do", "jinja2.ext.loopcontrols"]
        super().__init__(extensions=extensions, optimized=False, undefined=Absent)
        del self.globals["lipsum"]
        self.globals["namespace"] = _Namespace
        filters = {
            name: each for name, each in self.filters.items() if name not in _OMITTED_FILTERS
        }
        self.filters = {name: self._guarded(name, each) for name, each in filters.items()}
        self.tests = {name: self._guarded(name, each) for name, each in self.tests.items()}

    def add_filter(self, name: str) -> None:
        """Stands in for one of the program's own filters, which is taken to change nothing."""

        def unchanged(value: Any, *arguments: Any, **options: Any) -> Any:
            self.run.estimates[f"the filter {name}"] = None
            run, what = self.run, f"what the filter {name} adds"
            if isinstance(value, Unknown):
                run.omit(value.name, what)
            elif what not in run.omissions:
                run.omissions[what] = Omission.of(run.location, what)
            return value

        self.filters.setdefault(name, unchanged)

    def add_test(self, name: str) -> None:
        self.tests.setdefault(name, lambda *_, **__: Unknown(self.run, f"the test {name}"))

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Unknown):
            return obj.member(attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Unknown):
            return obj.member(argument if isinstance(argument, str) else spelling(argument))
        if isinstance(argument, Unknown) and isinstance(obj, dict):
            return next((value for key, value in obj.items() if argument == key), argument)
        return super().getitem(obj, argument)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        safe = super().wrap_str_format(value)
        if safe is not None:
            safe.__self__ = value.__self__  # type: ignore[attr-defined]
        return safe

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(__obj, Unknown):
            if "caller" in kwargs:
                return kwargs["caller"]()
            return __obj.derived(f"({', '.join(map(spelling, args))})")
        name, owner = getattr(__obj, "__name__", ""), getattr(__obj, "__self__", None)
        args = tuple(map(_gathered, args))
        operands = [*args, owner] if name == "join" else [owner, *args, *kwargs.values()]
        call = super().call
        return __self._apply(name, operands, lambda: call(__context, __obj, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        kinds = {type(left), type(right)}
        if operator == "+" and kinds == {str, Unknown}:
            left, right = str(left), str(right)
        return self._apply(operator, [left, right], lambda: self.binop_table[operator](left, right))

    def call_unop(self, context: Context, operator: str, arg: Any) -> Any:
        return self._apply(operator, [arg], lambda: self.unop_table[operator](arg))

    def _guarded(self, name: str, function: Any) -> Callable[..., Any]:
        first = 1 if hasattr(function, "jinja_pass_arg") else 0

        @wraps(function)
        def guarded(*arguments: Any, **options: Any) -> Any:
            arguments = tuple(map(_gathered, arguments))
            operands = [*arguments[first:], *options.values()]
            subject, *others = operands
            is_among = name in _COMPARISONS and not (name == "in" and _is_text(others))
            if isinstance(subject, Unknown) and not is_among:
                return _applied_to_unknown(name, subject, others)
            return self._apply(name, operands, lambda: function(*arguments, **options))

        return guarded

    def _apply(self, name: str, operands: Sequence[Any], operation: Callable[[], Any]) -> Any:
        self.run.spend(1)
        require_modest(self.run, name, operands)
        try:
            result = _gathered(operation())
        except (TypeError, ValueError, AttributeError):
            unknown = next((each for each in operands if isinstance(each, Unknown)), None)
            if unknown is None:
                raise
            return unknown.derived(f" {name} {' '.join(map(spelling, operands))}"[:200])
        pay_for(self.run, result)
        return result


def _applied_to_unknown(name: str, subject: Unknown, others: Sequence[Any]) -> Any:
    if name in ("default", "d"):
        return subject if not others or subject.derived(" is defined") else others[0]
    if name == "undefined":
        return not subject.derived(" is defined")
    if name in ("length", "count"):
        # It is printed as a number, which uses up none of the allowance.
        return Unknown(subject.run, f"the length of {subject.name}")
    step = " is defined" if name == "defined" else f"|{name}({', '.join(map(spelling, others))})"
    return subject.derived(step)


def _is_text(values: Sequence[Any]) -> bool:
    return bool(values) and isinstance(values[0], str | Unknown)


def _gathered(value: Any) -> Any:
    """Turns a generator into a list, since it has no size to pay for."""
    return list(value) if isinstance(value, Generator) else value
