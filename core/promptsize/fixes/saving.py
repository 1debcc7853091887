"""Hands verified edits to the writer, as the bytes that each file is saved in."""

from collections.abc import Iterable

from promptsize import formats
from promptsize.base.disk import Disk
from promptsize.base.text.saving import edit_as_saved
from promptsize.base.text.source import Source
from promptsize.base.writing import Write, changed_meanwhile, write_all
from promptsize.fixes.edited_file import EditedFile


def save(files: Iterable[EditedFile]) -> None:
    """Writes all of them or none. None is written over text that the edits didn't start from."""
    write_all(list(map(_as_write, files)))


def as_saved(file: EditedFile) -> tuple[str, str]:
    """Returns a file's text before and after, with its own BOM and line endings."""
    if file.is_new or file.original.contained:
        return file.original.text, file.text
    _, old, new = _as_write(file)
    return (old or b"").decode(), new.decode()


def _as_write(file: EditedFile) -> Write:
    path, contained = file.original.path, file.original.contained
    if file.is_new:
        return Write(path, None, file.text.encode())
    old = Disk().read(path, formats.size_limit(path))
    now = formats.contained_source(path, old) if contained else Source.decode(path, old)
    if now.text != file.original.text:
        raise changed_meanwhile(path)
    if contained:
        return Write(path, old, formats.with_contained_text(old, file.text))
    return Write(path, old, edit_as_saved(old, file.edits))
