"""A whole training run on one text, kept so that it can be stepped through in either direction."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

from tally.display import to_bytes, to_text
from tally.vocab.merge import MergeStep, merge_piece
from tally.vocab.specials import Specials
from tally.vocab.training.alphabets import spell
from tally.vocab.training.counting import splitter_for
from tally.vocab.training.loop import MergeLoop
from tally.vocab.training.replay import NEVER, Cells, Replay, cells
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
        special_ids = self._result.literal_ids(settings.specials)
        self._specials = Specials(special_ids.items())
        # Every token's text, by id.
        if settings.textbook:
            self.names = list(map(to_bytes, self._result.textbook.tokens))
        else:
            self.names = [*alphabet.symbols, *self._ranks, *special_ids]
        self.ids = {name: id_ for id_, name in enumerate(self.names)}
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

    def encode_with(
        self, encoder: Callable[[Vocab, bytes], list[int]], text: bytes, merges: int
    ) -> list[int]:
        """The ids that another way of encoding gives, from the same tokens. For bytes with the split on."""
        vocab = self.vocab_after(merges)
        parts = enumerate(self._specials.split(text))
        return [
            id_
            for at, part in parts
            for id_ in ([self._specials.ids[part]] if at % 2 else encoder(vocab, part))
        ]

    def replay(self, text: bytes) -> Replay:
        """In the textbook variant the replay's own text has the end marks written in: `low</w> lower</w>`."""
        if not self._settings.textbook:
            return Replay(text, list(self._lay_out_bytes(text)), self.names, self.alphabet_size)
        mark, cells_of = self._settings.end_mark, cache(self._character_cells)
        parts = re.split(r"(\S+)", to_text(text))
        words = parts[1::2]
        parts[1::2] = [word + mark for word in words]
        written = list(map(to_bytes, parts))
        starts = list(accumulate(map(len, written)))[:-1:2]
        pieces = list(zip(starts, map(cells_of, words), strict=True))
        return Replay(b"".join(written), pieces, self.names, self.alphabet_size)

    def _pieces(self, text: bytes) -> list[str]:
        if self._is_split:
            return self._splitter.pieces(text)
        return [to_text(text)] if text else []

    def _lay_out_bytes(self, text: bytes) -> Iterator[tuple[int, Cells]]:
        offset, cells_of = 0, cache(self._byte_cells)
        for position, part in enumerate(self._specials.split(text)):
            if position % 2:
                yield offset, cells([self._specials.ids[part]], [len(part)], [NEVER])
                offset += len(part)
                continue
            for piece in map(to_bytes, self._pieces(part)):
                yield offset, cells_of(piece)
                offset += len(piece)

    def _byte_cells(self, piece: bytes) -> Cells:
        merge_piece(piece, self._ranks, steps := list[MergeStep]())
        return self._cells(list(piece), [1] * len(piece), steps)

    def _character_cells(self, word: str) -> Cells:
        ids = self._result.textbook.ids
        merge_piece(word + END, ids, steps := list[MergeStep]())
        sizes = [len(to_bytes(character)) for character in (*word, self._settings.end_mark)]
        return self._cells([ids.get(character, UNKNOWN_ID) for character in word + END], sizes, steps)

    def _cells(self, ids: list[int], sizes: list[int], steps: list[MergeStep]) -> Cells:
        joined_at = [NEVER] * len(ids)
        for step in steps:
            joined_at[step.middle] = step.rank - self.alphabet_size + 1
        return cells(ids, sizes, joined_at)
