"""All that the rest of the core may ask about formats."""

from promptsize.formats.choosing import may_load_files, parse, scan
from promptsize.formats.front_end_files import (
    contained_source,
    data_folders,
    is_private,
    refuse_keys,
    require_not_private,
    with_contained_text,
)
from promptsize.formats.registry import (
    NAMES,
    SCANNED_ENDINGS,
    SPELLINGS,
    TEMPLATE_ENDINGS,
    TEMPLATE_LANGUAGES,
    TEMPLATE_SPELLINGS,
)
from promptsize.formats.traits import (
    has_front_end,
    has_prose_view,
    included_names,
    is_known,
    is_prose,
    is_scanned,
    is_source,
    may_include_files,
    names_of,
    size_limit,
)

__all__ = [
    "NAMES",
    "SCANNED_ENDINGS",
    "SPELLINGS",
    "TEMPLATE_ENDINGS",
    "TEMPLATE_LANGUAGES",
    "TEMPLATE_SPELLINGS",
    "contained_source",
    "data_folders",
    "has_front_end",
    "has_prose_view",
    "included_names",
    "is_known",
    "is_private",
    "is_prose",
    "is_scanned",
    "is_source",
    "may_include_files",
    "may_load_files",
    "names_of",
    "parse",
    "refuse_keys",
    "require_not_private",
    "scan",
    "size_limit",
    "with_contained_text",
]
