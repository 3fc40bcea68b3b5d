"""The corpus as tokens, with the pair that is about to merge, and the sentence that says why."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally.learn.moment import Moment
from tally.vocab.tokenizer import Piece, Token
from tally.vocab.training.steps import Pair
from tally_gui import theme
from tally_gui.learn.pane import CENTRE, MARGIN, Pane, look_of, paint_pair, pair_label, write, zoomed
from tally_gui.learn.study import Study
from tally_gui.text.boxes import Box, Look
from tally_gui.text.chips import CHIP_HEIGHT, chip_width, paint_chip, token_label
from tally_gui.text.hover_card import HoverCard
from tally_gui.text.view import TokenView
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import Card, column, row

_TEXT_SIZE = 15
_WIDEST_CHIP = 110


class CorpusPane(Pane):
    def __init__(self, study: Study) -> None:
        super().__init__(study, "Corpus")
        self.view = _CorpusView()
        self.view.setAccessibleName("Corpus as tokens")
        self.view.set_read_only(True)
        self.view.set_line_numbers(False)
        self.view.set_white_space(True)
        self.view.set_placeholder("The corpus is empty.")
        self.view.card = _TokenCard(self.view)
        self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.piece_clicked.connect(lambda piece: self.show_word(piece.start))
        self.lead, self.explanation = Label(tone="warn", weight=600), Label(tone="muted", wrap=True)
        self.formula, self._legend = _Formula(self), _Legend(self)
        card = Card(row(self.lead, self.formula, (self.explanation, 1), spacing=12, margins=(14, 4)), "panel")
        head = row(self.heading, self.caption, (self._legend, 1))
        self.setLayout(
            column(column(head, card, spacing=14, margins=(MARGIN, 16, MARGIN, 0)), (self.view, 1), spacing=2)
        )
        self._card = card

    def show_moment(self, moment: Moment) -> None:
        view, corpus, upcoming = self.view, moment.history.corpus, moment.shown_next
        self.caption.setText(f"{plural(moment.tokens, 'token')} after {plural(moment.step, 'merge')}")
        self.lead.setText(moment.headline())
        self.explanation.setText(moment.explanation())
        self.formula.show_pair(upcoming.pair if upcoming else None)
        self._card.setMinimumHeight(round(44 * self.zoom))
        self._legend.update()
        view.set_text_size(round(_TEXT_SIZE * self.zoom), spacing=round(1.2 * self.zoom))
        view.set_pieces(partial(_boxes, moment))
        view.set_colouring(partial(_look, moment))
        view.set_marks(partial(corpus.next_merges, moment.step) if upcoming else None)
        view.set_matches(None)
        if view.data != corpus.text:
            view.set_data(corpus.text)

    def point_at(self, pair: Pair | None) -> None:
        if moment := self.study.moment:
            self.view.set_matches(partial(moment.history.corpus.places, pair, moment.step) if pair else None)

    def show_word(self, offset: int) -> None:
        if self.study.moment and not self.study.busy:
            self.study.show(self.study.moment.with_word_at(offset))

    def show_neighbouring_word(self, forwards: bool) -> None:
        if self.study.moment and (offset := self.study.moment.word_beside(forwards)) is not None:
            self.show_word(offset)
            self.view.reveal(offset)

    def find_next_merge(self) -> None:
        """Scroll to a place further on, going round at the end."""
        if (moment := self.study.moment) and moment.shown_next:
            self.view.centre_on(moment.history.corpus.next_merge_after(moment.step, self.view.bottom))


def _boxes(moment: Moment, start: int, stop: int) -> list[Piece]:
    """The view rounds each piece, so every token is given as one, and a pair about to merge shares one."""
    corpus = moment.history.corpus
    pairs = dict(corpus.next_merges(moment.step, start, stop)) if moment.shown_next else {}
    boxes: list[Piece] = []
    for span in corpus.tokens(moment.step, min([start, *pairs]), max([stop, *pairs.values()])):
        token = Token(span.id, span.start, span.end)
        if boxes and pairs.get(boxes[-1].start) == span.end:
            boxes[-1] = Piece(boxes[-1].start, span.end, (*boxes[-1].tokens, token))
        else:
            boxes.append(Piece(span.start, span.end, (token,)))
    return boxes


def _look(moment: Moment, box: Piece, token: Token) -> Look:
    colours = theme.colours()
    if len(box.tokens) == 2:
        return Look(colours.background, colours.warn)  # the view tints what it marks
    look = look_of(moment, token.id)
    return look._replace(ink=colours.muted) if look.fill == colours.well else look


class _CorpusView(TokenView):
    def paintEvent(self, event: QPaintEvent) -> None:
        self.caret_lit = False  # the arrow keys step, so there is no caret to move
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setOpacity(0.6)
            for placed in self.placed():
                for left, right in pairwise(sorted(placed.boxes, key=lambda box: box.left)):
                    if left.piece == right.piece and left.token != right.token:  # the halves of a pair
                        x, y = self.text_left + right.left - 1, placed.top + self.face.box_top + 4
                        painter.fillRect(x, y, 1, self.face.box_height - 8, theme.colours().warn)


class _TokenCard(HoverCard):
    def describe(self, data: bytes, box: Box) -> None:
        super().describe(data, box)
        self.place = "About to merge" if len(box.piece.tokens) == 2 else "Click to see its word's tree"


class _Formula(QWidget):
    """`·t + h → ·th`"""

    def __init__(self, pane: CorpusPane) -> None:
        super().__init__()
        self._pane = pane
        self.pair: Pair | None = None

    def show_pair(self, pair: Pair | None) -> None:
        self.pair = pair
        self.setVisible(pair is not None)
        if pair:
            self.setAccessibleName(pair_label(pair))
            self.setFixedWidth(round((sum(_widths(pair)) + 18 + 28 + 1) * self._pane.zoom))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        moment, colours = self._pane.study.moment, theme.colours()
        if not (moment and self.pair):
            return
        left, right, merged = _widths(self.pair)
        with zoomed(self, self._pane.zoom) as (painter, area):
            x = paint_pair(painter, moment, self.pair, QRect(0, 0, left + 18 + right, area.height()), "+")
            write(painter, QRect(x, 0, 28, area.height()), "→", theme.font(13), colours.muted, CENTRE)
            chip = QRect(x + 28, area.center().y() + 1 - CHIP_HEIGHT // 2, merged, CHIP_HEIGHT)
            paint_chip(
                painter, chip, token_label(self.pair.merged), colours.warn_tint, colours.warn, colours.warn
            )


def _widths(pair: Pair) -> list[int]:
    return [min(_WIDEST_CHIP, chip_width(token_label(token))) for token in (*pair[:2], pair.merged)]


class _Legend(QWidget):
    """From the right, as many entries as there is room for."""

    def __init__(self, pane: CorpusPane) -> None:
        super().__init__()
        self._pane = pane

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scene = theme.colours(), self._pane.study.scene
        entries = [
            ("about to merge", colours.warn_tint, colours.warn),
            *[("special", colours.token(2), None)] * bool(scene.specials and scene.variant != "textbook"),
            ("merged token", colours.token(0), None),
            ("character" if scene.variant == "textbook" else "single byte", colours.well, None),
        ]
        with zoomed(self, self._pane.zoom) as (painter, area):
            painter.setFont(font := theme.font(12))
            x = area.width() + 16
            for text, fill, outline in entries:
                x -= painter.fontMetrics().horizontalAdvance(text) + 21 + 16
                if x < 0:
                    break
                paint_chip(painter, QRect(x, area.center().y() - 5, 14, 12), "", fill, outline=outline)
                write(painter, area.adjusted(x + 20, 0, 0, 0), text, font, colours.muted)
