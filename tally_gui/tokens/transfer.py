"""What comes into the Tokens page and goes out of it: ids, pictures, web pages and segments."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from tally.display import plural, to_text
from tally.errors import TallyError
from tally.files import write_atomic
from tally.vocab.functions import parse_ids
from tally.vocab.inspecting.html_page import html_page
from tally.vocab.inspecting.parts import ids_within
from tally.vocab.tokenizer import Tokenizer
from tally_gui import dialogs
from tally_gui.jobs import Job, Task
from tally_gui.page import Page
from tally_gui.text.history import EditHistory
from tally_gui.text.view import TokenView
from tally_gui.tokens.columns import Columns


class Transfer(QObject):
    """What goes out is the selection, or else the whole text."""

    def __init__(self, page: Page, columns: Columns, history: EditHistory) -> None:
        super().__init__(page)
        self._page, self._columns, self._history = page, columns, history
        self._view = columns.first.view
        self._clipboard_job, self.export_job = Job(page), Job(page)

    def copy_ids(self, view: TokenView) -> None:
        """Under the vocabulary of this view."""
        tokenizer, data, specials = (
            view.source.tokenizer or self._tokenizer(),
            view.data,
            view.source.specials,
        )
        start, end = view.selection if view.anchor != view.caret else (0, len(data))

        def write() -> tuple[int, str]:
            ids = ids_within(tokenizer, data, start, end, specials=specials)
            return len(ids), str(ids)

        def copy(result: tuple[int, str]) -> None:
            QGuiApplication.clipboard().setText(result[1])
            self._page.flash(f"Copied {plural(result[0], 'id')}")

        self._clipboard_job.start(write, copy)

    def paste_ids(self) -> None:
        """Their text takes the place of the page's."""
        tokenizer, pasted = self._tokenizer(), QGuiApplication.clipboard().text()
        specials = self._view.source.specials

        def decode() -> tuple[bytes, str]:
            if not (ids := parse_ids(pasted)):
                raise TallyError("the clipboard holds no ids. Copy a list such as [9906, 1917] first.")
            data, message = tokenizer.decode_ids(ids), f"Decoded {plural(len(ids), 'id')}"
            if tokenizer.encode_bytes(data, specials=specials) == ids:
                return data, message
            if tokenizer.encode_bytes(data) == ids:
                return data, f"{message}. Turn on Special tokens to get the same ids back"
            return data, f"{message}. The encoder gives this text other ids, which are those shown"

        def show(result: tuple[bytes, str]) -> None:
            self._history.change_to(result[0])
            self._page.flash(result[1])

        self._clipboard_job.start(
            decode, show, partial(dialogs.show_error, self._page, title="Could not decode")
        )

    def export_html(self) -> None:
        page, specials = self._page, self._view.source.specials
        named = [(each.label, own) for each in self._columns.shown if (own := each.view.source.tokenizer)]
        make = partial(html_page, page.title, self._outgoing(), named, specials=specials)
        if path := dialogs.choose_save(page, "Export as HTML", "tokens.html", "Web pages (*.html)"):

            def write(task: Task) -> None:
                write_atomic(path, make(progress=task.progress).encode())

            self.export_job.start_task(write, lambda _: page.flash(f"Exported {path.name}"))

    def send_to_budget(self, name: str) -> None:
        from tally_gui.budget.page import BudgetPage

        self._page.open_page(BudgetPage).add_text(to_text(self._outgoing()), name)

    def _outgoing(self) -> bytes:
        start, end = self._view.selection
        return self._view.data[start:end] or self._view.data

    def _tokenizer(self) -> Tokenizer:
        tokenizer = self._view.source.tokenizer
        assert tokenizer, "the page offers these commands only with a tokenizer"
        return tokenizer
