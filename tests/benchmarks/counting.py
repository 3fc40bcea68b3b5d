"""Counting, encoding, decoding and pieces, in the library."""

from pathlib import Path
from tempfile import TemporaryDirectory

import fastokens
import regex

import tally
from tests.benchmarks.harness import KINDS, Row, corpus, race
from tests.reference import rank_file, tiktoken_encoding

MB = 10**6


def rows():
    for name in ("o200k_base", "cl100k_base"):
        for kind in KINDS if name == "o200k_base" else KINDS[:1]:
            yield _count(name, kind, MB)
    yield _count("o200k_base", "english", 10 * MB)
    yield _count_short()
    for kind in KINDS:
        yield from _tokens(kind)
    yield _beside_the_fastest()


def _count(name, kind, size):
    vocab, peer, text = tally.get_vocab(name), tiktoken_encoding(name), corpus(kind, size)
    assert tally.count(vocab, text) == len(peer.encode_ordinary(text))
    works = [lambda: tally.count(vocab, text), lambda: peer.encode_ordinary(text)]
    ours, theirs = race(works, 9, vocab.chunk_cache.clear)
    return Row(f"count {size // MB} MB, {kind}, {name}", ours, "tiktoken", theirs, at_least=1.5)


def _count_short():
    vocab, peer = tally.get_vocab("o200k_base"), tiktoken_encoding("o200k_base")
    text = corpus("english", MB, skip=2 * MB)
    texts = list({text[start : start + 200] for start in range(0, len(text), 200)})
    works = [
        lambda: [tally.count(vocab, t) for t in texts],
        lambda: [len(peer.encode_ordinary(t)) for t in texts],
    ]
    ours, theirs = race(works, 9, vocab.chunk_cache.clear)
    return Row("count 200 bytes", ours / len(texts), "tiktoken", theirs / len(texts), at_least=0.9)


def _tokens(kind):
    vocab, peer, text = tally.get_vocab("o200k_base"), tiktoken_encoding("o200k_base"), corpus(kind, MB)
    data, ids, split = text.encode(), peer.encode_ordinary(text), regex.compile(peer._pat_str).findall

    ours, theirs = race([lambda: tally.encode_string(vocab, text), lambda: peer.encode_ordinary(text)])
    yield Row(f"encode 1 MB, {kind}", ours, "tiktoken", theirs)
    ours, theirs = race([lambda: tally.decode(vocab, ids), lambda: peer.decode_bytes(ids)])
    yield Row(f"decode 1 MB, {kind}", ours, "tiktoken", theirs)

    def plainly():
        return [(piece, len(peer.encode_ordinary(piece))) for piece in split(text)]

    assert tally.piece_counts(vocab, data) == plainly()
    ours, theirs = race([lambda: tally.piece_counts(vocab, data), plainly])
    yield Row(f"`piece_counts` 1 MB, {kind}", ours, "regex and tiktoken", theirs, at_least=2)


def _beside_the_fastest():
    """fastokens remembers what it has seen, so each round has a new megabyte."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "ranks.tiktoken")
        path.write_bytes(rank_file("o200k_base.tiktoken"))
        peer = fastokens.Tokenizer.from_tiktoken(str(path), encoding="o200k_base")
    vocab, texts = tally.get_vocab("o200k_base"), [corpus("english", MB, n * MB) for n in range(8)]
    first = texts.pop()
    assert tally.encode_string(vocab, first) == peer.encode_ordinary(first).ids
    for_us, for_them = iter(texts), iter(texts)
    works = [
        lambda: tally.encode_string(vocab, next(for_us)),
        lambda: peer.encode_ordinary(next(for_them)).ids,
    ]
    ours, theirs = race(works, len(texts))
    return Row("encode 1 MB, english", ours, "fastokens", theirs)
