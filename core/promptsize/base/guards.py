"""How much input we take before refusing it."""

import re

from promptsize.base.errors import Unreadable

MIB = 1 << 20
TEXT_BYTES = 16 * MIB
SCANNED_BYTES = MIB
CONTAINER_BYTES = 256 * MIB
INFLATED_CARD_BYTES = 32 * MIB
EXPANDED_BYTES = 16 * MIB
NESTING = 200
LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s")


def require_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise Unreadable(f"{what} is larger than the limit of {limit // MIB} MiB.")


def require_nesting(depth: int) -> None:
    if depth > NESTING:
        raise Unreadable(f"The file nests deeper than the limit of {NESTING} levels.")


def require_content(data: bytes) -> None:
    if LFS_POINTER.match(data):
        raise Unreadable(
            "This is only a Git LFS pointer. Fetch the file with git lfs pull or, on GitHub "
            "Actions, give actions/checkout lfs: true."
        )
