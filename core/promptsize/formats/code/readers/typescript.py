"""The prompts of a TypeScript or JavaScript module."""

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter_typescript import language_tsx, language_typescript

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

_ESCAPES = (
    r"\\(?:u(?i:d[89ab]..)\\u(?i:d[c-f]..)|x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\}|[^ae])"
)
_TYPES = re.compile(r"^\s+type\s+[{*\w$][\s\S]*|\btype\s+(?!as\b)[\w$]+(?:\s+as\s+[\w$]+)?")
"""What imports only types, which carry no text."""
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cjs", "/index.ts", "/index.js")


def _grammar(path: Path) -> object:
    # Only TypeScript proper has `<T>value`, and only the others may hold JSX.
    is_proper = path.suffix.lower() in (".ts", ".mts", ".cts")
    return language_typescript() if is_proper else language_tsx()


def _imports(statement: str) -> Iterator[tuple[str, str, str]]:
    clause, _, rest = re.sub(r"//.*\n", "", statement).replace("'", '"').partition('"')
    module = rest.partition('"')[0]
    outside, _, listed = _TYPES.sub("", re.sub(r"^\w+|\bfrom\s*$", "", clause)).partition("{")
    for name, alias in re.findall(r"([\w$*]+)(?:\s+as\s+([\w$]+))?", outside):
        yield (alias or name, module, "" if name == "*" else "default")
    for name, alias in re.findall(r"([\w$]+)(?:\s+as\s+([\w$]+))?", listed):
        yield alias or name, module, name


def _modules(module: str, importer: Path, reading: Reading) -> Iterator[str]:
    name = re.sub(r"\.[cm]?[jt]sx?$", "", module)
    if name.startswith("."):
        stems = [importer.parent / name]
    elif name.startswith(("@/", "~/")):
        stems = [each / inner / name[2:] for each in importer.parents for inner in ("src", "")]
    else:
        stems = []
    return (f"{stem}{ending}" for stem in stems for ending in _ENDINGS)


_TYPESCRIPT = Language(
    "typescript",
    _grammar,
    handlers(
        {
            literals.string: "string template_string",
            expressions.name: "identifier this super",
            expressions.member: "member_expression",
            expressions.item: "subscript_expression",
            expressions.wrapper: "parenthesized_expression as_expression satisfies_expression "
            "non_null_expression await_expression",
            expressions.spread: "spread_element",
            expressions.textless: "jsx_element jsx_self_closing_element",
            expressions.ignored: "type_annotation interface_declaration type_alias_declaration "
            "regex",
            expressions.unary: "unary_expression",
            expressions.binary: "binary_expression",
            expressions.conditional: "ternary_expression",
            expressions.label: "pair",
            expressions.shorthand: "shorthand_property_identifier",
            expressions.collection: "array object",
            calls.call: "call_expression new_expression",
            statements.block: "statement_block expression_statement else_clause class_body",
            assignments.assignment: "assignment_expression augmented_assignment_expression "
            "variable_declarator public_field_definition enum_assignment",
            statements.returning: "return_statement",
            statements.branching: "if_statement",
            statements.switch: "switch_statement",
            statements.attempt: "try_statement",
            statements.loop: "for_in_statement",
            statements.importing: "import_statement",
            statements.exporting: "export_statement",
            declarations.function: "function_declaration generator_function_declaration "
            "method_definition arrow_function function_expression generator_function",
            declarations.class_: "class_declaration abstract_class_declaration class",
        }
    ),
    quotes=[Quotes("[\"']", _ESCAPES), Quotes("`", _ESCAPES, interpolates=True)],
    imports=_imports,
    modules=_modules,
    library=names(
        "String Number Boolean Array Object Date Intl Math JSON Set Map fetch parseInt process "
        "encodeURIComponent require path os fs url util crypto zod z"
    ),
)

READER = reader(_TYPESCRIPT)
JAVASCRIPT = reader(_TYPESCRIPT, "javascript")
