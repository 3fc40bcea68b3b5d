"""Where a text's tokens go: each distinct piece, how often it occurs and what that costs."""

import heapq
from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from tally.display import to_text
from tally.vocab.inspecting.parts import Progress, ignore_progress, parts_from, parts_of
from tally.vocab.tokenizer import Piece, Tokenizer, piece_text


class PieceUse(NamedTuple):
    text: str
    times: int
    tokens: int
    total: int


class Survey:
    """Follows one text through its edits, and looks only at the parts that changed. For one thread."""

    def __init__(self, tokenizer: Tokenizer, specials: bool = False) -> None:
        self.tokenizer, self.specials = tokenizer, specials
        self.pieces = self.tokens = 0
        self._parts = Counter[bytes]()
        self._uses = Counter[tuple[str, int]]()

    @property
    def distinct(self) -> int:
        return len(self._uses)

    def update(self, data: bytes, progress: Progress = ignore_progress) -> None:
        """If `progress` ends this early, the next update goes on from there."""
        wanted = Counter(parts_of(self.tokenizer, data, self.specials))
        if _size(self._parts - wanted) > _size(self._parts & wanted):
            self._parts, self._uses, self.pieces, self.tokens = Counter(), Counter(), 0, 0
        wanted.subtract(self._parts)
        changes = [(part, times) for part, times in wanted.items() if times]
        for done, (part, times) in enumerate(changes):
            progress(done, len(changes))
            self._add(part, times)

    def leading(self, most: int, by: str = "total", descending: bool = True) -> list[PieceUse]:
        """The first pieces when they are sorted by a field of `PieceUse`."""
        uses = (PieceUse(text, times, tokens, times * tokens) for (text, tokens), times in self._uses.items())
        pick = heapq.nlargest if descending else heapq.nsmallest
        return pick(most, uses, key=attrgetter(by, "total", "text"))

    def _add(self, part: bytes, times: int) -> None:
        """A negative number of `times` takes the part away."""
        for use, found in Counter(self.tokenizer.piece_counts(part, specials=self.specials)).items():
            if total := self._uses.get(use, 0) + found * times:
                self._uses[use] = total
            else:
                del self._uses[use]
            self.pieces += found * times
            self.tokens += found * times * use[1]
        self._parts[part] += times
        if not self._parts[part]:
            del self._parts[part]


def find_piece(
    tokenizer: Tokenizer,
    data: bytes,
    text: str,
    offset: int = 0,
    *,
    specials: bool = False,
    progress: Progress = ignore_progress,
) -> Piece | None:
    """The next piece with this text from `offset` on, or else the first of all."""
    reached = offset
    for start, part in parts_from(tokenizer, data, specials, offset):
        progress(start, len(data))
        # Past the end of the text, the search starts again and `offset` no longer counts.
        offset, reached = (offset if start + len(part) > reached else 0), start + len(part)
        if text not in piece_text(part):
            continue
        for piece in tokenizer.pieces(data, max(start, offset), reached, specials=specials):
            if piece.start >= offset and piece_text(data[piece.start : piece.end]) == text:
                return piece
    return None


def count_characters(data: bytes) -> int:
    """Code points. Each byte that is not UTF-8 counts as one."""
    return len(data) if data.isascii() else len(to_text(data))


def tokens_per_character(data: bytes, piece: Piece) -> float:
    return len(piece.tokens) / max(1, count_characters(data[piece.start : piece.end]))


def _size(parts: Counter[bytes]) -> int:
    return sum(map(len, parts))
