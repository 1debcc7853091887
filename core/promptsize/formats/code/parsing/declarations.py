"""Reads functions and classes."""

import re
from collections.abc import Iterator
from functools import cache, partial

from tree_sitter import Node

from promptsize.base.guards import require_nesting
from promptsize.base.text.spans import Span
from promptsize.formats.code.parsing.assignments import bind_names
from promptsize.formats.code.parsing.calls import call
from promptsize.formats.code.parsing.expressions import SELVES, ignored, type_name
from promptsize.formats.code.parsing.language import Walk, field, last_word, operands
from promptsize.formats.code.parsing.scopes import Definition, Scope, Signature
from promptsize.formats.code.parsing.terms import (
    Call,
    Class,
    Function,
    Import,
    Label,
    Literal,
    Member,
    Name,
    Opaque,
    Parameter,
    Term,
    Textless,
)

_DECORATORS = ("decorator", "annotation", "marker_annotation", "attribute")
_DECORATOR_LISTS = ("modifiers", "attribute_list", "attribute_item")
_BASES = ("argument_list", "class_heritage", "superclass", "super_interfaces", "base_list")
_BLOCKS = ("block", "statement_block", "constructor_body", "accessor_list")
_TAG = re.compile(r'\b(?:description|jsonschema(?:_description)?):"(?:[^"]*description=)?([^"]+)"')


def function(node: Node, walk: Walk) -> Term:
    at, name = walk.at(node), walk.text(field(node, "name"))
    if receiver := field(node, "receiver"):
        owner = _class_named(last_word(walk.text(receiver)[1:]), node, walk)
        walk = walk._replace(scope=owner.scope, prefix=f"{walk.prefix}{owner.name}.")
    is_declared = bool(name) and not walk.path
    path = (walk.prefix + name,) if is_declared else walk.path
    require_nesting(1 + sum(1 for _ in walk.scope.enclosing()))
    term = Function(at, name or "".join(path[-1:]), cache(partial(_body, node, walk, path)))
    walk.scope.inner.append(term)
    if is_declared:
        walk.scope.names[name] = term
        walk.scope.definitions.append(Definition(path, at, term, "function"))
    elif not path:
        unnamed = ((walk.prefix + walk.callee).rstrip(".") or "(unnamed)",)
        walk.scope.definitions.append(Definition(unnamed, at, term, "argument"))
    return term


def property_(node: Node, walk: Walk) -> Term:
    """Reads a C# property, which is a call of the function that its body makes."""
    name, term = walk.text(field(node, "name")), function(node, walk)
    walk.scope.names[name] = Call(term.at, term, [])
    return term


def _body(node: Node, outer: Walk, path: tuple[str, ...]) -> Scope:
    scope = Scope("function", outer.at(node), outer.scope, path, outer.scope.owner)
    walk = Walk(outer.source, outer.language, scope, f"{'.'.join(path)}." if path else outer.prefix)
    body = field(node, "body", "value", "accessors")
    if receiver := field(node, "receiver"):
        own = re.sub(r"^\(|\W.*", "", walk.text(receiver))
        scope.names[own] = Name(walk.at(receiver), "self", scope, None)
    listed = field(node, "parameters", "parameter")
    annotations: list[Term] = []
    parameters = list(_parameters(listed, walk, annotations)) if listed else []
    decorators = list(_decorators(node, walk))
    scope.signature = Signature(parameters, decorators, annotations, _documentation(body, walk))
    if body and body.type not in _BLOCKS:
        scope.add_return(walk._replace(path=scope.path).same(body))
    elif body:
        last = walk.term(body)
        if walk.language.ends_in_value and not isinstance(last, Textless):
            scope.add_return(last)
    return scope


def _parameters(listed: Node, walk: Walk, annotations: list[Term]) -> Iterator[Parameter]:
    """Binds and yields the parameters, and adds what is said about them to `annotations`."""
    for node in operands(listed) or ([listed] if listed.child_count == 0 else []):
        targets = node.children_by_field_name("name") or [
            field(node, "pattern") or next(iter(operands(node)), node)
        ]
        default = None
        if any(each.type == "=" for each in node.children):
            path = walk.below(walk.text(targets[0]))
            default = walk.define(operands(node)[-1], path, node).term
            annotations.append(default)
        if kind := field(node, "type"):
            annotations.append(walk.term(kind))
        annotations += _decorators(node, walk)
        for target in targets:
            parameter = Parameter(walk.at(target), walk.text(target), default)
            if parameter.name in SELVES or node.type.endswith(("self_parameter", "separator")):
                continue
            if target.child_count or "splat" in node.type:
                bind_names([target], parameter, walk)
            else:
                walk.scope.names[parameter.name] = parameter
            yield parameter


