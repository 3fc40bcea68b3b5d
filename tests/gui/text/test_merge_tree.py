import xml.etree.ElementTree as ET

import pytest

from tally.vocab.training.history import record
from tally_gui.text.export import svg_of
from tally_gui.text.merge_tree import MergeTree
from tally_gui.text.tree_layout import flatten


@pytest.fixture
def tree(qtbot):
    tree = MergeTree()
    qtbot.addWidget(tree)
    tree.resize(700, 300)
    tree.show()
    return tree


def drawn(tree):
    return [text.text for text in ET.fromstring(svg_of(tree)).iterfind(".//{*}text")]


def test_a_training_runs_tree_agrees_with_the_run_at_every_step(tree):
    history = record(b"banana bandana banana", 20)
    tree.set_tree(*flatten(history.corpus.trees(6, 14)))
    for merges in range(len(history.steps) + 1):
        tree.set_merges(merges)
        assert tree.tokens() == [span.text for span in history.corpus.tokens(merges, 6, 14)]


def test_a_wide_tree_scrolls_and_draws_only_what_is_in_sight(tree):
    tree.set_tree([b"a"] * 5000 + [b"z"], [])
    assert "z" not in drawn(tree) and len(drawn(tree)) < 60
    tree.horizontalScrollBar().setValue(tree.horizontalScrollBar().maximum())
    assert "z" in drawn(tree)
