"""Parses a Jinja template, and adds calls that report its progress as it runs."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.lexer import TokenStream
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer

from promptsize.base.text.ranges import Range

_STEPS_PER_TOKEN = 4
_LOOKUPS = (nodes.Name, nodes.Getattr, nodes.Getitem)
_IMPORTS = (nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)


def parse(
    environment: Environment,
    text: str,
    number: int,
    spend: Callable[[int], None],
    inspect: Callable[[nodes.Template, Callable[[int], Range]], None],
) -> nodes.Template:
    """Returns the template's tree, with the calls that report its progress.

    Jinja counts only lines, so each token is given its offset in place of its line.
    `number` tells the calls which template they are in. They go to the filters that
    `Jinja` provides, whose names no template can spell. `inspect` sees the tree before they are
    added, with a way from an offset to its tag.
    """
    starts, ends = [0], [0]

    def tokens() -> Iterator[tuple[int, str, str]]:
        offset = 0
        try:
            for _, kind, value in environment.lexer.tokeniter(text, None):
                spend(0 if kind == "whitespace" else _STEPS_PER_TOKEN)
                offset = text.index(value, offset)
                if kind == "data" or kind.endswith(("_begin", "raw_end")):
                    starts.append(offset)
                    ends.append(offset)
                ends[-1] = offset + len(value)
                yield offset, kind, value
                offset += len(value)
        except TemplateSyntaxError as error:
            error.lineno = offset
            raise

    def span(offset: int) -> tuple[int, int]:
        index = bisect_right(starts, offset) - 1
        return starts[index], ends[index]

    parser = Parser(environment, "")
    parser.stream = TokenStream(environment.lexer.wrap(tokens()), None, None)
    written = parser.parse()
    inspect(written, span)
    tree: nodes.Template = _Reporter(number, span).visit(written)
    tree.set_environment(environment)
    return tree


class _Reporter(NodeTransformer):
    def __init__(self, number: int, span: Callable[[int], tuple[int, int]]) -> None:
        self._number = number
        self._span = span

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Output):
            return [each for child in node.nodes for each in self._output(child)]
        self.generic_visit(node)
        if isinstance(node, nodes.Expr):
            return self._expression(node)
        if isinstance(node, nodes.If):
            # An `elif` is a node of the same kind, in a list that may hold nothing else.
            node.test = nodes.And(self._visit_call(node), node.test, lineno=node.lineno)
            return node
        if isinstance(node, nodes.For):
            node.iter = _call(node.iter, "items", _arity(node.target))
            node.body.insert(0, nodes.ExprStmt(self._visit_call(node)))
            node.test = node.test and nodes.And(self._visit_call(node), node.test)
        elif isinstance(node, nodes.Assign):
            node.node = _call(node.node, "unpack", _arity(node.target))
        elif isinstance(node, _IMPORTS):
            absence = "fails"
            if isinstance(node, nodes.Include):
                absence = "ignored" if node.ignore_missing else "warns"
            node.template = _call(node.template, "load", absence)
        if isinstance(node, nodes.Stmt):
            return [nodes.ExprStmt(self._visit_call(node), lineno=node.lineno), node]
        return node

    def _output(self, child: nodes.Expr) -> list[nodes.Stmt]:
        place = self._number, *self._span(child.lineno)
        if isinstance(child, nodes.TemplateData):
            return [nodes.Output([_call(nodes.Const(place), "copy")], lineno=child.lineno)]
        names = [child, *child.find_all(nodes.Name)]
        variables = tuple(each.name for each in names if isinstance(each, nodes.Name))
        write = _call(self.visit(child), "write", place, variables)
        return [nodes.ExprStmt(self._visit_call(child)), nodes.Output([write], lineno=child.lineno)]

    def _expression(self, node: nodes.Expr) -> nodes.Expr:
        # Looking inside a value costs nothing like its size.
        if isinstance(node, nodes.Getattr | nodes.Getitem | nodes.Call | nodes.Filter):
            is_slice = isinstance(getattr(node, "arg", None), nodes.Slice)
            is_glance = getattr(node, "name", "length") in ("length", "count") and not is_slice
            if is_glance and isinstance(node.node, nodes.Filter) and node.node.name == "-pay":
                node.node = node.node.node
        if isinstance(node, nodes.Compare) and [op.op for op in node.ops] in (["in"], ["notin"]):
            test = nodes.Test(node.expr, "in", [node.ops[0].expr], [], None, None)
            return test if node.ops[0].op == "in" else nodes.Not(test)
        is_read = isinstance(node, _LOOKUPS) and getattr(node, "ctx", "") == "load"
        is_text = isinstance(node, nodes.Const) and isinstance(node.value, str)
        return _call(node, "pay") if is_read or is_text else node

    def _visit_call(self, node: nodes.Node) -> nodes.Expr:
        return _call(nodes.Const((self._number, *self._span(node.lineno))), "visit")


def _call(value: nodes.Node, name: str, *constants: Any) -> nodes.Expr:
    arguments = [nodes.Const(each) for each in constants]
    return nodes.Filter(value, f"-{name}", arguments, [], None, None, lineno=value.lineno)


def _arity(target: nodes.Node) -> int:
    return len(target.items) if isinstance(target, nodes.Tuple) else 0
