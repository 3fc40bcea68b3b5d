"""Training the plain way: recount every pair before every merge."""

from collections import Counter
from itertools import pairwise

from tally.display import to_bytes, to_text
from tally.vocab.splits import CL100K


def plain_words(documents, split=CL100K):
    pieces = Counter(piece for document in documents for piece in split.pieces(to_text(document)))
    return {tuple(bytes([byte]) for byte in to_bytes(piece)): count for piece, count in pieces.items()}


def ranked_pairs(words, ties="smallest"):
    """(left, right, count), best first."""
    counts = Counter()
    for word, count in words.items():
        for pair in pairwise(word):
            counts[pair] += count
    by_bytes = sorted(counts, reverse=ties == "largest")
    return [(*pair, counts[pair]) for pair in sorted(by_bytes, key=counts.get, reverse=True)]


def merge_word(word, left, right):
    merged = []
    for token in word:
        if merged and merged[-1] == left and token == right:
            merged[-1] = left + right
        else:
            merged.append(token)
    return tuple(merged)


def merge_words(words, left, right):
    return {merge_word(word, left, right): count for word, count in words.items()}


def plain_merges(words, most, min_frequency=2, ties="smallest"):
    merges = []
    while len(merges) < most and (pairs := ranked_pairs(words, ties)) and pairs[0][2] >= min_frequency:
        merges.append(pairs[0][:2])
        words = merge_words(words, *merges[-1])
    return merges


def pairs_of(result):
    return [(merge.left, merge.right) for merge in result.merges]
