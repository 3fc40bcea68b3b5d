"""Everything that decides what training learns from a corpus."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from numbers import Integral

from tally.display import printable, to_bytes, to_text
from tally.vocab.bundled import get_vocab
from tally.vocab.errors import DuplicateToken, EmptyToken, TrainSizeTooSmall, VocabError
from tally.vocab.normalising import Normaliser
from tally.vocab.splits import CL100K, SPLITS
from tally.vocab.training.steps import TIE_RULES
from tally.vocab.vocab import Vocab

END_MARK = "</w>"

PRUNING_MEASURES = ("use", "saving")
"""How often a token stands in the encoded corpus, or the tokens that the corpus would gain without it."""


@dataclass(frozen=True)
class Settings:
    vocab_size: int
    """The tokens to end with, all told: bytes or the base, merges, specials and symbols."""
    min_frequency: int = 2
    """Stop when the best pair is rarer than this."""
    specials: Sequence[str | bytes] = ()
    _: KW_ONLY
    split: str | None = None
    """The bundled vocabulary whose pattern splits the text. By default the base's, or cl100k_base's."""
    ties: str = "smallest"
    first_lines: int | None = None
    first_bytes: int | None = None
    min_piece_count: int = 1
    once_per_document: bool = False
    normalise: Sequence[str] = ()
    symbols: Sequence[str | bytes] = ()
    """Literals that are always one token."""
    min_saving: float = 0.0
    """Stop when a merge would remove less than this share of the corpus's tokens."""
    sample_merges: float = 0.0
    """The probability that a merge is drawn by frequency, where otherwise the best is taken."""
    seed: int = 0
    base: Vocab | None = None
    """A vocabulary to extend."""
    textbook: bool = False
    end_mark: str = END_MARK

    def __post_init__(self) -> None:
        # One spelling for each meaning, so that equal settings compare equal and write the same file.
        spellings = {
            "specials": _texts(self.specials),
            "symbols": _texts(self.symbols),
            "split": self.split and (SPLITS.get(self.split) or get_vocab(self.split).split).name,
            "normalise": Normaliser.of(self.normalise).steps,
            "min_saving": float(self.min_saving),
            "sample_merges": float(self.sample_merges),
        }
        for name, value in spellings.items():
            object.__setattr__(self, name, value)
        self._check_ranges()
        self._check_literals()
        self._check_variant()
        if self.base:
            object.__setattr__(self, "split", self.base.split.name)
            object.__setattr__(self, "normalise", self.base.normaliser.steps)
        elif not self.split:
            object.__setattr__(self, "split", CL100K.name)
        if not self.textbook:
            self.room_for_merges(self.base.token_count() if self.base else 256)

    @property
    def normaliser(self) -> Normaliser:
        return Normaliser.of(self.normalise)

    @cached_property
    def new_literals(self) -> list[bytes]:
        """The specials and symbols that need an id of their own, which they get in this order."""
        literals = map(to_bytes, (*self.specials, *self.symbols))
        if self.base:
            return [literal for literal in literals if self.base.id_of(literal) is None]
        return [literal for literal in literals if len(literal) > 1]

    @cached_property
    def literals(self) -> list[bytes]:
        """All that is cut out of the corpus."""
        inherited = [*self.base.view().specials, *self.base.view().symbols] if self.base else []
        return [*inherited, *map(to_bytes, (*self.specials, *self.symbols))]

    def room_for_merges(self, alphabet_size: int) -> int:
        least = alphabet_size + len(self.new_literals)
        if self.vocab_size < least:
            start = "characters and marks" if self.textbook else "tokens to extend" if self.base else "bytes"
            raise TrainSizeTooSmall(
                f"a size of {self.vocab_size:,} cannot hold the {alphabet_size:,} {start}"
                f"{' and the specials and symbols' if self.new_literals else ''}. Ask for {least:,} or more."
            )
        return self.vocab_size - least

    def _check_ranges(self) -> None:
        if self.ties not in TIE_RULES:
            raise VocabError(f"ties must be {' or '.join(TIE_RULES)}, not `{printable(str(self.ties))}`")
        for name in ("vocab_size", "min_frequency", "first_lines", "first_bytes", "min_piece_count", "seed"):
            # A file that says 1000.0 would not load again.
            if not isinstance(number := getattr(self, name), Integral | None):
                raise VocabError(f"{name} must be a whole number, not {number!r}")
        for name in ("first_lines", "first_bytes", "min_piece_count"):
            if (number := getattr(self, name)) is not None and number < 1:
                raise VocabError(f"{name} must be 1 or more, not {number}")
        for name in ("min_saving", "sample_merges"):
            if not 0 <= (share := getattr(self, name)) <= 1:
                raise VocabError(f"{name} must be from 0 to 1, not {share}")
        if self.seed and not self.sample_merges:
            raise VocabError("a seed has no effect unless merges are sampled")

    def _check_literals(self) -> None:
        seen = set()
        for literal in map(to_bytes, (*self.specials, *self.symbols)):
            if not literal:
                raise EmptyToken("a special or symbol is empty")
            if literal in seen:
                raise DuplicateToken(f"`{printable(literal)}` is given twice among the specials and symbols")
            seen.add(literal)
        for literal in map(to_bytes, self.specials):
            if len(literal) == 1 or (self.base and literal in self.base.view().ids):
                raise DuplicateToken(
                    f"`{printable(literal)}` is an ordinary token, so it cannot be a special"
                )

    def _check_variant(self) -> None:
        if self.base and self.split not in (None, self.base.split.name):
            raise VocabError(f"{self.base.name} splits as {self.base.split.name} does, and must keep to that")
        if self.base and self.normalise not in ((), self.base.normaliser.steps):
            raise VocabError(f"the normalisation of {self.base.name} cannot change when it is extended")
        if self.textbook and (self.base or self.literals or self.split not in (None, CL100K.name)):
            raise VocabError("the textbook variant takes no base, split, specials or symbols")
        if self.end_mark != END_MARK and not self.textbook:
            raise VocabError("an end mark has no effect outside the textbook variant")
        if self.end_mark.split() != [self.end_mark]:
            raise VocabError("the end mark may not be empty or hold white space")


def _texts(literals: Sequence[str | bytes]) -> tuple[str, ...]:
    several = [literals] if isinstance(literals, str | bytes) else literals
    return tuple(to_text(to_bytes(literal)) for literal in several)
