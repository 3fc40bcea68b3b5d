"""Every command of the Learn page. Most have a key of their own, so that a class needs no mouse."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from tally import limits
from tally.errors import TallyError
from tally.learn.lessons import read_lesson, ready_corpora
from tally.learn.moment import CHOICES
from tally_gui.learn.bars import TIES, VARIANTS
from tally_gui.learn.detail import DETAILS
from tally_gui.learn.lesson_card import all_lesson_files
from tally_gui.learn.sentence import ENCODERS
from tally_gui.learn.study import SPEEDS

if TYPE_CHECKING:
    from tally_gui.learn.page import LearnPage


def add_commands(page: "LearnPage") -> dict[str, QAction]:
    """Gives those that the page has a button for, or turns on and off."""
    add = partial(_add, page)
    commands = {
        "edit": add("File", "Edit corpus…", page.edit_corpus, "Ctrl+E"),
        "open": add("File", "Open a corpus or lesson…", page.choose_file, "Ctrl+O"),
        "save": add("File", "Save the corpus…", page.save_corpus, "Ctrl+S"),
        "train": add("File", "Train on files…", page.train_on_files, "Ctrl+T"),
        "csv": add("File/Export", "Export the steps as CSV…", page.export_steps),
    }
    for name in page.panes:
        page.add_separator("File/Export")
        for kind in ("svg", "png"):
            add("File/Export", f"Export the {name} as {kind.upper()}…", partial(page.export_pane, name, kind))
    commands |= _add_stepping(page)
    _add_setup(page)
    commands |= _add_lessons(page)
    commands["present"] = page.add_action("View", "Presentation mode", page.present, "F5", checked=False)
    commands["leave"] = add("View", "Leave presentation mode", commands["present"].trigger, "Esc")
    add("View", "Larger type", partial(page.enlarge, 1), "Ctrl++", "Ctrl+=")
    add("View", "Smaller type", partial(page.enlarge, -1), "Ctrl+-")
    page.add_separator("View")
    add("View", "Switch between tree and test sentence", partial(_cycle, page, "detail", DETAILS), "T")
    add("View", "Type a test sentence", page.type_sentence, "I")
    add("View", "Tree of the next word", partial(page.corpus.show_neighbouring_word, True), "W")
    add("View", "Tree of the previous word", partial(page.corpus.show_neighbouring_word, False), "Shift+W")
    add("View", "Find the pair about to merge", page.corpus.find_next_merge, "F3")
    return commands


def fill_lessons(page: "LearnPage", menu: QMenu) -> None:
    """Afresh each time, so that a teacher's new file is there. One with a fault says so when chosen."""
    for old in menu.actions():
        menu.removeAction(old)
        old.deleteLater()
    for number, path in enumerate(all_lesson_files(), 1):
        try:
            title = read_lesson(path).title
        except TallyError:
            title = path.name
        action = QAction(f"{number}. {title.replace('&', '&&')}", menu)
        action.triggered.connect(lambda _=False, path=path: page.open_lesson(path))
        menu.addAction(action)


def _add_stepping(page: "LearnPage") -> dict[str, QAction]:
    add, study = partial(_add, page, "Train"), page.study
    commands = {
        "play": add("Play or pause", lambda: study.set_playing(not study.is_playing), "Space"),
        "forward": add("Step forward", partial(study.step_by, 1), "Right"),
        "back": add("Step back", partial(study.step_by, -1), "Left"),
        "leap": add("Ten steps forward", partial(study.step_by, 10), "Shift+Right"),
        "leap back": add("Ten steps back", partial(study.step_by, -10), "Shift+Left"),
        "first": add("First step", partial(study.go_to, 0), "Home"),
        "last": add("Last step", partial(study.go_to, limits.LEARN_MERGES), "End"),
        "speed": add("Next speed", lambda: page.transport.speed.set_current(_next_speed(page)), "X"),
    }
    page.add_separator("Train")
    commands["quiz"] = _plain(page.add_action("Train", "Quiz", page.set_quiz, "Q", checked=False))
    for position in range(CHOICES):
        _add(
            page,
            "Train/Answer",
            f"Answer {position + 1}",
            partial(page.pairs.choose, position),
            str(position + 1),
        )
    page.add_separator("Train")
    return commands


def _add_setup(page: "LearnPage") -> None:
    add, change = partial(_add, page), page.study.change
    for name in ready_corpora():
        add("Train/Corpus", name, lambda name=name: page.setup_bar.choose_corpus(name))
    add("Train/Corpus", "Next corpus", partial(_next_corpus, page), "C")
    for variant, name in VARIANTS.items():
        add("Train/Variant", name, partial(change, variant=variant))
    add("Train/Variant", "Next variant", partial(_cycle, page, "variant", list(VARIANTS)), "V")
    for ties, name in TIES.items():
        add("Train/Ties", f"Ties go to the {name.lower()}", partial(change, ties=ties))
    add("Train/Ties", "Other tie rule", partial(_cycle, page, "ties", list(TIES)), "R")
    for encoder, name in ENCODERS.items():
        add("Train/Encoder", f"Encode by {name.lower()}", partial(change, detail="sentence", encoder=encoder))
    add(
        "Train/Encoder",
        "Next encoder",
        partial(_cycle, page, "encoder", list(ENCODERS), detail="sentence"),
        "E",
    )
    add("Train/Encoder", "Draw the dropout again", page.detail.sentence.draw_again, "D")
    add("Train/Encoder", "More dropout", partial(page.detail.sentence.change_chance, 1), "]")
    add("Train/Encoder", "Less dropout", partial(page.detail.sentence.change_chance, -1), "[")


def _add_lessons(page: "LearnPage") -> dict[str, QAction]:
    add, card, lessons = partial(_add, page, "Lessons"), page.lesson_card, page.menu("Lessons/Start a lesson")
    lessons.aboutToShow.connect(partial(fill_lessons, page, lessons))
    commands = {
        "lessons": add("Choose a lesson…", page.choose_lesson, "L"),
        "next task": add("Next task", partial(card.go_by, 1), "N"),
        "previous task": add("Previous task", partial(card.go_by, -1), "P"),
        "show me": add("Show me", card.do_task, "S"),
        "leave lesson": add("Leave the lesson", card.leave, "Shift+L"),
    }
    page.add_separator("Lessons")
    add("Add a lesson…", page.add_lesson)
    return commands


def _add(page: "LearnPage", menu: str, text: str, slot: Callable[..., object], *keys: str) -> QAction:
    action = page.add_action(menu, text, slot)
    action.setShortcuts(list(map(QKeySequence, keys)))
    return action if not keys or keys[0].startswith("Ctrl") else _plain(action)


def _plain(action: QAction) -> QAction:
    """Outside the page, as on the window's tabs, a plain key keeps its usual meaning."""
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    return action


def _cycle(page: "LearnPage", name: str, values: Sequence[str], **also: str) -> None:
    page.study.change(**{name: _after(getattr(page.study.scene, name), values)}, **also)


def _next_corpus(page: "LearnPage") -> None:
    page.setup_bar.choose_corpus(_after(page.setup_bar.corpus.currentText(), list(page.setup_bar.corpora)))


def _next_speed(page: "LearnPage") -> int:
    return (page.transport.speed.current() + 1) % len(SPEEDS)


def _after(value: str, values: Sequence[str]) -> str:
    return values[(values.index(value) + 1) % len(values)]
