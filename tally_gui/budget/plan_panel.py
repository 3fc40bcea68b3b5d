"""The right column: the plan in figures, and below them its pools and reasons."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from tally.budget.config import PoolQuota
from tally.budget.outcome import Fate
from tally.budget.plan import Plan
from tally.chat.cost import Cost, dollars
from tally.chat.models import table_date
from tally.workspace.requests import needs_window
from tally_gui.budget.comparing import Comparer
from tally_gui.budget.entries import COMPARISON, POOLS, Entry, sections_of
from tally_gui.budget.entry_list import EntryList
from tally_gui.budget.pool_dialog import PoolDialog
from tally_gui.budget.shares import ShareBar
from tally_gui.budget.window_slider import WindowSlider
from tally_gui.document import Document
from tally_gui.figures import figure, price
from tally_gui.widgets.drawing import BODY, Canvas, text_width
from tally_gui.widgets.labels import Icon, Label, caption, dotted, heading, plain_tip
from tally_gui.widgets.layout import STRETCH, Divider, Panel, column, row


class PlanPanel(Panel):
    def __init__(self, document: Document, comparer: Comparer) -> None:
        super().__init__()
        self._document, self._comparer = document, comparer
        self._folded = {Fate.KEPT.title()}
        self._badge, self.verdict = Icon("passed", size=15), Label(weight=500)
        self.used, self.limit = Label(size=28, weight=600), _Limit()
        self.cost, self._unit, self.prices = (
            Label(size=15, weight=600),
            Label(tone="muted", size=12),
            caption(),
        )
        for label in (self.cost, self._unit):
            label.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.bar, self.slider, self.list = ShareBar(), WindowSlider(document), EntryList()
        self.margin = _Margin(document)
        figures = QWidget()
        figures.setLayout(
            row(self.used, (self.limit, 1), column(self.cost, self._unit, spacing=0), spacing=7)
        )
        figures.setFixedHeight(36)
        self._summary = QWidget()
        self._summary.setLayout(column(figures, self.bar, spacing=9))
        title = row(heading("Plan"), STRETCH, self._badge, self.verdict, spacing=6)
        top = column(title, self._summary, self.slider, self.margin, self.prices, margins=(20, 14, 20, 9))
        self.setLayout(column(top, Divider(), (self.list, 1), spacing=0))
        self.setMinimumWidth(320)

        self.bar.chosen.connect(lambda index: document.select([index]))
        self.list.chosen.connect(self._choose)
        comparer.compared.connect(self._show_entries)
        document.opened.connect(self.list.scrollToTop)
        document.planned.connect(self._show)
        document.selected.connect(lambda: self.list.mark(next(iter(document.selection), None)))

    def edit_pool(self, pool: PoolQuota | None = None) -> None:
        """With no `pool`, add one."""
        if not self._document.read_only:
            PoolDialog(self, self._document, pool).open()

    def _show(self) -> None:
        document = self._document
        fitted, plan = document.fitted, document.plan
        for part in (self._summary, self.list):
            part.setEnabled(not document.is_stale)
        if document.is_stale or not (plan or fitted.error):
            self._say("Fitting…", "muted", "refresh")
        elif plan is None:
            self._say("No plan", "fail", "failed")
        elif fitted.caution:
            self._say(fitted.caution.title, "warn", "warning")
        elif plan.fits:
            self._say(
                f"Fits, {figure(plan.limit - plan.tokens_used, plan.exact)} to spare", "passed", "passed"
            )
        else:
            over = max(plan.tokens_used, plan.joined_tokens or 0) - plan.limit
            self._say(f"Over by {figure(over, plan.exact)}", "fail", "failed")
        self.used.setText(figure(plan.tokens_used, plan.exact) if plan else "–")
        has_window = not needs_window(fitted.workspace)
        self.limit.setText(f"of {plan.limit:,} tokens" if plan and has_window else "tokens")
        if plan:
            self.bar.show_shares(fitted.shares, plan.exact, plan.limit if plan.overflow else None)
        else:
            self.bar.show_shares([], exact=True)
        self._show_cost(plan, fitted.cost)
        self._show_entries()

    def _say(self, verdict: str, tone: str, icon: str) -> None:
        self.verdict.setText(verdict)
        self.verdict.set_tone(tone)
        self._badge.set_icon(icon, tone)

    def _show_cost(self, plan: Plan | None, cost: Cost | None) -> None:
        self.prices.setVisible(cost is not None)
        if plan is None or cost is None:
            self.cost.clear()
            self._unit.clear()
            return
        self.cost.setText(price(cost.input, plan.exact))
        self._unit.setText("per request")
        thousand = f"{price(1000 * cost.input, plan.exact)} per 1,000"
        self.prices.setText(dotted(thousand, f"input prices of {table_date()}"))
        lines = [f"Input: {price(cost.input, plan.exact)}"]
        if cost.cached_input is not None:
            lines.append(f"Input, if all of it is cached: {price(cost.cached_input, plan.exact)}")
        if cost.output_tokens:
            lines.append(f"A reply of {cost.output_tokens:,} tokens: {dollars(cost.output)}")
        for label in (self.cost, self._unit, self.prices):
            label.setToolTip(plain_tip("\n".join(lines)))

    def _show_entries(self) -> None:
        comparer = self._comparer
        self.list.show_sections(
            sections_of(self._document.fitted, comparer.comparison, comparer.baseline, self._folded)
        )

    def _choose(self, entry: Entry) -> None:
        if entry.segment is not None:
            self._document.select([entry.segment])
        elif entry.pool:
            self.edit_pool(entry.pool)
        elif not entry.is_heading:
            return
        elif entry.title == POOLS:
            self.edit_pool()
        elif entry.title == COMPARISON:
            self._comparer.stop()
        else:
            self._folded ^= {entry.title}
            self._show_entries()


class _Limit(Label):
    """`of 8,192 tokens`. Where room is short the word goes, and never a digit."""

    def __init__(self) -> None:
        super().__init__(tone="muted", elide=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.text()
        if text_width(text, BODY) > self.width():
            text = text.removesuffix(" tokens")
        with Canvas(self) as canvas:
            colour = canvas.colours.muted if self.isEnabled() else canvas.colours.faint
            canvas.text(0, self.height() - 13, self.width(), text, BODY, colour)


class _Margin(QWidget):
    """Shown only for a request that is fitted on an estimate."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.box = QSpinBox(maximum=90, suffix="%")
        self.box.setKeyboardTracking(False)
        self.box.setAccessibleName("Margin")
        self.box.valueChanged.connect(self._set)
        name = Label("Margin", "muted", size=12)
        name.setFixedWidth(50)
        self.setLayout(row(name, self.box, (caption("for the estimate's error"), 1)))
        document.described.connect(self._follow)
        self.hide()

    def _set(self, percent: int) -> None:
        self._document.edit(
            "change margin", replace(self._document.workspace, margin=percent / 100), gesture=self
        )

    def _follow(self) -> None:
        margin = self._document.workspace.margin
        self.setVisible(margin is not None)
        self.setEnabled(not self._document.read_only)
        with QSignalBlocker(self.box):
            self.box.setValue(round(100 * (margin or 0)))
