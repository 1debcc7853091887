"""The one writer. It changes all the files that it is given, or none."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from promptsize.base.errors import PromptsizeError
from promptsize.base.hard_links import shared_inode


class Write(NamedTuple):
    path: Path
    old: bytes | None
    """What the file must still hold, or None if it must not exist."""
    new: bytes


def write_all(writes: Sequence[Write]) -> list[Path]:
    """Writes all the files or none, and returns the folders that it made for them.

    A symlink stays a symlink, and hard links stay one file.
    """
    staged: list[Path] = []
    done: list[Write] = []
    folders = sorted({each for write in writes for each in write.path.parents if not each.exists()})
    try:
        for folder in folders:
            folder.mkdir()
        # All that is likely to fail, such as a full disk, does so before any file changes.
        for write in writes:
            staged.append(_staged(write.path, write.new))
        for write, temporary in zip(writes, staged, strict=True):
            if _content(write.path) != write.old:
                raise changed_meanwhile(write.path)
            done.append(write)
            _put(write, temporary)
    except BaseException as error:
        _discard(staged)
        if stuck := take_back(done, folders):
            names = ", ".join(map(str, stuck))
            raise PromptsizeError(f"Writing failed ({error}). Still changed: {names}.") from error
        raise
    finally:
        _discard(staged)
    return folders


def take_back(writes: Sequence[Write], folders: Sequence[Path] = ()) -> list[Path]:
    """Undoes writes, but for files that were saved again since. Returns those that it couldn't.

    The `folders` that were made for them go too, if they are empty.
    """
    stuck = [write.path for write in writes if not _undone(write)]
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()
    return stuck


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


def _put(write: Write, temporary: Path) -> None:
    """Swaps the staged file in where it can, since the file is then whole at every moment."""
    target = _real(write.path)
    if write.old is None:
        os.replace(temporary, target)
        return
    if not shared_inode(target):
        # Windows refuses while another program holds the file open.
        with suppress(PermissionError):
            os.replace(temporary, target)
            return
    _overwrite(target, write.old, write.new)


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    """Writes in place. A copy stands by for as long as the file is neither old nor new."""
    with open(path, "r+b", buffering=0) as file:
        copy = _staged(path, old)
        try:
            _fill(file, new)
        except BaseException:
            try:
                _fill(file, old)
            except OSError as error:
                raise PromptsizeError(
                    f"{path} could be neither written nor restored ({error.strerror}). "
                    f"What it held is in {copy}."
                ) from error
            copy.unlink()
            raise
        copy.unlink()


def _fill(file: BinaryIO, data: bytes) -> None:
    # Cutting it short comes last, so that the old text keeps its room on a full disk.
    done = file.seek(0)
    while done < len(data):
        done += file.write(data[done:])
    file.truncate()
    os.fsync(file.fileno())


def _undone(write: Write) -> bool:
    staged = []
    try:
        if _content(write.path) != write.new:
            return True
        if write.old is None:
            _real(write.path).unlink()
        else:
            staged.append(_staged(write.path, write.old))
            _put(Write(write.path, write.new, write.old), *staged)
    except OSError:
        return False
    finally:
        _discard(staged)
    return True


def _discard(temporaries: Sequence[Path]) -> None:
    for temporary in temporaries:
        temporary.unlink(missing_ok=True)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
