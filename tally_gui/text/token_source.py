"""The tokens of what is on screen: at once where that is quick, from a background job where it is not."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple, TypeAlias, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from tally.errors import TallyError
from tally.vocab.chunks import safe_point
from tally.vocab.inspecting.parts import ids_within
from tally.vocab.tokenizer import Piece, Token, Tokenizer
from tally.vocab.vocab import Vocab
from tally_gui.jobs import Job, Task
from tally_gui.text.buffer import Edit, TextBuffer

PieceFinder: TypeAlias = Callable[[int, int], list[Piece]]
Ranged = TypeVar("Ranged", Piece, Token)

_QUICK_BYTES = 2048
"""Tokenizing starts and ends at safe points. If they lie further off than this, it may take long."""
_READ_AHEAD_BYTES = 512
_BACKGROUND_MARGIN_BYTES = 8192
_PAUSE_IN_TYPING = 0.15

_warm: WeakSet[Tokenizer] = WeakSet()
"""A tokenizer builds its tables when first used, which is too slow for the thread that paints."""


class _Span(NamedTuple):
    start: int
    end: int
    pieces: list[Piece]


class TokenSource(QObject):
    changed = Signal()
    """Tokens have arrived, or another tokenizer is in use."""

    def __init__(self, parent: QObject, buffer: TextBuffer) -> None:
        super().__init__(parent)
        self.tokenizer: Tokenizer | None = None
        self.specials = False
        self._finder: PieceFinder | None = None
        self._buffer = buffer
        self._job = Job(self)
        self._spans: list[_Span] = []
        self._before_edit = _Span(0, 0, [])
        self._awaited = (0, 0)
        self._edited_at = 0.0
        self._is_dense = False
        """No safe point was near. Looking for one is slow too, so all now waits for the job."""

    @property
    def has_tokens(self) -> bool:
        return bool(self.tokenizer or self._finder)

    def use(self, tokenizer: Tokenizer | None, specials: bool, finder: PieceFinder | None = None) -> None:
        self.tokenizer, self.specials, self._finder = tokenizer, specials, finder
        self.read(self._buffer)
        self.changed.emit()

    def read(self, buffer: TextBuffer) -> None:
        self._buffer, self._spans, self._before_edit, self._awaited = buffer, [], _Span(0, 0, []), (0, 0)
        self._is_dense = False
        self._job.cancel()

    def follow(self, edit: Edit) -> None:
        """Pieces well before an edit keep their colours until the new ones come, so that typing is calm."""
        known = next(
            (span for span in self._spans if span.start <= edit.start <= span.end), self._before_edit
        )
        untouched = bisect_left(known.pieces, edit.start, key=attrgetter("end")) - 1
        self.read(self._buffer)
        self._before_edit = known._replace(pieces=known.pieces[: max(0, untouched)])
        self._edited_at = time.monotonic()

    def tokens(self, start: int, end: int) -> list[tuple[Piece, Token]]:
        """Those that overlap the range, as far as they are known."""
        span = self._span(start, end) or self._before_edit
        return [
            (piece, token)
            for piece in _overlapping(span.pieces, start, end)
            for token in (piece.tokens if len(piece.tokens) < 16 else _overlapping(piece.tokens, start, end))
            if token.end > start and token.start < end
        ]

    def ids(self, start: int, end: int) -> list[int]:
        """Those of any range, however long it takes."""
        if self.tokenizer:
            return ids_within(self.tokenizer, self._buffer.data, start, end, specials=self.specials)
        return [token.id for _, token in self.tokens(start, end)]

    def request(self, ranges: list[tuple[int, int]]) -> None:
        """Have the tokens of these ranges found, and `changed` sent, unless they are at hand."""
        tokenizer, specials, data = self.tokenizer, self.specials, self._buffer.data
        missing = [bounds for bounds in ranges if not self._span(*bounds)] if tokenizer else []
        if (
            not tokenizer
            or not missing
            or self._awaited[0] <= missing[0][0] < missing[-1][1] <= self._awaited[1]
        ):
            return
        start, end = (
            max(0, missing[0][0] - _BACKGROUND_MARGIN_BYTES),
            missing[-1][1] + _BACKGROUND_MARGIN_BYTES,
        )
        self._awaited, quiet_at = (start, end), self._edited_at + _PAUSE_IN_TYPING

        def find(task: Task) -> _Span:
            time.sleep(max(0, quiet_at - time.monotonic()))  # a busy thread would slow the next key
            task.progress(0, 1)
            return _widened(start, end, tokenizer.pieces(data, start, end, specials=specials))

        def keep(span: _Span) -> None:
            _warm.add(tokenizer)
            self._awaited, self._is_dense = (0, 0), False
            self._keep(span)
            self.changed.emit()

        # A text that the tokenizer refuses has no boxes. Whoever counts it says why.
        self._job.start_task(find, keep, on_error=lambda _: None)

    def _span(self, start: int, end: int) -> _Span | None:
        for span in self._spans:
            if span.start <= start and end <= span.end:
                return span
        if start == end:
            return _Span(start, end, [])
        if end - start < 2 * _READ_AHEAD_BYTES:  # Short lines are found several at a time.
            start, end = max(0, start - _READ_AHEAD_BYTES // 4), end + _READ_AHEAD_BYTES
        if self._finder or self._is_quick(start, end):
            with suppress(TallyError):
                return self._keep(_widened(start, end, self._find(start, end)))
        return None

    def _find(self, start: int, end: int) -> list[Piece]:
        if self.tokenizer:
            return self.tokenizer.pieces(self._buffer.data, start, end, specials=self.specials)
        return self._finder(start, min(end, len(self._buffer.data))) if self._finder else []

    def _is_quick(self, start: int, end: int) -> bool:
        data = self._buffer.data
        if self.tokenizer not in _warm:
            return False
        if not isinstance(self.tokenizer, Vocab):
            return len(data) <= 2 * _QUICK_BYTES
        if not self._is_dense:
            sides = data[max(0, start - _QUICK_BYTES) : start], data[end : end + _QUICK_BYTES]
            self._is_dense = any(safe_point(side, 0) >= _QUICK_BYTES for side in sides)
        return not self._is_dense

    def _keep(self, span: _Span) -> _Span:
        self._spans = [span, *self._spans[:15]]
        return span


def _widened(start: int, end: int, pieces: list[Piece]) -> _Span:
    """One piece may reach far beyond what was asked for."""
    return (
        _Span(min(start, pieces[0].start), max(end, pieces[-1].end), pieces)
        if pieces
        else _Span(start, end, [])
    )


def _overlapping(
    items: list[Ranged] | tuple[Ranged, ...], start: int, end: int
) -> list[Ranged] | tuple[Ranged, ...]:
    return items[
        bisect_right(items, start, key=attrgetter("end")) : bisect_left(items, end, key=attrgetter("start"))
    ]
