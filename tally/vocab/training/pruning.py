"""Pruning a vocabulary to what a corpus needs.

A token goes only once no remaining token is made from it. So merging still reaches all that remain,
by the same steps as before.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tally.display import plural, printable
from tally.vocab.errors import TrainSizeTooSmall, VocabError
from tally.vocab.formats import build_vocab
from tally.vocab.parts import last_merge
from tally.vocab.training.alphabets import spell
from tally.vocab.training.corpus import Source
from tally.vocab.training.counting import count_corpus
from tally.vocab.training.settings import PRUNING_MEASURES, Settings
from tally.vocab.training.steps import Progress
from tally.vocab.vocab import Vocab


class Pruned(NamedTuple):
    vocab: Vocab
    new_ids: dict[int, int | None]
    """By old id. None for a token that has gone."""
    how: str

    def summary(self) -> str:
        kept = self.vocab.token_count()
        return f"Kept {plural(kept, 'token')} and removed {len(self.new_ids) - kept:,}."

    def to_text(self) -> str:
        """A `tally-vocab` file, with a comment that says how it came about."""
        return self.vocab.to_text().replace("\n# tokens ", f"\n# pruned {self.how}\n# tokens ", 1)


def prune(
    vocab: Vocab,
    corpus: Iterable[Source],
    *,
    by: str = "use",
    threshold: int | None = None,
    size: int | None = None,
    encoding: str | None = "utf-8",
    on_progress: Callable[[Progress], None] | None = None,
) -> Pruned:
    """Remove the tokens that score under `threshold`, or the lowest until `size` are left."""
    _check(vocab, by, threshold, size)
    tables = vocab.view()
    scores = _uses(vocab, corpus, encoding, on_progress)
    parts = {token: last_merge(token, tables.ranks) or () for token in tables.ranks if len(token) > 1}
    dependants = Counter(part for pair in parts.values() for part in pair)

    def entry(token: bytes) -> tuple[int, int, bytes]:
        return scores[token], -tables.ranks[token], token  # of two that tie, the later merge goes first

    free = sorted(entry(token) for token in parts if not dependants[token])
    kept = dict(tables.tokens)
    while free and (size is None or len(kept) > size) and (threshold is None or free[0][0] < threshold):
        score, _, token = heapq.heappop(free)
        del kept[tables.ids[token]]
        for part in parts[token]:
            if by == "saving":
                scores[part] += score  # the parts now stand wherever the token stood
            dependants[part] -= 1
            if part in parts and not dependants[part]:
                heapq.heappush(free, entry(part))

    new_ids = {old: new for new, old in enumerate(sorted(kept))}
    goal = f"threshold {threshold}" if size is None else f"size {size}"
    return Pruned(
        _renumbered(vocab, new_ids),
        {old: new_ids.get(old) for old in sorted(tables.tokens)},
        f"{vocab.name} by {by} to {goal}",
    )


def _check(vocab: Vocab, by: str, threshold: int | None, size: int | None) -> None:
    if by not in PRUNING_MEASURES:
        raise VocabError(f"pruning is by {' or '.join(PRUNING_MEASURES)}, not `{printable(by)}`")
    if (threshold is None) == (size is None):
        raise VocabError("pruning needs a threshold or a size, and not both")
    least = vocab.token_count() - len(vocab.view().ids) + 256
    if size is not None and size < least:
        raise TrainSizeTooSmall(
            f"a size of {size:,} cannot hold the bytes, specials and symbols. Ask for {least:,} or more."
        )


def _uses(
    vocab: Vocab,
    corpus: Iterable[Source],
    encoding: str | None,
    on_progress: Callable[[Progress], None] | None,
) -> dict[bytes, int]:
    """How often each token stands in the encoded corpus."""
    settings = Settings(vocab.token_count(), base=vocab)
    counted = count_corpus(corpus, settings, encoding=encoding, on_progress=on_progress)
    if not counted.pieces:
        raise VocabError("the corpus holds no text, so it cannot show which tokens are needed")
    alphabet, pieces = spell(counted.pieces, settings)
    uses = np.zeros(len(alphabet.symbols), np.int64)
    np.add.at(uses, pieces.symbols, np.repeat(pieces.counts, pieces.lengths))
    return dict(zip(alphabet.symbols, uses.tolist(), strict=True))


def _renumbered(vocab: Vocab, new_ids: Mapping[int, int]) -> Vocab:
    tables = vocab.view()
    tokens = [tables.tokens[old] for old in new_ids]
    # Ranks that were the ids stay the ids, which is all that a .tiktoken file can say.
    ranks = {token: id_ for id_, token in enumerate(tokens)} if tables.ranks == tables.ids else tables.ranks
    return build_vocab(
        tokens,
        ranks,
        [(literal, new_ids[id_]) for literal, id_ in tables.specials.items()],
        split=vocab.split,
        normaliser=vocab.normaliser,
        symbols=[(literal, new_ids[id_]) for literal, id_ in tables.symbols.items()],
    )
