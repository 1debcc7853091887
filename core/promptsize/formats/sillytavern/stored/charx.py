"""Cards in a ZIP archive, which may follow an image."""

import copy
import io
import lzma
import zipfile
import zlib

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.guards import INFLATED_CARD_BYTES, require_size

_CARD = "card.json"
_NO_CARD = f"This archive holds no {_CARD}, so it is not a CHARX card."
_BYAF = (
    "This looks like a BYAF (Backyard AI) archive, which promptsize doesn't read. Import it into "
    "SillyTavern and export it as PNG or JSON."
)
_CORRUPTION_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError)


def read(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _CARD not in (names := archive.namelist()):
                raise Unrecognised(_BYAF if "manifest.json" in names else _NO_CARD)
            size = archive.getinfo(_CARD).file_size
            require_size(size, INFLATED_CARD_BYTES, "The card")
            with archive.open(_CARD) as member:
                return member.read(size + 1)
    except (*_CORRUPTION_ERRORS, OverflowError) as error:
        raise Unreadable(f"The CHARX archive is corrupt: {error}.") from None
    except RuntimeError:
        raise Unreadable(f"{_CARD} is encrypted, or compressed in an unknown way.") from None


def write(data: bytes, card: bytes) -> bytes:
    """Returns the archive with another card in it.

    zipfile can't replace a member, so the others are copied around it, still compressed.
    """
    old = zipfile.ZipFile(io.BytesIO(data))
    members, replaced = old.infolist(), old.getinfo(_CARD)
    offsets = [member.header_offset for member in members]
    first, start = min(offsets), replaced.header_offset
    end = min((offset for offset in offsets if offset > start), default=old.start_dir)

    output = io.BytesIO()
    output.write(data[first:start])
    with zipfile.ZipFile(output, "w") as new:
        new.writestr(written := copy.copy(replaced), card)
        shift = output.tell() - end
        output.write(data[end : old.start_dir])
        for member in members:
            member.header_offset += shift if member.header_offset > start else -first
        new.filelist = [written if member is replaced else member for member in members]
        new.start_dir, new.comment = output.tell(), old.comment
    return data[:first] + output.getvalue()
