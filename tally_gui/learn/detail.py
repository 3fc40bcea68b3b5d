"""Below the corpus: the tree of a word, or the test sentence."""

from typing import get_args

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from tally.display import plural
from tally.learn.moment import Moment, Tree
from tally.learn.scene import Detail
from tally_gui.learn.pane import MARGIN, Pane
from tally_gui.learn.sentence import SentenceView
from tally_gui.learn.study import Study
from tally_gui.text.chips import token_label
from tally_gui.text.merge_tree import MergeTree
from tally_gui.text.tree_layout import flatten
from tally_gui.widgets.buttons import Segmented
from tally_gui.widgets.labels import Label, caption
from tally_gui.widgets.layout import STRETCH, column, row

DETAILS = get_args(Detail)
_SMALLEST_TREE = 0.7


class DetailPane(Pane):
    def __init__(self, study: Study) -> None:
        super().__init__(study, "Merge tree")
        self.tabs = Segmented(["Merge tree", "Test sentence"], "Below the corpus")
        self.word, self._hint = (
            Label(mono=True, size=12, elide=True),
            caption("Dashed joins are still to come"),
        )
        self.tree, self.sentence = MergeTree(), SentenceView(study)
        self.tree.set_placeholder("Click a word in the corpus to see its tree")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.tree)
        self._stack.addWidget(self.sentence)
        head = row(self.tabs, 4, self.word, self.caption, STRETCH, self._hint, self.sentence.encoders)
        self.setLayout(column(row(head, margins=(MARGIN, 11, MARGIN, 0)), (self._stack, 1), spacing=4))
        self.tabs.changed.connect(lambda index: study.change(detail=DETAILS[index]))

    def set_zoom(self, zoom: float) -> None:
        self.sentence.set_zoom(zoom)
        super().set_zoom(zoom)

    def show_moment(self, moment: Moment) -> None:
        index = DETAILS.index(moment.scene.detail)
        is_tree = moment.scene.detail == "tree"
        with QSignalBlocker(self.tabs):
            self.tabs.set_current(index)
        self._stack.setCurrentIndex(index)
        self.setAccessibleName(self.tabs.buttons[index].text())
        self.sentence.encoders.setVisible(not is_tree)
        for label in (self.word, self.caption):
            label.setVisible(is_tree and moment.tree is not None)
        if is_tree:
            self._show_tree(moment, moment.tree or Tree(0, 0, []))
        else:
            self.sentence.show_moment(moment)
        self._hint.setVisible(
            is_tree and self.tree.made < len(self.tree.joins) and self.width() > 700 * self.zoom
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tree()

    def _fit_tree(self) -> None:
        """A tree that is a little too tall is drawn smaller, so that its top is in sight."""
        self.tree.set_zoom(self.zoom)
        bar = self.tree.verticalScrollBar()
        if bar.maximum():
            share = (bar.pageStep() - 1) / (bar.pageStep() + bar.maximum())
            self.tree.set_zoom(self.zoom * max(_SMALLEST_TREE, share))
            bar.setValue(bar.maximum())

    def _show_tree(self, moment: Moment, tree: Tree) -> None:
        leaves, joins = flatten(tree.roots)
        if moment.scene.quiz:  # even the room left for later joins would give them away
            joins = [join for join in joins if join.rank <= moment.step + bool(moment.shown_next)]
        self.tree.show_hex = moment.scene.variant != "textbook"
        if (leaves, joins) != (self.tree.leaves, self.tree.joins):
            self.tree.set_tree(leaves, joins)
        self.tree.set_merges(moment.step)
        self._fit_tree()
        tokens = moment.history.corpus.tokens(moment.step, tree.start, tree.end)
        size = plural(len(leaves), "byte" if self.tree.show_hex else "symbol")
        is_part = tokens and (tokens[0].start, tokens[-1].end) != (tree.start, tree.end)
        self.word.setText(token_label(b"".join(leaves)))
        self.caption.setText(
            f"{size}, " + ("part of a longer token" if is_part else f"{plural(len(tokens), 'token')} so far")
        )
