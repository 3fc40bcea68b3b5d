"""Holding an earlier plan, and comparing each new one with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from tally_gui import dialogs
from tally_gui.document import Document
from tally_gui.jobs import Job
from tally_gui.page import Page

# Comparing brings in the whole audit, so it is imported on first use and not before the first paint.
if TYPE_CHECKING:
    from tally.workspace.compare import Comparison, Snapshot


class Comparer(QObject):
    compared = Signal()

    def __init__(self, page: Page, document: Document) -> None:
        super().__init__(page)
        self._page, self._document = page, document
        self.comparison: Comparison | None = None
        self.baseline = ""
        """What the earlier plan is called."""
        self._before: Snapshot | None = None
        self._loading, self._comparing = Job(page), Job(page)
        page.add_action("Plan", "Pin for comparison", self._pin, "Ctrl+P")
        page.add_action(
            "Plan", "Compare with a file…", partial(self._choose, dialogs.choose_file), "Ctrl+Shift+P"
        )
        page.add_action("Plan", "Compare with a sealed folder…", partial(self._choose, dialogs.choose_folder))
        self._stop = page.add_action("Plan", "Stop comparing", self.stop)
        self._stop.setEnabled(False)
        document.planned.connect(self._compare)

    def stop(self) -> None:
        self._loading.cancel()
        self._hold("", None)

    def _pin(self) -> None:
        from tally.workspace.compare import snapshot

        self._loading.start(
            partial(snapshot, self._document.workspace), partial(self._hold, "the pinned plan")
        )

    def _choose(self, choose: Callable[[Page, str], Path | None]) -> None:
        from tally.workspace.compare import open_snapshot

        if path := choose(self._page, "Compare with"):
            self._loading.start(partial(open_snapshot, path), partial(self._hold, path.name))

    def _hold(self, name: str, before: "Snapshot | None") -> None:
        self.baseline, self._before = name, before
        self._stop.setEnabled(before is not None)
        self._compare()

    def _compare(self) -> None:
        before, fitted = self._before, self._document.fitted
        if before and fitted.plan:
            from tally.workspace.compare import compare, snapshot

            self._comparing.start(
                lambda: compare(before, snapshot(fitted.workspace, fitted.plan)), self._show
            )
        else:
            self._comparing.cancel()
            self._show(None)

    def _show(self, comparison: "Comparison | None") -> None:
        if comparison is not self.comparison:
            self.comparison = comparison
            self.compared.emit()