def _decorators(node: Node, walk: Walk) -> Iterator[Call]:
    """Yields the decorators, annotations or attributes that stand in a node or before it."""
    nodes, before = operands(node), node.prev_named_sibling
    while before and (before.is_extra or before.type in ("decorator", "attribute_item")):
        nodes.append(before)
        before = before.prev_named_sibling
    for holder in nodes:
        for each in operands(holder) if holder.type in _DECORATOR_LISTS else [holder]:
            if each.type in _DECORATORS:
                term = (
                    walk.term(operands(each)[0]) if each.type == "decorator" else call(each, walk)
                )
                yield _with_keywords(term) if isinstance(term, Call) else Call(term.at, term, [])


def _with_keywords(attribute: Call) -> Call:
    """Finds each `key = value` in a Rust attribute, which the grammar leaves as tokens."""
    arguments: list[Term] = []
    for each in attribute.arguments:
        key = arguments[-1] if arguments else None
        if isinstance(key, Name) and each.at.source.text[key.at.end : each.at.start].strip() == "=":
            arguments[-1] = Label(each.at, key.name, each)
        else:
            arguments.append(each)
    attribute.arguments = arguments
    return attribute


def _documentation(body: Node | None, walk: Walk) -> Term | None:
    first = body.named_child(0) if body and body.named_child_count else None
    if first and first.type == "expression_statement" and first.children[0].type == "string":
        return walk.term(first.children[0])
    return None


def class_(node: Node, walk: Walk) -> Term:
    name = last_word(walk.text(field(node, "name", "type"))) or "".join(walk.path[-1:])
    term = _class_named(name, node, walk)
    heritage = (base for each in operands(node) if each.type in _BASES for base in _bases(each))
    term.bases = [*term.bases, *(_base(each, walk) for each in heritage)]
    term.is_partial |= any(walk.text(e) == "partial" for e in node.children if e.type == "modifier")
    if body := field(node, "body", "type"):
        term.scope.signature = Signature(documentation=_documentation(body, walk))
        Walk(walk.source, walk.language, term.scope, f"{walk.prefix}{name}.").term(body)
    return term


def module(node: Node, walk: Walk) -> Term:
    """Reads Rust's `mod`, which names a file or holds its items itself."""
    name = walk.text(field(node, "name"))
    if not field(node, "body"):
        walk.scope.names[name] = Import(walk.at(node), f"self::{name}")
    # Rust keeps its tests in the file that they test.
    return class_(node, walk) if name != "tests" and field(node, "body") else ignored(node, walk)


def _class_named(name: str, node: Node, walk: Walk) -> Class:
    """Finds or makes a class, since some languages declare one in several places."""
    known = walk.scope.names.get(name)
    if isinstance(known, Class):
        return known
    at, path = walk.at(node), (walk.prefix + name,)
    term = Class(at, name, Scope("class", at, walk.scope, path))
    term.scope.owner = walk.scope.names[name] = term
    walk.scope.inner.append(term)
    walk.scope.definitions.append(Definition(path, at, term, "class"))
    return term


def _bases(node: Node) -> Iterator[Node]:
    for each in operands(node):
        yield from _bases(each) if each.type.endswith(("_clause", "_list")) else [each]


def _base(node: Node, walk: Walk) -> Term:
    term = walk.term(node) if node.type != "keyword_argument" else Textless(walk.at(node))
    return term if isinstance(term, Member | Textless) else type_name(node, walk)


def struct_field(node: Node, walk: Walk) -> Term:
    """Reads a field of a struct, whose type, attributes or tag may describe it to a model."""
    at, kind, tag = walk.at(node), field(node, "type"), field(node, "tag")
    said: list[Term] = [*_decorators(node, walk)]
    if tag and (match := _TAG.search(walk.source.text, tag.start_byte, tag.end_byte)):
        start, end = match.span(1)
        text = Literal(at._replace(start=start, end=end), [Span(match[1], start, end, True)])
        said.append(Label(at, "description", text))
    said += [walk.term(kind)] if kind else []
    walk.scope.field_types[walk.text(field(node, "name") or kind)] = Opaque(at, said)
    return Textless(at)
