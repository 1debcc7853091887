"""The one writer. It changes all the files that it is given, or none."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import PromptsizeError


class Write(NamedTuple):
    path: Path
    old: bytes | None
    """What the file must still hold, or None if it must not exist."""
    new: bytes


def write_all(writes: Sequence[Write]) -> None:
    """Writes all the files or none.

    Each is whole at every moment, and a symlink stays a symlink.
    """
    staged: list[Path] = []
    done: list[Write] = []
    try:
        # All that is likely to fail, such as a full disk, does so before any file changes.
        for write in writes:
            staged.append(_staged(write.path, write.new))
        for write, temporary in zip(writes, staged, strict=True):
            if _content(write.path) != write.old:
                raise changed_meanwhile(write.path)
            done.append(write)
            os.replace(temporary, _real(write.path))
    except BaseException:
        for write in done:
            _undo(write)
        raise
    finally:
        for temporary in staged:
            temporary.unlink(missing_ok=True)


def changed_meanwhile(path: Path) -> PromptsizeError:
    return PromptsizeError(f"{path} changed after it was read, so nothing is written. Try again.")


def _staged(path: Path, data: bytes) -> Path:
    """Writes a temporary file that can take the place of `path`."""
    target = _real(path)
    if target.exists() and not os.access(target, os.W_OK):
        raise PromptsizeError(f"{path} is read-only.")
    temporary = target.with_name(f".promptsize-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if target.exists():
                _copy_permissions(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    return temporary


def _copy_permissions(source: Path, target: Path) -> None:
    # Only root may give a file away, and Windows has no owners to keep.
    with suppress(PermissionError, AttributeError):
        os.chown(target, source.stat().st_uid, source.stat().st_gid)
    shutil.copymode(source, target)


def _undo(write: Write) -> None:
    if _content(write.path) != write.new:
        return
    if write.old is None:
        _real(write.path).unlink()
    else:
        os.replace(_staged(write.path, write.old), _real(write.path))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
