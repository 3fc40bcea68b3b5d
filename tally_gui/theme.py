"""Colours and fonts, light and dark, and the style sheet that gives them to the standard widgets."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

RESOURCES = Path(str(files("tally_resources")))
CHOICES = ("system", "light", "dark")

# Each colour as (light, dark).
_COLOURS = {
    "background": ("#FFFFFF", "#12141A"),
    "panel": ("#F8F9FB", "#181B22"),
    "well": ("#EEF0F4", "#232733"),
    "line": ("#E3E6EC", "#272B36"),
    "border": ("#CFD4DE", "#3A4050"),
    "text": ("#191C24", "#E9EBF1"),
    "muted": ("#565E6E", "#A6ADBD"),
    "faint": ("#8A92A3", "#727A8C"),
    "accent": ("#4353D9", "#8E9BFF"),
    "accent_hover": ("#3745C2", "#A5AFFF"),
    "on_accent": ("#FFFFFF", "#12141A"),
    "selection": ("#EDEFFD", "#242947"),
    "passed": ("#0B7A6B", "#5CD0B8"),
    "warn": ("#985A00", "#FFC15E"),
    "fail": ("#BE3517", "#FF8F70"),
    "accent_tint": ("#DAE0FC", "#2F3768"),
    "passed_tint": ("#E1F4EF", "#15332F"),
    "warn_tint": ("#FEF1D9", "#3A2D14"),
    "fail_tint": ("#FDECE7", "#3D211B"),
    "pinned": ("#4A5365", "#8791A7"),
}
_TOKENS = (("#D9E7FC", "#223A63"), ("#FDEACB", "#463A22"), ("#E9E0FA", "#3E2F60"), ("#DFF2D5", "#24422F"))
_POOLS = ("#3F7FE0", "#62C4B0", "#E69F00", "#CC79A7", "#8D6FD9", "#8AAE3F")


@dataclass(frozen=True)
class Colours:
    dark: bool
    background: QColor
    panel: QColor
    well: QColor
    line: QColor
    border: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    accent_hover: QColor
    on_accent: QColor
    selection: QColor
    passed: QColor
    warn: QColor
    fail: QColor
    accent_tint: QColor
    passed_tint: QColor
    warn_tint: QColor
    fail_tint: QColor
    pinned: QColor
    tokens: tuple[QColor, ...]
    pools: tuple[QColor, ...]

    def token(self, index: int) -> QColor:
        return self.tokens[index % len(self.tokens)]

    def pool(self, index: int) -> QColor:
        return self.pools[index % len(self.pools)]

    def tone(self, name: str) -> QColor:
        """A colour by name, for widgets that outlive a change of scheme."""
        colour: QColor = getattr(self, name)
        return colour


class Notifier(QObject):
    """Holds the scheme in use, and says when it changes."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = "system"
        self.dark: bool | None = None


@cache
def notifier() -> Notifier:
    return Notifier()


def colours() -> Colours:
    """The colours of the moment. Ask while painting, and do not keep them."""
    return _scheme(bool(notifier().dark))


def font(size: int = 13, weight: int = 400, *, tabular: bool = False) -> QFont:
    face = QFont(_face("Inter", size, weight))
    if tabular:
        face.setFeature(QFont.Tag("tnum"), 1)
    return face


def mono(size: int = 13, weight: int = 400) -> QFont:
    return QFont(_face("JetBrains Mono", size, weight))


def install() -> None:
    """Once for each application, before its first widget."""
    for path in (RESOURCES / "fonts").glob("*.?tf"):
        QFontDatabase.addApplicationFont(str(path))
    QApplication.setStyle("Fusion")
    QApplication.setFont(font())
    QApplication.styleHints().colorSchemeChanged.connect(_refresh)


def apply(choice: str) -> None:
    """Use the light scheme, the dark one, or whichever the system has."""
    notifier().choice = choice
    # The platform colours the title bar and its own dialogs from this.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    QApplication.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    _refresh()


def restyle(widget: QWidget, **properties: object) -> None:
    """Set properties that the style sheet selects on. Qt does not notice them by itself."""
    for name, value in properties.items():
        if widget.property(name) != value:
            widget.setProperty(name, value)
            if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
                widget.style().unpolish(widget)
                widget.style().polish(widget)
                widget.update()


def _refresh() -> None:
    state = notifier()
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if state.choice == "system" else state.choice == "dark"
    if dark == state.dark:
        return
    state.dark = dark
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setStyleSheet("")  # Going from one sheet straight to another takes Qt twice as long.
    application.setPalette(_palette(colours()))
    application.setStyleSheet(
        Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(
            {name: pair[dark] for name, pair in _COLOURS.items()},
            scheme="dark" if dark else "light",
            controls=(RESOURCES / "icons" / "controls").as_posix(),
        )
    )
    state.changed.emit()


@cache
def _scheme(dark: bool) -> Colours:
    return Colours(
        dark=dark,
        tokens=tuple(QColor(pair[dark]) for pair in _TOKENS),
        pools=tuple(map(QColor, _POOLS)),
        **{name: QColor(pair[dark]) for name, pair in _COLOURS.items()},
    )


@cache
def _face(family: str, size: int, weight: int) -> QFont:
    face = QFont(family)
    face.setPixelSize(size)
    face.setWeight(QFont.Weight(weight))
    face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # Both families would draw "->" as an arrow, and an inspector shows what is there.
    face.setFeature(QFont.Tag("calt"), 0)
    return face


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    palette = QPalette(scheme.panel, scheme.background)
    for roles, colour in (
        (texts, scheme.text),
        ((role.Base, role.ToolTipBase), scheme.background),
        ((role.AlternateBase,), scheme.panel),
        ((role.PlaceholderText,), scheme.faint),
        ((role.Highlight, role.Accent, role.Link), scheme.accent),
        ((role.HighlightedText,), scheme.on_accent),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, scheme.faint)
    return palette
