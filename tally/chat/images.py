"""What an image costs, by each provider's published rule."""

import base64
import io
import math
from typing import Any, NamedTuple, TypeAlias

from tally.chat.parts import Image


class Tiles(NamedTuple):
    """OpenAI: fit within 2048², shrink the short side to 768, and count 512 px tiles."""

    base: int
    per_tile: int

    def tokens(self, width: int, height: int, low_detail: bool) -> int:
        if low_detail:
            return self.base
        scale = min(1, 2048 / max(width, height), 768 / min(width, height))
        return self.base + self.per_tile * _cells(round(width * scale), round(height * scale), 512)


class Patches(NamedTuple):
    """OpenAI's small models: 32 px patches, of an image shrunk until there are at most 1,536."""

    per_patch: float

    def tokens(self, width: int, height: int, low_detail: bool) -> int:
        patches = _cells(width, height, 32)
        if patches > 1536:
            across, down = math.sqrt(1536 * width / height), math.sqrt(1536 * height / width)
            scale = min(max(1, int(across)) / across, max(1, int(down)) / down)
            patches = min(1536, math.ceil(round(across * scale, 6)) * math.ceil(round(down * scale, 6)))
        return math.ceil(patches * self.per_patch)


class Area(NamedTuple):
    """Anthropic: a token for 750 pixels, of an image shrunk to a longest edge and a greatest cost."""

    long_edge: int
    most_tokens: int

    def tokens(self, width: int, height: int, low_detail: bool) -> int:
        scale = min(1, self.long_edge / max(width, height))
        return min(self.most_tokens, math.ceil(width * height * scale**2 / 750))


class Crops(NamedTuple):
    """Gemini: a fixed price for each 768 px tile."""

    per_tile: int

    def tokens(self, width: int, height: int, low_detail: bool) -> int:
        return self.per_tile * _cells(width, height, 768)


class Flat(NamedTuple):
    each: int

    def tokens(self, width: int, height: int, low_detail: bool) -> int:
        return self.each


ImageRule: TypeAlias = Tiles | Patches | Area | Crops | Flat

ASSUMED_SIZE = (1024, 1024)
"""For an image that the request only links to, since tally fetches nothing."""


def image_tokens(rule: ImageRule, image: Image) -> int:
    return rule.tokens(*(image.size or ASSUMED_SIZE), image.low_detail)


def image_size(source: Any) -> tuple[int, int] | None:
    """The size of an image given as Base64 or as a data URL. Only its header is parsed."""
    if not isinstance(source, str) or source.startswith(("http:", "https:")):
        return None
    import imagesize  # type: ignore[import-untyped]

    try:
        data = base64.b64decode(source.rpartition(",")[2].replace("-", "+").replace("_", "/") + "==")
        width, height = imagesize.get(io.BytesIO(data))
    except ValueError:
        return None
    return (int(width), int(height)) if min(width, height) >= 1 else None


def _cells(width: int, height: int, side: int) -> int:
    return max(1, math.ceil(width / side)) * max(1, math.ceil(height / side))
