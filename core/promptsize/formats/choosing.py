"""Chooses the format of a file, and has its reader parse it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.guards import require_size
from promptsize.formats.registry import AGENTS_TOML, Format, ending_of, formats_for
from promptsize.formats.traits import is_source, size_limit
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading

_OTHER_CODE = (
    *(".c", ".cc", ".cpp", ".dart", ".ex", ".h", ".ipynb", ".kt", ".lua", ".php", ".rb"),
    *(".scala", ".sh", ".svelte", ".swift", ".vue"),
)
_OTHER_PROMPT_LANGUAGES = {".baml": "BAML", ".poml": "POML"}


def parse(reading: Reading, *, guessing: bool = False, named: bool = False) -> list[Prompt]:
    """Reads a file's prompts in the first format that recognises it.

    When `guessing`, only content can vouch for the file, and an unrecognised one yields nothing.
    A file that the user `named` must hold a prompt, though others that `select` covers need not.
    """
    refusal = None
    for each in _worth_trying(reading, guessing):
        if guessing:
            require_size(len(reading.data), size_limit(reading.path))
        try:
            prompts = each.reader.parse(reading)
        except Unrecognised as error:
            # Its traceback would hold this frame, and with it the file, in a cycle.
            refusal = error.with_traceback(None)
            continue
        if named and not prompts and (patterns := reading.settings.select):
            listed = ", ".join(f'"{pattern}"' for pattern in patterns)
            raise Unreadable(f"select = [{listed}] finds no string in this file.")
        return prompts
    if refusal and not guessing:
        raise refusal
    return []


def scan(reading: Reading) -> list[Prompt]:
    """Guesses the prompts in code or data that nobody has asked about."""
    from promptsize.formats.code.machine_made import is_machine_made

    likely = _scanned_format(reading.path, reading.data)
    return likely.reader.parse(reading) if likely and not is_machine_made(reading.data) else []


def may_load_files(path: Path, data: bytes) -> bool:
    """Tells whether a scanned file is a program, or data that tells one which prompts to load."""
    return is_source(path) or (b"file://" in data and _scanned_format(path, data) is not None)


def _resembling(candidates: Sequence[Format], data: bytes) -> Iterator[Format]:
    # Without its NULs, a file saved as UTF-16 is recognised too, and so gets its error.
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or 0 in data[:2]:
        data = data.lstrip(b"\xff\xfe").replace(b"\0", b"")
    looks = ((each, each.reader.resembles) for each in candidates if each.by_content)
    return (each for each, resembles in looks if resembles and resembles(data))


def _scanned_format(path: Path, data: bytes) -> Format | None:
    found = [each for each in formats_for(ending_of(path), None) if each.is_scanned]
    return next(_resembling(found, data), None)


def _worth_trying(reading: Reading, guessing: bool) -> Iterable[Format]:
    path, settings = reading.path, reading.settings
    ending = ending_of(path)
    found = formats_for(ending, settings.parse_as)
    if guessing:
        return _resembling([each for each in found if not each.is_scanned], reading.data)
    if reading.kind and not (settings.parse_as or found[0].is_prose):
        # A host sends any file that its settings name as text.
        if not reading.kind.text_key:
            return formats_for("", "text")
        if not settings.select:
            return [AGENTS_TOML]
    if not settings.parse_as and (language := _OTHER_PROMPT_LANGUAGES.get(ending)):
        raise Unrecognised(
            f"promptsize doesn't read {language}, so it can't tell what this file sends. Check the "
            'rendered prompt, or count the whole file with parse_as = "text".'
        )
    if settings.select and found[-1].selects:
        return found[-1:]
    if not settings.parse_as and ending in _OTHER_CODE:
        raise Unrecognised(
            "promptsize doesn't find the strings of this language. Move the "
            'prompt to a file of its own, or count the whole file with parse_as = "text".'
        )
    # No agent's host fills templates, so its files need more than `variables` to be one.
    is_template = settings.template or (settings.variables and not reading.kind)
    if is_template and found[0].is_prose:
        return [*formats_for("", "template"), *found]
    return found
