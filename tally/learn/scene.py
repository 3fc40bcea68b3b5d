"""Everything that a learner can set, as one value. Equal scenes show the same, however they were reached."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from tally import limits
from tally.errors import LimitError
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Pair

if TYPE_CHECKING:
    from tally.vocab.training.history import History

Variant: TypeAlias = Literal["bytes", "textbook", "no-split"]
Ties: TypeAlias = Literal["smallest", "largest"]
Encoder: TypeAlias = Literal["merges", "longest", "dropout"]
Detail: TypeAlias = Literal["tree", "sentence"]

SPLIT = "cl100k_base"
LONGEST_SENTENCE = 300


class Setup(NamedTuple):
    """The part of a scene that decides what training learns."""

    text: bytes
    merges: int
    min_frequency: int
    specials: tuple[str, ...]
    variant: Variant
    ties: Ties

    def check(self) -> None:
        if len(self.text) > limits.LEARN_CORPUS_BYTES:
            raise LimitError(
                f"the corpus has {len(self.text):,} bytes, and the limit for stepping through is "
                f"{limits.LEARN_CORPUS_BYTES:,}. Shorten it, or use Train on files."
            )
        Settings(256 + len(self.specials), self.min_frequency, self.specials)

    def record(self) -> "History":
        from tally.vocab.training.history import record  # numpy is slow to load, and scenes need none

        self.check()
        textbook = self.variant == "textbook"
        return record(
            self.text,
            self.merges,
            min_frequency=self.min_frequency,
            specials=() if textbook else self.specials,
            ties=self.ties,
            split=None if self.variant == "no-split" else SPLIT,
            textbook=textbook,
        )


@dataclass(frozen=True)
class Scene:
    corpus: str = "Your corpus"
    """The name of the text."""
    text: bytes = b""
    merges: int = 40
    """The most that training makes."""
    min_frequency: int = 2
    specials: tuple[str, ...] = ()
    variant: Variant = "bytes"
    ties: Ties = "smallest"

    step: int = 0
    """The merges made so far."""
    detail: Detail = "tree"
    word: str = ""
    """Whose tree to show."""
    word_at: int | None = None
    """Where in the corpus that word was clicked. Otherwise it is looked for."""

    sentence: str = ""
    encoder: Encoder = "merges"
    """To set beside the real one, which replays the merges."""
    dropout: float = 0.3
    seed: int = 0

    quiz: bool = False
    answered: bool = False
    guess: Pair | None = None
    right_guesses: int = 0
    guesses: int = 0

    @property
    def setup(self) -> Setup:
        return Setup(self.text, self.merges, self.min_frequency, self.specials, self.variant, self.ties)

    def changed(self, **changes: Any) -> "Scene":
        """With these changes, and without whatever they put out of date."""
        scene = replace(self, **changes)
        retrained = scene.setup != self.setup
        stale: dict[str, Any] = {}
        if retrained or scene.word != self.word:
            stale |= {"word_at": None}
        if retrained or scene.step != self.step or scene.quiz != self.quiz:
            stale |= {"answered": False, "guess": None}
        if scene.quiz != self.quiz:
            stale |= {"right_guesses": 0, "guesses": 0}
        return replace(scene, **stale | changes)
