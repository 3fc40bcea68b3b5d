"""A newly trained vocabulary beside a bundled one, on the start of the files that it was trained on."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tally.vocab.bundled import get_vocab
from tally.vocab.stats import Usage, measure_usage
from tally.vocab.training.corpus import blocks_of, find_documents, first_of
from tally.vocab.training.result import TrainResult

_SAMPLE_BYTES = 200_000


class Comparison(NamedTuple):
    sample: bytes
    trained: Usage
    bundled: Usage


def compare(result: TrainResult, bundled: str, paths: Sequence[Path], encoding: str) -> Comparison:
    documents = first_of(map(blocks_of, find_documents(paths, encoding)), None, _SAMPLE_BYTES)
    sample = b"".join(chain.from_iterable(documents))
    return Comparison(sample, measure_usage(result.vocab, sample), measure_usage(get_vocab(bundled), sample))
