"""An instruct template: the sequences that stand around each message under Text Completion."""

from typing import Any, NamedTuple

from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.syntax.json_nodes import Node


class Instruct(NamedTuple):
    input_sequence: str = ""
    input_suffix: str = ""
    first_input_sequence: str = ""
    last_input_sequence: str = ""
    output_sequence: str = ""
    output_suffix: str = ""
    first_output_sequence: str = ""
    last_output_sequence: str = ""
    system_sequence: str = ""
    system_suffix: str = ""
    last_system_sequence: str = ""
    story_string_prefix: str = ""
    story_string_suffix: str = ""
    stop_sequence: str = ""
    user_alignment_message: str = ""
    names_behavior: str = "force"
    wrap: bool = True
    macro: bool = True
    skip_examples: bool = False
    system_same_as_user: bool = False

    @property
    def sequences(self) -> dict[str, str]:
        return {key: text for key in SEQUENCES if (text := getattr(self, key))}


SEQUENCES = [key for key in Instruct._fields if key.endswith(("_sequence", "_prefix", "_suffix"))]


PRESELECTED = Instruct(
    input_sequence="### Instruction:",
    input_suffix="\n\n",
    output_sequence="### Response:",
    output_suffix="\n\n",
    system_sequence="### Input:",
    system_suffix="\n\n",
)
"""The template that a fresh install uses once instruct mode is turned on."""
_TYPES = {name: type(default) for name, default in Instruct._field_defaults.items()}
_FORMER_TYPES = {"separator_sequence": str, "names": bool, "names_force_groups": bool}


def instruct_values(node: Node | None, reader: FieldReader) -> dict[str, Any]:
    """Returns the fields of `Instruct` that a template sets, also under their former names."""
    values, former = reader.values(node, _TYPES), reader.values(node, _FORMER_TYPES)
    if "separator_sequence" in former:
        values["output_suffix"] = former["separator_sequence"]
    if "names" in former:
        otherwise = "force" if former.get("names_force_groups") else "none"
        values["names_behavior"] = "always" if former["names"] else otherwise
    return values
