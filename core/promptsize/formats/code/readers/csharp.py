"""The prompts of a C# file."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_c_sharp

from promptsize.formats.code.parsing import (
    assignments,
    calls,
    declarations,
    expressions,
    literals,
    statements,
)
from promptsize.formats.code.parsing.language import Language, Quotes, handlers, names
from promptsize.formats.code.parsing.literals import BRACES, C_ESCAPES
from promptsize.formats.code.prompts import reader
from promptsize.model.reading import Reading

_LAST_LINE = r"\n[ \t]*\Z"


def _imports(statement: str) -> Iterator[tuple[str, str, str]]:
    if match := re.search(r"\bstatic\s+(?:\w+\.)*(\w+)", statement):
        yield "*", match[1], ""


def _class_files(name: str, path: Path, reading: Reading) -> Iterator[Path]:
    """Finds the files named after a class, the nearest first. Namespaces needn't follow folders."""
    if name[:1].isupper():
        yield path.with_name(f"{name}.cs")
        yield from (reading.root / e for e in reading.files.named(reading.root, (f"{name}.cs",)))


READER = reader(
    Language(
        "csharp",
        lambda _: tree_sitter_c_sharp.language(),
        handlers(
            {
                literals.string: "string_literal verbatim_string_literal raw_string_literal "
                "interpolated_string_expression character_literal",
                expressions.name: "identifier this base predefined_type",
                expressions.type_name: "generic_name",
                expressions.member: "member_access_expression",
                expressions.item: "element_access_expression",
                expressions.wrapper: "parenthesized_expression cast_expression await_expression "
                "arrow_expression_clause collection_element expression_element "
                "bracketed_argument_list implicit_array_creation_expression constant_pattern",
                expressions.spread: "spread_element",
                expressions.unary: "prefix_unary_expression",
                expressions.binary: "binary_expression",
                expressions.conditional: "conditional_expression",
                expressions.label: "argument attribute_argument",
                expressions.collection: "collection_expression initializer_expression",
                calls.call: "invocation_expression object_creation_expression "
                "implicit_object_creation_expression attribute",
                statements.block: "block expression_statement",
                assignments.assignment: "variable_declarator assignment_expression",
                statements.returning: "return_statement",
                statements.branching: "if_statement",
                statements.switch: "switch_statement switch_expression",
                statements.attempt: "try_statement",
                statements.loop: "foreach_statement",
                statements.importing: "using_directive",
                declarations.function: "method_declaration constructor_declaration "
                "local_function_statement lambda_expression",
                declarations.property_: "property_declaration",
                declarations.class_: "class_declaration interface_declaration struct_declaration "
                "record_declaration",
            }
        ),
        quotes=[
            Quotes('"{3,}', margin=_LAST_LINE),
            Quotes(r'\$+"{3,}', interpolates=True, margin=_LAST_LINE),
            Quotes("[\"']", C_ESCAPES),
            Quotes('@"', '""'),
            Quotes(r'\$"', f"{C_ESCAPES}|{BRACES}", interpolates=True),
            Quotes(r'(?:\$@|@\$)"', f'""|{BRACES}', interpolates=True),
        ],
        imports=_imports,
        modules=_class_files,
        neighbours=_class_files,
        library=names(
            "string String int nameof Math DateTime DateTimeOffset Guid Environment Path File "
            "JsonSerializer Convert Enumerable"
        ),
        has_implicit_self=True,
    )
)
