"""What an image costs, by each provider's published rule, as of January 2027."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from math import ceil, floor, sqrt

Size = tuple[int, int]
ImageRule = Callable[[Size | None, str], int]
"""Gives the tokens for a size and a `detail`. With no size, it gives the most that it can."""

# A JPEG's size comes after its metadata, which can be long.
_HEADER_LENGTHS = (1024, 512 * 1024)
# No binary header holds more, but one in text can claim any size.
_LONGEST_SIDE = 1 << 32


@dataclass
class _Tiles:
    """OpenAI's earlier rule: a base, and a price for each square of 512 pixels."""

    base: int
    tile: int

    def __call__(self, size: Size | None, detail: str) -> int:
        if detail == "low":
            return self.base
        size = _within(size or (768, 2048), 2048)
        return self.base + self.tile * _squares(_scaled(size, 768 / min(size)), 512)


@dataclass
class _Patches:
    """OpenAI's later rule: a price for each square of 32 pixels, up to some number of them."""

    price: float
    most: int
    most_in_original: int = 0
    """For a model that has that `detail`."""
    default_detail: str = "high"

    def __call__(self, size: Size | None, detail: str) -> int:
        detail = detail if detail in ("low", "high", "original") else self.default_detail
        most, edge = self.most, 2048
        if self.most_in_original and detail == "original":
            most, edge = self.most_in_original, 65_535
        elif self.most_in_original and detail == "low":
            most, edge = 256, 512
        patches = _patches_within(_within(size, edge), most) if size else most
        return ceil(round(patches * self.price, 6))


@dataclass
class _Claude:
    """A token for each square of 28 pixels, once the image is small enough."""

    edge: int
    most: int

    def __call__(self, size: Size | None, _: str) -> int:
        if not size:
            return self.most
        counts = (_squares(_within(size, edge), 28) for edge in range(self.edge, 0, -1))
        return next(count for count in counts if count <= self.most)


def _gemini_tiles(size: Size | None, _: str) -> int:
    if not size:
        return 258 * _squares((3072, 3072), 768)
    size = _within(size, 3072)
    side = min(max(floor(min(size) / 1.5), 256), 768)
    return 258 * (_squares(size, side) if max(size) > 384 else 1)


_GPT_4O = _Tiles(85, 170)
_RULES: dict[str, ImageRule] = {
    r"claude.*(4-[7-9]\b|(?<!\d)-[5-9]\b|fable|mythos)": _Claude(2576, 4784),
    r"claude": _Claude(1568, 1568),
    r"gemini-[12]\b": _gemini_tiles,
    r"gemini": lambda *_: 1120,
    r"gpt-4o-mini": _Tiles(2833, 5667),
    r"gpt-(4-1|5)-mini": _Patches(1.62, 1536),
    r"gpt-(4-1|5)-nano": _Patches(2.46, 1536),
    r"\bo4-mini": _Patches(1.72, 1536),
    r"\bo[13]\b": _Tiles(75, 150),
    r"gpt-5-[2-4]\b": _Patches(1.2, 2500, 10_000),
    r"gpt-5-5\b": _Patches(1.2, 2500, 10_000, "original"),
    r"gpt-(5-[6-9]|[6-9])\b": _Patches(1.2, 2500, 30_000, "original"),
    r"gpt-5": _Tiles(70, 140),
}


def image_rule(model: str) -> ImageRule:
    """Finds a model's rule. GPT-4o's stands in for those that publish none."""
    plain = re.sub("[^a-z0-9]+", "-", model.lower())
    return next((rule for name, rule in _RULES.items() if re.search(name, plain)), _GPT_4O)


def size_of(data: str) -> Size | None:
    """Reads the size from the header of an image in base 64, with or without a data URL's start."""
    import imagesize  # type: ignore[import-untyped]

    start = data.find(",", 0, 200) + 1
    for length in _HEADER_LENGTHS:
        digits = "".join(data[start : start + length].split())
        with suppress(ValueError):
            width, height = imagesize.get(BytesIO(b64decode(digits[: len(digits) // 4 * 4])))
            if min(width, height) >= 1 and max(width, height) <= _LONGEST_SIDE:
                return width, height
    return None


def _patches_within(size: Size, most: int) -> int:
    """Counts the patches once the image has shrunk to `most`, with one side a whole number."""
    if _squares(size, 32) <= most:
        return _squares(size, 32)
    sides = [side * sqrt(most / (size[0] * size[1])) for side in size]
    share = min(max(1, floor(side)) / side for side in sides)
    return min(most, ceil(round(sides[0] * share, 6)) * ceil(round(sides[1] * share, 6)))


def _within(size: Size, edge: int) -> Size:
    return _scaled(size, edge / max(size))


def _scaled(size: Size, factor: float) -> Size:
    """Shrinks an image. No provider enlarges one."""
    width, height = (max(1, round(side * min(1, factor))) for side in size)
    return width, height


def _squares(size: Size, side: int) -> int:
    return ceil(size[0] / side) * ceil(size[1] / side)
