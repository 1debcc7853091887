"""The budget file's shape with all its documentation, for the schema, the manual and editors."""

from promptsize.checks.rules import all_rules
from promptsize.model.settings.shapes import Key, Schema, Table
from promptsize.project.budgets.schema import SEVERITY, budget_file_shape


def documented_shape() -> Table:
    rules: dict[str, Key] = {
        rule.name: Key(SEVERITY, rule.summary, rule.severity) for rule in all_rules()
    }
    return budget_file_shape(rules=rules)


def json_schema() -> Schema:
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "promptsize.toml"}
    return header | documented_shape().schema()
