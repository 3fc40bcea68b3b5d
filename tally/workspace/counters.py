"""Counters over vocabularies, and finding the counter that a workspace or a flag names."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import cast

from tally.budget.config import fit_config
from tally.budget.counter import Counter, Measure, estimate
from tally.budget.errors import check_tokens
from tally.budget.fitting import make_plan
from tally.budget.plan import Plan
from tally.budget.segment import Segment
from tally.display import printable
from tally.files import decode_text, file_errors, read_bytes
from tally.vocab import measure
from tally.vocab.bundled import BUNDLED, get_vocab, split_of_rank_file
from tally.vocab.errors import VocabError
from tally.vocab.formats import load, load_tiktoken
from tally.vocab.original import original_count
from tally.vocab.tokenizer import Tokenizer
from tally.vocab.vocab import Vocab

_ESTIMATE = "estimate@"


@dataclass(frozen=True)
class VocabCounter(Counter):
    """Measures through the vocabulary's chunk cache, unless a user symbol could cross the end of a chunk."""

    count_bytes: Callable[[bytes], int] = field(repr=False, compare=False)
    vocab: Vocab = field(repr=False)

    def measure_all(self, texts: Sequence[bytes]) -> Sequence[Measure]:
        if self.vocab.has_symbols:
            return super().measure_all(texts)
        return measure.measure_all(texts, self.vocab.chunk_cache)

    def count_joined(self, measures: Sequence[Measure], separator: bytes) -> int:
        if self.vocab.has_symbols:
            return super().count_joined(measures, separator)
        ours = cast(Sequence[measure.ChunkMeasure], measures)
        return measure.count_joined(ours, separator, self.vocab.chunk_cache)

    def as_original(self) -> Counter:
        return self._original

    @cached_property
    def _original(self) -> Counter:
        return Counter("cl100k_base", True, original_count(self.vocab))


@dataclass(frozen=True)
class ScaledCounter(Counter):
    """Stands in for a tokenizer that is not public: another's count, and some per cent more."""

    base: Counter = field(repr=False)
    percent: int

    def measure_all(self, texts: Sequence[bytes]) -> Sequence[Measure]:
        return [_ScaledMeasure(inner, self.percent) for inner in self.base.measure_all(texts)]


class _ScaledMeasure:
    def __init__(self, inner: Measure, percent: int) -> None:
        self._inner, self._percent = inner, percent
        self.data, self.total = inner.data, add_percent(inner.total, percent)

    def prefix(self, size: int) -> int:
        return add_percent(self._inner.prefix(size), self._percent)

    def suffix(self, size: int) -> int:
        return add_percent(self._inner.suffix(size), self._percent)


def _count_scaled(base: Counter, percent: int, data: bytes) -> int:
    return add_percent(base.count_bytes(data), percent)


def add_percent(tokens: int, percent: int) -> int:
    """Rounded to the nearest token, halves up."""
    return tokens + (tokens * percent + 50) // 100


def cl100k(vocab: Tokenizer) -> Counter:
    """The exact counter over any vocabulary. Special literals are text to it, as providers bill them."""
    count = partial(vocab.count_bytes, specials=False)
    if isinstance(vocab, Vocab):
        return VocabCounter(vocab.name, True, count, vocab)
    return Counter(vocab.name, True, count)


def fit(vocab: Tokenizer, segments: Iterable[Segment], limit: int) -> Plan:
    """Drop whole segments until the rest fit in `limit` tokens."""
    check_tokens("limit", limit)
    return make_plan(fit_config(cl100k(vocab), limit), tuple(segments))


def names_a_file(vocab: str) -> bool:
    """Whether `vocab` is a path, and not a bundled name or an estimate."""
    return vocab.lower() not in BUNDLED and not vocab.lower().startswith(_ESTIMATE)


def vocab_file(vocab: str) -> str:
    """`vocab` as it is, but for a model's folder, which stands for the tokenizer.json in it."""
    return os.path.join(vocab, "tokenizer.json") if names_a_file(vocab) and os.path.isdir(vocab) else vocab  # noqa: PTH112, PTH118 - they never raise


def open_counter(vocab: str, estimated: bool = False) -> Counter:
    """The counter for a bundled name, an estimate or a path. The same one each time, with its memory.

    With `estimated` it counts the same and makes no claim to be exact.
    """
    counter = _counter_for(open_tokenizer(vocab) or vocab.lower())
    return _as_estimate(counter) if estimated else counter


def open_tokenizer(vocab: str) -> Tokenizer | None:
    """The tokenizer for a bundled name or a path. An estimate has none."""
    if not names_a_file(vocab):
        return get_vocab(vocab) if vocab.lower() in BUNDLED else None
    path = Path(vocab_file(vocab))
    with file_errors("read", path):
        if not path.exists():
            raise VocabError(
                f"`{printable(vocab_file(vocab))}` is neither a file nor a vocabulary's name. "
                f"The names are {', '.join(BUNDLED)} and estimate@N."
            )
        status = path.stat()
    return _read_tokenizer(path.resolve(), (status.st_mtime_ns, status.st_size))


def parse_vocab(text: str, source: str) -> Vocab:
    """A `tally-vocab`, `tally-train` or `.tiktoken` file, known by its first line."""
    start = text.lstrip()[:20]
    try:
        if start.startswith("# tally-train"):
            from tally.vocab.training.recipe import load_train

            return load_train(text).vocab
        return load(text) if start.startswith("#") else load_tiktoken(text, split=split_of_rank_file(text))
    except VocabError as error:
        raise type(error)(f"{source}: {error}") from None


@lru_cache(maxsize=8)
def _read_tokenizer(path: Path, version: tuple[int, int]) -> Tokenizer:
    """`version` is only there to make a changed file load again."""
    data = read_bytes(path)
    text = decode_text(data, str(path))
    if text.lstrip().startswith("{"):
        from tally.vocab.hugging_face import HuggingFaceTokenizer

        return HuggingFaceTokenizer(data, str(path))
    return parse_vocab(text, str(path))


@lru_cache(maxsize=16)
def _as_estimate(counter: Counter) -> Counter:
    return replace(counter, exact=False)


@lru_cache(maxsize=16)
def _counter_for(source: Tokenizer | str) -> Counter:
    if isinstance(source, Tokenizer):
        return cl100k(source)
    if found := re.fullmatch(f"{_ESTIMATE}({'|'.join(BUNDLED)})\\+([0-9]{{1,3}})%", source):
        base, percent = open_counter(found[1]), int(found[2])
        return ScaledCounter(source, False, partial(_count_scaled, base, percent), base, percent)
    if not (found := re.fullmatch(f"{_ESTIMATE}([0-9]{{1,9}})", source)):
        raise VocabError(
            f"`{printable(source)}` needs a whole number of characters per token, as in estimate@4"
        )
    return estimate(int(found[1]))
