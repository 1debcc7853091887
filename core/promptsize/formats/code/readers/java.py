"""The prompts of a Java file."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_java

from promptsize.formats.code.parsing import (
    assignments,
    calls,
    declarations,
    expressions,
    literals,
    statements,
)
from promptsize.formats.code.parsing.language import Language, Quotes, handlers, names
from promptsize.formats.code.prompts import reader
from promptsize.model.reading import Reading


def _imports(statement: str) -> Iterator[tuple[str, str, str]]:
    """Takes each file for a module, whose one member is its class."""
    path = re.sub(r"^import\s+(?:static\s+)?|[\s;]", "", statement)
    owner, _, name = path.rpartition(".")
    if name == "*":
        yield name, owner, ""
    else:
        yield name, owner if "static" in statement.split() else path, name


def _modules(module: str, importer: Path, reading: Reading) -> Iterator[Path]:
    return (folder / f"{module.replace('.', '/')}.java" for folder in importer.parents)


def _neighbours(name: str, path: Path, reading: Reading) -> Iterator[Path]:
    """Yields a class's file in the same package, and in those that are imported whole."""
    if name[:1].isupper():
        yield path.with_name(f"{name}.java")
        for package in re.findall(r"(?m)^import ([\w.]+)\.\*", reading.read(path).text):
            yield from _modules(f"{package}.{name}", path, reading)


READER = reader(
    Language(
        "java",
        lambda _: tree_sitter_java.language(),
        handlers(
            {
                literals.string: "string_literal character_literal",
                expressions.name: "identifier this super",
                expressions.type_name: "type_identifier",
                expressions.member: "field_access",
                expressions.item: "array_access",
                expressions.wrapper: "parenthesized_expression cast_expression "
                "array_creation_expression",
                expressions.unary: "unary_expression",
                expressions.binary: "binary_expression",
                expressions.conditional: "ternary_expression",
                expressions.label: "element_value_pair",
                expressions.collection: "array_initializer element_value_array_initializer",
                calls.call: "method_invocation object_creation_expression enum_constant annotation",
                statements.block: "block constructor_body expression_statement",
                assignments.assignment: "variable_declarator assignment_expression",
                statements.returning: "return_statement",
                statements.branching: "if_statement",
                statements.switch: "switch_expression",
                statements.attempt: "try_statement",
                statements.loop: "enhanced_for_statement",
                statements.importing: "import_declaration",
                declarations.function: "method_declaration constructor_declaration "
                "lambda_expression",
                declarations.class_: "class_declaration interface_declaration enum_declaration "
                "record_declaration",
            }
        ),
        quotes=[
            Quotes('"""', literals.C_ESCAPES, margin=r"[ \t]+(?=\n|\Z)"),
            Quotes("[\"']", literals.C_ESCAPES),
        ],
        imports=_imports,
        modules=_modules,
        neighbours=_neighbours,
        library=names("java String System Math Integer Long Double Boolean List Arrays Objects"),
        formats_with_percent=True,
        has_implicit_self=True,
    )
)
