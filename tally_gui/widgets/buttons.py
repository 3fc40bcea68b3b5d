"""Buttons whose icons follow the theme, and the segmented control."""

from collections.abc import Callable, Sequence
from typing import Self

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton, QSizePolicy

from tally_gui import icons, theme
from tally_gui.widgets.labels import plain_tip
from tally_gui.widgets.layout import row


class Button(QPushButton):
    """`kind` is "normal", "primary" or "flat"."""

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        *,
        icon: str | None = None,
        kind: str = "normal",
    ) -> None:
        # Qt leaves no gap after an icon, and reads "&" as a mnemonic.
        super().__init__((" " if icon and text else "") + text.replace("&", "&&"))
        self._icon = icon
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._tint()
        theme.notifier().changed.connect(self._tint)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def set_icon(self, name: str) -> None:
        self._icon = name
        self._tint()

    def follow(self, action: QAction) -> Self:
        """Stand for an action: trigger it, and share its state."""
        self._action = action
        self.clicked.connect(action.trigger)
        action.changed.connect(self._copy_action)
        self._copy_action()
        return self

    def _copy_action(self) -> None:
        action = self._action
        self.setEnabled(action.isEnabled())
        self.setCheckable(action.isCheckable())
        self.setChecked(action.isChecked())
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(plain_tip(action.toolTip() + (f"  ({keys})" if keys else "")))

    def _tint(self) -> None:
        if self._icon:
            colours = theme.colours()
            filled = self.property("kind") in ("primary", "round")
            icon = icons.icon(self._icon, colours.on_accent if filled else colours.muted)
            icon.addPixmap(icons.icon(self._icon, colours.border).pixmap(32), QIcon.Mode.Disabled)
            self.setIcon(icon)


class IconButton(Button):
    """`name` is what a tool tip and a screen reader say. `kind` is "flat", "normal" or "round"."""

    def __init__(
        self, icon: str, name: str, on_click: Callable[[], object] | None = None, *, kind: str = "flat"
    ) -> None:
        super().__init__("", on_click, icon=icon, kind=kind)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(name))


class Segmented(QFrame):
    """A choice of one from a few. `changed` tells of every change, by the user or not."""

    changed = Signal(int)

    def __init__(self, labels: Sequence[str], name: str = "", current: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons = [Button(label) for label in labels]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self.setLayout(row(*self.buttons, spacing=0, margins=2))
        self.set_current(current)
        self._group.idToggled.connect(self._toggled)

    def current(self) -> int:
        return self._group.checkedId()

    def set_current(self, index: int) -> None:
        self.buttons[index].setChecked(True)

    def _toggled(self, index: int, checked: bool) -> None:
        if checked:
            self.changed.emit(index)
