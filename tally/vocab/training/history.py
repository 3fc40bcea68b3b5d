"""A whole training run on one text, kept so that it can be stepped through in either direction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from tally.display import to_bytes, to_text
from tally.vocab.merge import MergeStep, merge_piece
from tally.vocab.specials import Specials
from tally.vocab.training.alphabets import spell
from tally.vocab.training.counting import splitter_for
from tally.vocab.training.loop import MergeLoop
from tally.vocab.training.replay import NEVER, Cell, Replay
from tally.vocab.training.result import TrainResult, first_merge_id
from tally.vocab.training.settings import END_MARK, Settings
from tally.vocab.training.steps import Pair
from tally.vocab.training.textbook import END, UNKNOWN_ID, alphabet_of
from tally.vocab.vocab import Vocab

LEADERS = 10


def record(
    text: bytes,
    merges: int,
    *,
    min_frequency: int = 2,
    specials: Sequence[str] = (),
    ties: str = "smallest",
    split: str | None = "cl100k_base",
    textbook: bool = False,
    end_mark: str = END_MARK,
) -> "History":
    """Make up to so many merges. With no `split`, the text is one piece; the textbook variant has its own."""
    alphabet_size = len(alphabet_of("".join({*"".join(to_text(text).split())}))) if textbook else 256
    settings = Settings(
        alphabet_size + merges + len(specials),
        min_frequency,
        specials,
        split=None if textbook else split,
        ties=ties,
        textbook=textbook,
        end_mark=end_mark if textbook else END_MARK,
    )
    return History(text, settings, is_split=textbook or split is not None)


class History:
    """Wherever a method takes `merges`, that is the number made so far: from 0 to `len(steps)`."""

    def __init__(self, text: bytes, settings: Settings, is_split: bool) -> None:
        self._settings, self._is_split, self._splitter = settings, is_split, splitter_for(settings)
        pieces = Counter(piece for part in self._splitter.texts(text) for piece in self._pieces(part))
        alphabet, spelling = spell(pieces, settings)
        loop = MergeLoop(settings, alphabet, spelling, runners_up=LEADERS - 1)
        self.steps = tuple(loop)
        self.stop = loop.stop
        self.alphabet_size = first_merge_id(settings, alphabet.characters)
        self._last_leaders = loop.leaders(LEADERS)
        self._result = TrainResult(
            settings, tuple(loop.merges), len(text), len(pieces), alphabet.characters, stop=loop.stop
        )
        self._ranks = {merge.merged: merge.rank for merge in loop.merges}
        self._special_ids = self._result.literal_ids(settings.specials)
        if settings.textbook:
            self._names = list(map(to_bytes, self._result.textbook.tokens))
        else:
            self._names = [*alphabet.symbols, *self._ranks, *self._special_ids]
        self.corpus = self.replay(text)

    @property
    def result(self) -> TrainResult | None:
        """None with the split off, which no vocabulary file can say."""
        return self._result if self._is_split else None

    def leaders(self, merges: int) -> tuple[Pair, ...]:
        """The most frequent pairs, best first."""
        if merges == len(self.steps):
            return self._last_leaders
        return (self.steps[merges].pair, *self.steps[merges].runners_up)

    def bytes_per_token(self, merges: int) -> float:
        tokens = self.corpus.count(merges)
        return self._result.corpus_bytes / tokens if tokens else 0.0

    def vocab_after(self, merges: int) -> Vocab:
        return replace(self._result, merges=self._result.merges[:merges]).vocab

    def replay(self, text: bytes) -> Replay:
        return Replay(self._lay_out(text), self._names, self.alphabet_size)

    def _pieces(self, text: bytes) -> list[str]:
        if self._is_split:
            return self._splitter.pieces(text)
        return [to_text(text)] if text else []

    def _lay_out(self, text: bytes) -> Iterator[tuple[int, Sequence[Cell]]]:
        cells_of = cache(self._character_cells if self._settings.textbook else self._byte_cells)
        offset = 0
        for position, part in enumerate(Specials(self._special_ids.items()).split(text)):
            if position % 2:
                yield offset, [Cell(self._special_ids[part], len(part), NEVER)]
                offset += len(part)
                continue
            for piece in self._pieces(part):
                offset = text.index(to_bytes(piece), offset)
                yield offset, cells_of(piece)
                offset += len(to_bytes(piece))

    def _byte_cells(self, piece: str) -> list[Cell]:
        data = to_bytes(piece)
        merge_piece(data, self._ranks, steps := list[MergeStep]())
        return self._cells(list(data), [1] * len(data), steps)

    def _character_cells(self, word: str) -> list[Cell]:
        ids = self._result.textbook.ids
        merge_piece(word + END, ids, steps := list[MergeStep]())
        sizes = [*(len(to_bytes(character)) for character in word), 0]
        return self._cells([ids.get(character, UNKNOWN_ID) for character in word + END], sizes, steps)

    def _cells(self, ids: list[int], sizes: list[int], steps: list[MergeStep]) -> list[Cell]:
        joined_at = [NEVER] * len(ids)
        for step in steps:
            joined_at[step.middle] = step.rank - self.alphabet_size + 1
        return list(map(Cell, ids, sizes, joined_at))
