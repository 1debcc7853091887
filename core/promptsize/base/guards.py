"""How much input we take before refusing it."""

from promptsize.base.errors import Unreadable

MIB = 1 << 20
TEXT_BYTES = 16 * MIB
CONTAINER_BYTES = 256 * MIB
INFLATED_CARD_BYTES = 32 * MIB
EXPANDED_BYTES = 16 * MIB
NESTING = 200


def require_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise Unreadable(f"{what} is larger than the limit of {limit // MIB} MiB.")


def require_nesting(depth: int) -> None:
    if depth > NESTING:
        raise Unreadable(f"The file nests deeper than the limit of {NESTING} levels.")
