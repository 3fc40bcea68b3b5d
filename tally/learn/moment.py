"""A scene worked out: what there is to see at one step of a training run."""

import re
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from tally.display import plural, to_bytes, to_text
from tally.learn.scene import Scene
from tally.vocab.study import encode_greedy, encode_with_dropout
from tally.vocab.training.settings import END_MARK
from tally.vocab.training.steps import Pair, Step

if TYPE_CHECKING:
    from tally.vocab.training.history import History
    from tally.vocab.training.replay import Node

CHOICES = 4
_WORD_BYTES = 32
_MOST_LEAVES = 48


class Tree(NamedTuple):
    """How a stretch of the corpus is built, from first to last."""

    start: int
    end: int
    roots: list["Node"]


@dataclass(frozen=True)
class Moment:
    scene: Scene
    history: "History"
    """Of the scene's setup."""

    @property
    def step(self) -> int:
        return min(self.scene.step, self.last_step)

    @property
    def last_step(self) -> int:
        return len(self.history.steps)

    @property
    def tokens(self) -> int:
        return self.history.corpus.count(self.step)

    @property
    def next(self) -> Step | None:
        return self.history.steps[self.step] if self.step < self.last_step else None

    @property
    def is_asking(self) -> bool:
        """Whether the quiz is waiting for an answer, so that nothing may give the next merge away."""
        return self.scene.quiz and not self.scene.answered and self.next is not None

    @property
    def shown_next(self) -> Step | None:
        return None if self.is_asking else self.next

    def is_merged(self, id_: int) -> bool:
        return 0 <= id_ - self.history.alphabet_size < self.last_step

    def is_special(self, id_: int) -> bool:
        return id_ >= self.history.alphabet_size + self.last_step

    def headline(self) -> str:
        guess = self.scene.guess
        if not self.next:
            return "Done"
        if guess is None:
            return "Quiz" if self.is_asking else "Next"
        return (
            "Right" if guess == self.next.pair else "Close" if guess.count == self.next.pair.count else "No"
        )

    def explanation(self) -> str:
        """One sentence about what comes next."""
        if self.is_asking:
            return "Which pair merges next? Count them in the corpus, then choose one."
        if self.next:
            guess, why = self.scene.guess, self.next.explain(self.scene.ties)
            return (
                f"{why} Yours is seen {plural(guess.count, 'time')}."
                if guess and guess != self.next.pair
                else why
            )
        why = f"Training stopped after {plural(self.last_step, 'merge')}, because {self.history.stop}."
        return why if self.tokens else f"{why} Edit the corpus, or choose a ready one."

    # The quiz

    def choices(self) -> list[Pair]:
        """The next merge among others, in an order that says nothing of their counts."""
        best, *others = self.history.leaders(self.step)
        return sorted([best, *Random(self.step).sample(others, min(len(others), CHOICES - 1))])

    def answer(self, guess: Pair | None) -> Scene:
        """None gives up, and leaves the score alone."""
        assert self.next
        return self.scene.changed(
            answered=True,
            guess=guess,
            guesses=self.scene.guesses + (guess is not None),
            right_guesses=self.scene.right_guesses + (guess == self.next.pair),
        )

    # The tree

    def with_word_at(self, offset: int) -> Scene:
        start, end = self._word_around(offset)
        word = to_text(self.history.corpus.text[start:end]).strip()
        word = word.removesuffix(END_MARK) if self.scene.variant == "textbook" else word
        return self.scene.changed(word=word, word_at=offset, detail="tree")

    @cached_property
    def tree(self) -> Tree | None:
        offset = self._find_word() if self.scene.word_at is None else self.scene.word_at
        roots = [] if offset is None else self.history.corpus.trees(*self._word_around(offset), _MOST_LEAVES)
        return Tree(roots[0].span.start, roots[-1].span.end, roots) if roots else None

    def word_beside(self, forwards: bool) -> int | None:
        """An offset in the word after the tree's, or before it."""
        corpus, tree = self.history.corpus, self.tree or Tree(0, 0, [])
        offsets = range(tree.end, len(corpus.text)) if forwards else range(tree.start - 1, -1, -1)
        return next((offset for offset in offsets if corpus.piece_at(offset)), None)

    def _find_word(self) -> int | None:
        """On its own if it ever stands so, and else within a longer word."""
        word, text = re.escape(to_bytes(self.scene.word)), self.history.corpus.text
        found = word and (re.search(rb"%b(?<= %b)(?!\w)" % (word, word), text) or re.search(word, text))
        return found.start() if found else None

    def _word_around(self, offset: int) -> tuple[int, int]:
        """The piece. One too long to draw, as with the split off, is cut at spaces or near the offset."""
        start, end = self.history.corpus.piece_at(offset) or (offset, offset)
        if end - start <= _WORD_BYTES:
            return start, end
        text = self.history.corpus.text
        start, end = max(start, offset - _WORD_BYTES // 2), min(end, offset + _WORD_BYTES // 2)
        space = text.find(b" ", offset + 1, end)
        return max(start, text.rfind(b" ", start, offset + 1)), end if space < 0 else space

    # The test sentence

    def sentence_ids(self) -> list[int]:
        return [span.id for span in self.history.replay(to_bytes(self.scene.sentence)).tokens(self.step)]

    def other_ids(self) -> list[int] | None:
        """By the scene's other encoder, if it has one. Those need bytes, split into pieces."""
        scene = self.scene
        if scene.encoder == "merges" or scene.variant != "bytes":
            return None
        dropping = partial(encode_with_dropout, probability=scene.dropout, seed=scene.seed)
        encoder = encode_greedy if scene.encoder == "longest" else dropping
        return self.history.encode_with(encoder, to_bytes(scene.sentence), self.step)
