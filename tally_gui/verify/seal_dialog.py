"""Seal…: write a workspace's plan to a sealed folder."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tally.workspace.model import Workspace
from tally_gui.dialogs import Dialog


class SealDialog(Dialog):
    sealed = Signal(Path)

    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent, "Seal this plan", "Seal")
