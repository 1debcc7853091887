"""What to tell someone who names a data or source file without saying where its prompts are."""

import json
from collections.abc import Mapping

_CREWAI_KEYS = ("backstory", "expected_output")
_COUNT_AS_TEXT = 'count it all with parse_as = "text".'


def advice(strings: Mapping[tuple[str, ...], str]) -> str:
    """Suggests a `select` from the file's own strings and keys, so that it works as it stands."""
    if any(len(path) == 2 and path[1] in _CREWAI_KEYS for path in strings):
        return (
            'This looks like a CrewAI file. With select = ["*"] and template = "format" in its '
            "[[prompt]] entry, each agent or task is a prompt."
        )
    unknown = "This is not a kind of prompt file that promptsize knows"
    if not strings:
        return f"{unknown}, and it has no string to select. You can {_COUNT_AS_TEXT}"
    longest = max(strings, key=lambda path: len(strings[path]))
    pattern = ".".join("*" if key.isdecimal() else key for key in longest) or "*"
    return (
        f"{unknown}. Name its prompts in a [[prompt]] entry, as in "
        f"select = [{json.dumps(pattern, ensure_ascii=False)}], or {_COUNT_AS_TEXT}"
    )
