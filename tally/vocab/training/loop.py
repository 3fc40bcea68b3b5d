"""The merge loop: take the most frequent pair, make it a token, and repeat."""

from collections.abc import Iterator
from random import Random

from tally.display import to_bytes
from tally.vocab.training.alphabets import Alphabet
from tally.vocab.training.pairs import Candidate, PairTable, Spelling
from tally.vocab.training.result import Merge, first_merge_id
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Pair, Step, Stop
from tally.vocab.training.textbook import END


class MergeLoop:
    """Iterating makes the merges, one `Step` each. Afterwards `stop` says why there were no more."""

    def __init__(self, settings: Settings, alphabet: Alphabet, pieces: Spelling, runners_up: int = 0) -> None:
        self.merges: list[Merge] = []
        self.stop = Stop.SIZE
        base = settings.base
        self.wanted = settings.room_for_merges(base.token_count() if base else len(alphabet.symbols))
        self._settings, self._runners_up = settings, runners_up
        self._first_id = first_merge_id(settings, alphabet.characters)
        self._table = PairTable(
            alphabet.symbols,
            pieces,
            ties=settings.ties,
            # Runners-up may be too rare to merge, but no draw may find such a pair.
            lowest=1 if runners_up and not settings.sample_merges else settings.min_frequency,
            taken={*alphabet.symbols, *settings.literals},
            for_drawing=settings.sample_merges > 0,
        )

    def __iter__(self) -> Iterator[Step]:
        table, settings, random = self._table, self._settings, Random(self._settings.seed)
        while len(self.merges) < self.wanted:
            leaders = table.leaders(1 + self._runners_up)
            if not leaders or -leaders[0].minus_count < settings.min_frequency:
                self.stop = Stop.MIN_FREQUENCY if table.has_pairs() else Stop.NO_PAIRS
                return
            chosen = leaders[0]
            places, saved = table.occurrences(chosen)
            if saved < settings.min_saving * table.size:
                self.stop = Stop.MIN_SAVING
                return
            if sampled := random.random() < settings.sample_merges:
                chosen = table.draw(random)
                places, saved = table.occurrences(chosen)
            table.merge(chosen, places, saved)

            id_ = self._first_id + len(self.merges)
            left, right = chosen.symbols
            self.merges.append(Merge(id_, table.tokens[-1], table.tokens[left], table.tokens[right]))
            others = [self._pair(other) for other in leaders if other.key != chosen.key][: self._runners_up]
            yield Step(len(self.merges), id_, self._pair(chosen), saved, table.size, tuple(others), sampled)

    def leaders(self, wanted: int) -> tuple[Pair, ...]:
        """The most frequent pairs as things stand."""
        return tuple(map(self._pair, self._table.leaders(wanted)))

    def _pair(self, candidate: Candidate) -> Pair:
        left, right = map(self._table.tokens.__getitem__, candidate.symbols)
        if self._settings.textbook:
            right = right.replace(END.encode(), to_bytes(self._settings.end_mark))
        return Pair(left, right, -candidate.minus_count)
