"""Finding special literals, such as `<|endoftext|>`, in text."""

import re
from collections.abc import Iterable
from functools import cached_property

from tally.vocab.chunks import safe_point, safe_point_before


class Specials:
    """A vocabulary's special literals. Where two start at the same place, the longer wins."""

    def __init__(self, pairs: Iterable[tuple[bytes, int]] = ()) -> None:
        self.ids = dict(pairs)
        self.longest_first = sorted(self.ids, key=lambda literal: (-len(literal), self.ids[literal]))
        self.reach = max(map(len, self.ids), default=0)

    def split(self, data: bytes) -> list[bytes]:
        """Ordinary text and literals in turn, starting and ending with text, which may be empty."""
        return self._pattern.split(data) if self.ids else [data]

    def safe_point(self, data: bytes, start: int) -> int:
        """As `chunks.safe_point`, but never inside a literal."""
        point = safe_point(data, start)
        while self._crosses(data, point):
            point = safe_point(data, point)
        return point

    def safe_point_before(self, data: bytes, stop: int) -> int:
        """As `chunks.safe_point_before`, but never inside a literal."""
        point = safe_point_before(data, stop)
        while self._crosses(data, point):
            point = safe_point_before(data, point - 1)
        return point

    def _crosses(self, data: bytes, point: int) -> bool:
        starts = range(max(0, point - self.reach + 1), point)
        return any((found := self._pattern.match(data, start)) and found.end() > point for start in starts)

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        return re.compile(b"(" + b"|".join(map(re.escape, self.longest_first)) + b")")
