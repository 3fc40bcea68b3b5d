"""This workspace on several models at once: its tokens, whether it fits, and what it costs."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from tally.chat.models import known_model, table_date
from tally.workspace.costs import ModelFit, across_models
from tally.workspace.model import Workspace
from tally_gui import dialogs, icons, theme
from tally_gui.figures import figure, price
from tally_gui.jobs import Job
from tally_gui.model_picker import USUAL_MODELS, Choice, ModelList, align_figures
from tally_gui.settings import settings
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import Label

_SETTING = "budget/models"
_COLUMNS = {"Model": 0, "Fits": 170, "Tokens": 96, "Limit": 96, "Per request": 104, "Per 1,000": 96}


class AcrossModelsDialog(dialogs.Dialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        remembered = str(settings().value(_SETTING, "\n".join(USUAL_MODELS))).splitlines()
        known = (known_model(name) for name in (workspace.model, *remembered))
        self._names = list(dict.fromkeys(model.name for model in known if model))
        super().__init__(parent, "Across models", "Use this model")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._counting = workspace, Job(self)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName("Models")
        self.table.setHeaderLabels(list(_COLUMNS))
        header = self.table.header()
        header.setStretchLastSection(False)
        for section, width in enumerate(_COLUMNS.values()):
            header.resizeSection(section, width)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        align_figures(self.table.headerItem())
        about = (
            "The whole workspace, with nothing cut or dropped. ≈ marks an estimate. "
            f"Costs are for the input, at the prices of {table_date()}."
        )
        self.body.addWidget(Label(about, "muted", wrap=True))
        self.body.addWidget(self.table, 1)
        self.add_button = Button(
            "Add a model", lambda: ModelList(self.add_button, self._add, True).show(), icon="plus"
        )
        self.remove_button = Button("Remove", self._remove)
        self.buttons.insertWidget(0, self.add_button)
        self.buttons.insertWidget(1, self.remove_button)
        self.cancel_button.setText("Close")
        self.resize(860, 480)
        self._count()

    def accept(self) -> None:
        if self._names:
            self.chosen.emit(Choice(self._names[self.table.currentIndex().row()], True))
        super().accept()

    def _add(self, choice: Choice) -> None:
        self._keep([*(name for name in self._names if name != choice.name), choice.name])

    def _remove(self) -> None:
        self._keep([name for row, name in enumerate(self._names) if row != self.table.currentIndex().row()])

    def _keep(self, names: list[str]) -> None:
        self._names = names
        settings().setValue(_SETTING, "\n".join(names))
        self._count()

    def _count(self) -> None:
        self.show_problem("")
        self._fill([[short(name), "Counting…"] for name in self._names])
        work = partial(across_models, self._workspace, self._names)
        self._counting.start(work, self._show, lambda error: self.show_problem(str(error)))

    def _show(self, fits: list[ModelFit]) -> None:
        colours = theme.colours()
        for item, fit in zip(self._fill([_cells(fit) for fit in fits]), fits, strict=True):
            colour = colours.passed if fit.fits else colours.fail
            item.setIcon(1, icons.icon("passed" if fit.fits else "failed", colour))

    def _fill(self, rows: list[list[str]]) -> list[QTreeWidgetItem]:
        current = min(max(0, self.table.currentIndex().row()), len(rows) - 1)
        self.table.clear()
        items = [QTreeWidgetItem(self.table, cells) for cells in rows]
        for item in items:
            item.setSizeHint(0, QSize(0, 34))
            align_figures(item)
        self.table.setCurrentIndex(self.table.model().index(current, 0))
        return items


def _cells(fit: ModelFit) -> list[str]:
    verdict = "Fits" if fit.fits else f"Over by {figure(fit.tokens - fit.limit, fit.exact)}"
    costs = [price(times * fit.cost.input, fit.exact) if fit.cost else "–" for times in (1, 1000)]
    return [short(fit.model.name), verdict, figure(fit.tokens, fit.exact), f"{fit.limit:,}", *costs]
