"""Why this split? A piece's merge tree, to step through from bytes to tokens."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider

from tally.display import plural
from tally.vocab.inspecting.table import TokenTable, table_of
from tally.vocab.inspecting.tracing import Trace, trace_ids, trace_piece
from tally.vocab.tokenizer import Piece, Tokenizer
from tally_gui.jobs import Job
from tally_gui.text.chips import token_label
from tally_gui.text.merge_tree import MergeTree
from tally_gui.widgets.buttons import IconButton
from tally_gui.widgets.labels import Label, caption, dotted, heading
from tally_gui.widgets.layout import Panel, column, row


class WhyPanel(Panel):
    traced = Signal(bool)
    """Whether there are merges to step through."""

    def __init__(self) -> None:
        super().__init__(surface="background")
        self.trace = Trace([], [], [])
        self.is_asked = False
        """Whether a tree has been asked for since the text or the vocabulary changed."""
        self._ending = ""
        self._job = Job(self)
        self.title, self.details, self.sentence = heading(""), caption(), Label(tone="muted", elide=True)
        self.tree, self.place = MergeTree(), Label(tone="muted", size=12)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Merges made")
        self.slider.setFixedWidth(110)
        self.slider.valueChanged.connect(self._show_step)
        self.buttons = [
            IconButton(icon, name)
            for icon, name in (
                ("first", "Back to bytes"),
                ("chevron-left", "Previous merge"),
                ("chevron-right", "Next merge"),
                ("last", "On to tokens"),
            )
        ]
        self.tree.set_placeholder("Click a piece of the text to see how its bytes merge into tokens.")
        controls = row(self.place, 8, *self.buttons, 8, self.slider, spacing=0)
        head = column(
            row(self.title, (self.details, 1), controls), self.sentence, spacing=2, margins=(20, 10, 20, 2)
        )
        self.setLayout(column(head, (self.tree, 1), spacing=0))
        self.setMinimumHeight(170)
        self.clear()

    def clear(self) -> None:
        self._job.cancel()
        self.is_asked = False
        self._show("Why this split?", "", Trace([], [], []), "")

    def show_piece(self, tokenizer: Tokenizer, label: str, piece: Piece, near: int) -> None:
        size = f"{plural(piece.end - piece.start, 'byte')} in {plural(len(piece.tokens), 'token')}"
        self._start(
            "Why this split?",
            dotted(label, size),
            tokenizer,
            lambda: trace_piece(tokenizer, piece, near),
            len(piece.tokens),
        )

    def show_token(self, tokenizer: Tokenizer, label: str, id_: int) -> None:
        self._start(f"How token {id_} is built", label, tokenizer, lambda: trace_ids(tokenizer, [id_]), 1)

    def step(self, merges: int) -> None:
        self.slider.setValue(max(0, min(self.slider.value() + merges, self.slider.maximum())))

    def _start(
        self, title: str, details: str, tokenizer: Tokenizer, find: Callable[[], Trace], tokens: int
    ) -> None:
        def work() -> tuple[Trace, str]:
            trace = find()
            return trace, _ending(table_of(tokenizer), trace, tokens)

        self.is_asked = True
        self._job.start(work, lambda result: self._show(title, details, *result))

    def _show(self, title: str, details: str, trace: Trace, ending: str) -> None:
        self.trace, self._ending = trace, ending
        self.title.setText(title)
        self.details.setText(details)
        self.tree.set_tree(trace.leaves, trace.joins)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(trace.joins))
            self.slider.setValue(len(trace.joins))
        self.slider.setEnabled(bool(trace.joins))
        self._show_step(len(trace.joins))
        self.traced.emit(bool(trace.joins))

    def _show_step(self, made: int) -> None:
        _, leaves, joins = self.trace
        self.tree.set_progress(made)
        self.place.setText(f"{made} of {plural(len(joins), 'merge')}" if joins else "")
        if made == len(joins):
            self.sentence.setText(self._ending)
            return
        rank, start, middle, end = joins[made]
        left, right = (token_label(b"".join(part)) for part in (leaves[start:middle], leaves[middle:end]))
        is_tie = any(join.rank == rank for join in joins[made + 1 : made + 2])
        reason = (
            "is the lowest, and on a tie the leftmost goes first"
            if is_tie
            else "is the lowest of any pair here"
        )
        self.sentence.setText(f"Next, “{left}” joins “{right}”: rank {rank} {reason}.")
        self.tree.reveal(made)


def _ending(table: TokenTable, trace: Trace, tokens: int) -> str:
    """What there is to say once every merge is made."""
    ids = ", ".join(map(str, trace.ids))
    if len(trace.ids) < tokens:
        return (
            f"A long piece: this shows {len(trace.ids):,} of its {tokens:,} tokens, from where you clicked."
        )
    if tokens == 1 and trace.ids[0] in table.literals:
        return f"A special token, {ids}. It is matched whole, before any merging."
    if not table.has_merges:
        return f"This tokenizer has no merges: it picks whole tokens from its list. Ids {ids}."
    if tokens > 1:
        return f"No two neighbours join into a token, so merging ends with {tokens} tokens: {ids}."
    if trace.joins:
        return f"Merging ends in one token, {ids}. Numbers are ranks, and a lower rank merges first."
    return f"Token {ids} is in the vocabulary as it stands, with no merge."
