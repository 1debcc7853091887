"""Renders Jinja2 with Jinja's own engine, in its sandbox."""

from collections.abc import Callable
from functools import partial
from typing import Any

from jinja2 import Template, TemplateSyntaxError, nodes, pass_context

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Passage
from promptsize.base.text.spans import Origin
from promptsize.formats.templates import jinja_syntax
from promptsize.formats.templates.includes import Includes
from promptsize.formats.templates.jinja_fuel import pay_for
from promptsize.formats.templates.jinja_names import Names
from promptsize.formats.templates.jinja_sandbox import Sandbox
from promptsize.formats.templates.run import Run
from promptsize.formats.templates.unknown import Unknown

_Place = tuple[int, int, int]
"""A template's number, and a range in it."""
_NOTHING: Template = Template("")


class Jinja:
    def __init__(self, passage: Passage, text: str, includes: Includes) -> None:
        self._passage = passage
        self._text = text
        self._includes = includes
        self._passages: list[Passage] = []
        self._compiled: dict[Passage, Template] = {}
        self._sandbox = Sandbox()
        self._copied: tuple[str, _Place] | None = None
        self._variable = ""
        self._names = Names()
        self._has_new_names = False
        hooks = self._visit, self._copy, self._write, self._pay, self._items, self._unpack
        for hook in (*hooks, self._load):
            self._sandbox.filters[hook.__name__.replace("_", "-")] = _never_folded(hook)

    def __call__(self, run: Run) -> None:
        self._run = self._sandbox.run = run
        self._copied = None
        try:
            template = self._compile(self._passage, self._text)
            for text in template.root_render_func(template.new_context()):
                # What a macro or a filter block copies comes out later, inside other text.
                if self._copied and self._copied[0] is text:
                    number, start, end = self._copied[1]
                    run.copy(self._passages[number], start, end)
                    self._copied = None
                else:
                    self._note_held_copy()
                    run.add(run.span(text, self._variable))
                self._variable = ""
            self._record_inclusions()
        except (Unreadable, RecursionError):
            raise
        except Exception as error:  # A template can make any built-in operation fail.
            reason = str(error).rstrip(".")[:200] or type(error).__name__
            raise Unreadable(f"The template fails: {reason}.", run.location) from None

    def _note_held_copy(self) -> None:
        if self._copied:
            number, start, end = self._copied[1]
            passage = self._passages[number]
            # Between the macros of an imported file there is white space, which is never sent.
            if passage.text[start:end].strip():
                self._run.note_copy(Origin(passage, start, end))
            self._copied = None

    def _record_inclusions(self) -> None:
        if self._has_new_names:
            self._has_new_names = False
            for at, passage in self._names.inclusions(self._run.spend):
                self._includes.record(at, passage)

    def _compile(self, passage: Passage, text: str) -> Template:
        if passage not in self._compiled:
            sandbox, number = self._sandbox, len(self._passages)
            self._passages.append(passage)
            try:
                tree = jinja_syntax.parse(
                    sandbox, text, number, self._run.spend, partial(self._names.add, passage)
                )
                self._has_new_names = True
                for each in tree.find_all((nodes.Filter, nodes.Test)):
                    add = sandbox.add_test if isinstance(each, nodes.Test) else sandbox.add_filter
                    add(each.name)
                self._compiled[passage] = sandbox.from_string(tree)
            except TemplateSyntaxError as error:
                offset = min(error.lineno or 0, len(text))
                location = passage.locate(offset, len(text)).first_line()
                reason = str(error.message).rstrip(".")
                raise Unreadable(f"Invalid Jinja: {reason}.", location) from None
        return self._compiled[passage]

    def _visit(self, place: _Place) -> bool:
        self._run.visit(self._passages[place[0]], place[1], place[2])
        return True

    def _copy(self, place: _Place) -> str:
        self._note_held_copy()
        self._visit(place)
        text: str = self._pay(self._passages[place[0]].text[place[1] : place[2]])
        self._copied = text, place
        return text

    def _write(self, value: Any, place: _Place, names: tuple[str, ...]) -> str:
        self._visit(place)
        self._note_held_copy()
        self._variable = next((name for name in names if name in self._run.variables.samples), "")
        return str(self._pay(value))

    def _pay(self, value: Any) -> Any:
        self._run.spend(1)
        pay_for(self._run, value)
        return value

    def _items(self, value: Any, arity: int) -> Any:
        if isinstance(value, Unknown):
            return [self._unpack(item, arity) for item in value]
        return value

    def _unpack(self, value: Any, arity: int) -> Any:
        if arity and isinstance(value, Unknown):
            return [value.derived(f"[{index}]") for index in range(arity)]
        return value

    def _load(self, value: Any, absence: str) -> Template:
        listed = value if isinstance(value, list | tuple) else [value]
        names = [str(each) for each in listed]
        is_known = not self._run.has_just_stood_in
        if is_known and (passage := self._includes.find(names, self._run)):
            return self._compile(passage, passage.text)
        name = " or ".join(names)
        if absence == "fails":
            message = f'The template needs "{name}", which is absent or outside the root.'
            if not is_known:
                message = "Give this name's variable a sample in variables."
            raise Unreadable(message, self._run.location)
        if not is_known:
            self._run.omit_included_file()
        elif absence == "warns":
            self._includes.miss(name, self._run)
        return _NOTHING


def _never_folded(hook: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a filter take the context, or Jinja would run it on constants while compiling."""
    return pass_context(lambda _, *arguments: hook(*arguments))
