"""Thousands of actions in a seeded order. Whatever they are, the page tells the truth about the file."""

import json
import random
import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import tally
from tally_gui.commands import commands_in
from tally_gui.model_picker import Choice
from tally_gui.window import PAGES
from tests.gui.budget import driving as do

# Splitting at an end of the text, and pinning a plan that there is not.
REFUSALS = re.compile("half would be empty|leaves no room for input")
PASTES = ["猫猫", "a🦜b", "\r\n", "<|endoftext|>", "שלום", "e\u0301", do.words(40), "<b>"]
COMMANDS = ["Duplicate", "Move up", "Move down", "Delete", "Group", "Ungroup", "Split at the cursor"]
COMMANDS += ["Pinned", "Newest", "Middle", "Oldest", "Keep the end", "Mark the cut", "Add an empty segment"]
COMMANDS += ["Show ids", "Show tokens", "Show text", "Pin for comparison", "Stop comparing", "Undo", "Redo"]
MODELS = [Choice("gpt-4", True), Choice("gpt-4o", True), Choice("claude-haiku-4-5", True)]
MODELS += [Choice("cl100k_base", False), Choice("estimate@4", False)]
CHAT = {
    "model": "gpt-4",
    "messages": [{"role": r, "content": do.words(30)} for r in ["user", "assistant"] * 3],
}


class Monkey:
    def __init__(self, page, user, path, seed):
        self.page, self.user, self.path, self.random = page, user, path, random.Random(seed)
        self.document, self.view = page.document, page.editor.view
        menus = [menu for title, menu in page.menus.items() if "/" not in title]
        self.actions = {each.name: each.action for menu in menus for each in commands_in(menu, None, "")}
        self.weights = {
            self.type: 25,
            self.paste: 8,
            self.select: 15,
            self.command: 30,
            self.undo: 8,
            self.resize: 6,
            self.pool: 3,
            self.switch_model: 2,
            self.switch_page: 0.3,
            self.save_in_passing: 1,
            self.reopen: 0.5,
            self.import_request: 0.1,
        }

    def act(self, times):
        for action in self.random.choices(list(self.weights), list(self.weights.values()), k=times):
            action()
            # Most actions fall between a fit and its result, as those of quick hands do.
            if self.random.random() < 0.1:
                QApplication.processEvents()
        do.idle()
        assert [error for error in self.user.errors() if not REFUSALS.search(error)] == []
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def type(self):
        self.view.select(self.random.randint(0, len(self.view.data)))
        QTest.keyClick(self.view, self.random.choice([*"ab .", Qt.Key.Key_Return, Qt.Key.Key_Backspace]))

    def paste(self):
        QApplication.clipboard().setText(self.random.choice(PASTES))
        self.random.choice([self.view.paste, self.actions["Add from the clipboard"].trigger])()

    def select(self):
        if count := len(self.document.workspace.segments):
            do.click_row(
                self.page, self.random.randrange(count), self.random.choice([do.PLAIN] * 3 + [do.CTRL])
            )

    def command(self):
        crowded = len(self.document.workspace.segments) > 25
        self.actions["Delete" if crowded else self.random.choice(COMMANDS)].trigger()

    def undo(self):
        self.actions["Undo"].trigger()

    def resize(self):
        self.page.toolbar.reserve.setValue(self.random.randrange(20))
        self.page.toolbar.window_box.setValue(self.random.randint(10, 600))

    def pool(self):
        menu = self.page.menu("Segment/Pool")
        menu.aboutToShow.emit()
        if pools := [action for action in menu.actions() if action.isCheckable()]:
            self.random.choice(pools).trigger()

    def switch_model(self):
        self.page.toolbar.model.chosen.emit(self.random.choice(MODELS))

    def switch_page(self):
        self.page.window().show_page(self.random.choice(PAGES))
        QApplication.processEvents()
        self.page.window().show_page("budget")

    def save(self):
        do.idle()
        if self.document.path is None:
            self.user.chooses(self.path)
        self.actions["Save"].trigger()
        do.idle()

    def save_in_passing(self):
        if self.document.path:
            self.actions["Save"].trigger()

    def reopen(self):
        self.save()
        self.page.open_paths([self.path])
        do.idle()

    def import_request(self):
        self.save()
        QApplication.clipboard().setText(json.dumps(CHAT))
        self.actions["Paste a request"].trigger()
        do.idle()

    def check(self):
        self.save()
        page, workspace = self.page, tally.load_workspace(self.path)
        assert workspace.segments == self.document.workspace.segments
        assert self.view.data == (self.document.segment.data if self.document.segment else b"")
        selected = page.segments.table.selectionModel().selectedRows()
        assert {index.row() for index in selected} == set(self.document.selection)
        if workspace.reserve >= workspace.window:
            assert page.plan.verdict.text() == "No plan"
            return
        plan = workspace.fit()
        about = "" if plan.exact else "≈"
        assert self.document.plan.render() == plan.render()
        assert do.column(page, "Fate") == [outcome.fate.title() for outcome in plan.outcomes]
        assert do.column(page, "Tokens") == [f"{about}{each.original_tokens:,}" for each in plan.outcomes]
        assert page.plan.used.text() == f"{about}{plan.tokens_used:,}"


def test_the_plan_on_screen_is_a_fresh_fit_of_the_saved_file(budget, given, user, tmp_path):
    monkey = Monkey(budget, user, tmp_path / "work.tally.json", seed=7)
    pools = (tally.PoolQuota("docs", 80), tally.PoolQuota("history", 50))
    given(*(tally.middle("user", do.words(n * 9)) for n in range(8)), pools=pools, window=300, separator="\n")
    for _ in range(40):
        monkey.act(50)
        monkey.check()
