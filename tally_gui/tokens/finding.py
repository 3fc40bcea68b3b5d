"""Going to things in the text: a piece, a hidden cost, a place where vocabularies differ."""

from bisect import bisect_left
from functools import partial

from PySide6.QtCore import QObject

from tally.vocab.inspecting.differences import next_difference
from tally.vocab.inspecting.hidden import HiddenCost
from tally.vocab.inspecting.survey import find_piece
from tally.vocab.tokenizer import Piece
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.tokens.column import Column
from tally_gui.tokens.columns import Columns
from tally_gui.tokens.why import WhyPanel

_BYTES_THAT_FIT = 13


class Finder(QObject):
    """Each search starts after the selection, so asking again goes on to the next."""

    def __init__(self, page: Page, columns: Columns, why: WhyPanel) -> None:
        super().__init__(page)
        self._page, self._columns, self._why = page, columns, why
        self._view = columns.first.view
        self._job = Job(page)
        self._view.text_changed.connect(self.forget)
        self._view.source.changed.connect(self.explain_something)
        columns.changed.connect(self.forget)

    def forget(self) -> None:
        """Offsets and pieces that were found no longer hold."""
        self._job.cancel()
        self._columns.set_marks(None)
        self._why.is_asked = False

    def explain(self, column: Column, piece: Piece, near: int) -> None:
        if tokenizer := column.view.source.tokenizer:
            self._why.show_piece(tokenizer, column.label, piece, near)

    def explain_caret(self) -> None:
        column = next((each for each in self._columns.shown if each.view.hasFocus()), self._columns.first)
        view = column.view
        at = max(0, min(view.selection[0], len(view.data) - 1))
        for piece, _ in view.source.tokens(at, at + 1)[:1]:
            self.explain(column, piece, at)

    def explain_something(self) -> None:
        """Until a piece is clicked: the one being typed, or the word on screen with the most tokens."""
        if self._why.is_asked:
            return
        pieces = [box.piece for placed in self._view.placed() for box in placed.boxes]
        typed = [piece for piece in pieces if piece.start < self._view.caret <= piece.end]
        if piece := max(typed or pieces, key=_interest, default=None):
            self.explain(self._columns.first, piece, self._view.caret)
        else:
            self._why.clear()

    def go_to_piece(self, text: str) -> None:
        view = self._view
        if tokenizer := view.source.tokenizer:
            find = partial(
                find_piece, tokenizer, view.data, text, view.selection[1], specials=view.source.specials
            )
            self._job.start_task(lambda task: find(progress=task.progress), self._show_piece)

    def go_to_cost(self, cost: HiddenCost) -> None:
        place = bisect_left(cost.starts, self._view.selection[1]) % len(cost.starts)
        self._columns.set_marks(cost.places)
        self._view.select(cost.starts[place], cost.ends[place])
        self._page.flash(f"{cost.kind.name}: {place + 1:,} of {len(cost.starts):,}")

    def go_to_difference(self) -> None:
        view = self._view
        tokenizers = [each.source.tokenizer for each in self._columns.views if each.source.tokenizer]
        find = partial(
            next_difference, tokenizers, view.data, view.selection[1], specials=view.source.specials
        )
        self._job.start_task(lambda task: find(progress=task.progress), self._show_difference)

    def _show_piece(self, piece: Piece | None) -> None:
        if piece:
            self._columns.set_marks(partial(self._pieces_like, self._view.data[piece.start : piece.end]))
            self._view.select(piece.start, piece.end)
            self.explain(self._columns.first, piece, piece.start)

    def _pieces_like(self, wanted: bytes, start: int, end: int) -> set[tuple[int, int]]:
        data = self._view.buffer.data
        shown = {box.piece[:2] for placed in self._view.placed() for box in placed.boxes}
        return {(first, stop) for first, stop in shown if data[first:stop] == wanted}

    def _show_difference(self, found: tuple[int, int] | None) -> None:
        if not found:
            self._page.flash("These vocabularies split the text alike")
            return
        for view in reversed(self._columns.views):
            view.select(*found)


def _interest(piece: Piece) -> tuple[bool, int]:
    return piece.end - piece.start <= _BYTES_THAT_FIT, len(piece.tokens)
