"""How a segment looks in the list: its fields on one line, and its name and first words below."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF

from tally.budget.outcome import Fate
from tally.budget.segment import Priority
from tally_gui.budget.segment_model import Column, SegmentModel
from tally_gui.budget.wording import FATE_TONES, preview
from tally_gui.figures import figure
from tally_gui.widgets.drawing import BODY, MEDIUM, SMALL, SMALL_STRONG, STRONG, Canvas, short
from tally_gui.widgets.labels import dotted

ROW_HEIGHT = 55
MARGIN = 20
FIRST_LINE, SECOND_LINE = 18, 38
FATE_INDENT = 16

_FATE_IN_WORDS, _FATE_AS_ICON = 108, 54


def column_widths(width: int, rows: int) -> list[int]:
    """Role and pool share what the others leave. A narrow list tells a fate by its icon alone."""
    number = MARGIN + 8 + 8 * max(2, len(str(rows - 1)))
    priority, score, tokens = 72, 40, 66
    fate = _FATE_IN_WORDS if width - number >= 416 else _FATE_AS_ICON
    rest = width - number - priority - score - tokens - fate
    role = rest * 53 // 100
    return [number, role, priority, rest - role, score, tokens, fate]


def paint_segment(canvas: Canvas, model: SegmentModel, row: int, area: QRect, edges: Sequence[int]) -> None:
    """`edges` are where the columns start, and the last one ends."""
    colours, segment = canvas.colours, model.segments[row]
    outcome, cells = model.outcome(row), model.cells(row)
    y, below = area.top() + FIRST_LINE, area.top() + SECOND_LINE
    _, role, priority, pool, score, tokens, fate, end = edges
    dropped = outcome is not None and outcome.fate == Fate.DROPPED
    strong = colours.muted if dropped else colours.text

    canvas.text(MARGIN, y, role - MARGIN, cells[Column.NAME], SMALL, colours.muted)
    canvas.text(role, y, priority - role - 4, cells[Column.ROLE], MEDIUM, strong)
    after = canvas.text(priority, y, pool - priority, cells[Column.PRIORITY], SMALL, colours.muted)
    if segment.priority == Priority.PINNED:
        canvas.icon(after + 3, y, "pin", colours.muted, 12)
    if (number := model.pool_numbers.get(segment.pool or "")) is not None:
        canvas.block(QRectF(pool, y - 4, 8, 8), colours.pool(number))
        pool += 13
    canvas.text(pool, y, score - pool, cells[Column.POOL], SMALL, colours.muted)
    # A count in the millions pushes the score aside, and loses no digit.
    start = canvas.text_right(
        fate, y, fate - score, cells[Column.TOKENS], BODY if dropped else STRONG, strong
    )
    score_end = min(tokens, start - 4)
    canvas.text_right(score_end, y, score_end - score, cells[Column.SCORE], SMALL, colours.muted)
    if dropped:
        canvas.fillRect(start, y, fate - start, 1, strong)

    words_end = end - MARGIN + 4
    if outcome:
        tone, is_cut = colours.tone(FATE_TONES[outcome.fate]), outcome.fate == Fate.TRUNCATED
        canvas.icon(fate + FATE_INDENT, y, outcome.fate.value, tone)
        left = fate + FATE_INDENT + 19
        if end - fate == _FATE_IN_WORDS:
            face = SMALL if outcome.fate == Fate.KEPT else SMALL_STRONG
            canvas.text(left, y, end - left, cells[Column.FATE], face, tone if is_cut else colours.muted)
        if is_cut:
            kept = f"to {figure(outcome.tokens, model.exact)}"
            words_end = canvas.text_right(words_end, below, 120, kept, SMALL, tone) - 12
    if segment.overhead:
        overhead = f"{figure(segment.overhead, model.exact)} overhead"
        words_end = canvas.text_right(words_end, below, 120, overhead, SMALL, colours.muted) - 12
    words = dotted(short(segment.name or ""), preview(segment)) or "Empty"
    canvas.text(role, below, words_end - role, words, SMALL, colours.muted)
    _paint_group(canvas, model, row, area)


def _paint_group(canvas: Canvas, model: SegmentModel, row: int, area: QRect) -> None:
    """A bracket down the side of neighbours that are dropped together."""
    segments = model.segments
    if (group := segments[row].group) is None:
        return
    joins_above = row > 0 and segments[row - 1].group == group
    joins_below = row + 1 < len(segments) and segments[row + 1].group == group
    top = area.top() + (0 if joins_above else 11)
    bottom = area.bottom() + (1 if joins_below else -10)
    canvas.fillRect(10, top, 1, bottom - top, canvas.colours.faint)
    for y, joined in ((top, joins_above), (bottom - 1, joins_below)):
        if not joined:
            canvas.fillRect(10, y, 5, 1, canvas.colours.faint)
