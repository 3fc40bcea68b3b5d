"""Training from start to end: count the corpus's pieces, then merge."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tally.vocab.training.alphabets import spell
from tally.vocab.training.corpus import Source
from tally.vocab.training.counting import count_corpus
from tally.vocab.training.loop import MergeLoop
from tally.vocab.training.result import TrainResult
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Progress, Step

_MERGES_PER_REPORT = 100


def train(
    corpus: Iterable[Source],
    vocab_size: int,
    min_frequency: int = 2,
    specials: Sequence[str | bytes] = (),
    *,
    workers: int | None = None,
    **settings: Any,
) -> TrainResult:
    """Learn a vocabulary from documents, each `bytes`, `str` or a `Path`. Keywords are as in `Settings`."""
    return train_with(Settings(vocab_size, min_frequency, specials, **settings), corpus, workers=workers)


def train_with(
    settings: Settings,
    corpus: Iterable[Source],
    *,
    encoding: str | None = "utf-8",
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    on_step: Callable[[Step], None] | None = None,
    runners_up: int = 0,
) -> TrainResult:
    """`encoding` is that of files and streams, and None takes their bytes as they are.

    Counting uses `workers` processes, by default one a core, or the Dask cluster at `scheduler`.
    """
    pieces, corpus_bytes = count_corpus(
        corpus, settings, encoding=encoding, workers=workers, scheduler=scheduler, on_progress=on_progress
    )
    corpus_words = len(pieces)
    alphabet, spelling = spell(pieces, settings)
    del pieces  # the loop's arrays can have the memory
    loop = MergeLoop(settings, alphabet, spelling, runners_up)
    for step in loop:
        if on_step:
            on_step(step)
        if on_progress and (step.number - 1) % _MERGES_PER_REPORT == 0:
            on_progress(Progress("merging", step.number, loop.wanted))
    return TrainResult(
        settings, tuple(loop.merges), corpus_bytes, corpus_words, alphabet.characters, stop=loop.stop
    )
