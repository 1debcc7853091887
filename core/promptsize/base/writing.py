"""Puts edits back into a file, leaving everything else as it was saved."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from promptsize.base.errors import PromptsizeError
from promptsize.base.text.edits import Edit, OffsetMap, apply_edits
from promptsize.base.text.source import BOM


def edit_as_saved(data: bytes, edits: Sequence[Edit]) -> bytes:
    """Applies edits made against the normalised text, keeping the BOM and each line's ending."""
    text = data.decode()
    dropped = [Edit(*match.span()) for match in re.finditer(f"^{BOM}", text)]
    dropped += (Edit(*match.span(), "\n") for match in re.finditer("\r\n", text))
    saved_offset = OffsetMap(dropped).back
    first_ending = re.search("\r\n?|\n", text)
    ending = first_ending[0] if first_ending else "\n"
    saved_edits = (
        Edit(saved_offset(start), saved_offset(end), replacement.replace("\n", ending))
        for start, end, replacement in edits
    )
    return apply_edits(text, saved_edits).encode()


def write_atomically(path: Path, data: bytes) -> None:
    """The file holds the old bytes or the new, whatever happens. A symlink stays a symlink."""
    target = Path(os.path.realpath(path))
    if not target.exists():
        target.touch()
    if not os.access(target, os.W_OK):
        raise PromptsizeError(f"{path} is read-only.")
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".promptsize-")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        # Only root may give a file away, and Windows has no owners to keep.
        with suppress(PermissionError, AttributeError):
            os.chown(temporary, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except BaseException:
        Path(temporary).unlink(missing_ok=True)
        raise
