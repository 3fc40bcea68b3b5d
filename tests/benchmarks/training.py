"""Training as a whole process, beside rustbpe and Hugging Face tokenizers, all on the same split pattern."""

import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tally.vocab.splits import CL100K
from tests.benchmarks.harness import TALLY, Row, corpus_file, run_process

# Both peers read batches of lines, and spread them over the cores. Each prints the size that it reached.
_READ = """
import sys
path, size, pattern = sys.argv[1], int(sys.argv[2]), sys.argv[3]
file = open(path, encoding="utf-8", newline="")
texts = iter(lambda: "".join(file.readlines(2**16)), "")
"""
PEERS = {
    "rustbpe": """
import rustbpe
tokenizer = rustbpe.Tokenizer()
tokenizer.train_from_iterator(texts, size, pattern=pattern)
print(tokenizer.vocab_size)
""",
    "tokenizers": r"""
from tokenizers import Regex, Tokenizer, models, trainers
from tokenizers.pre_tokenizers import ByteLevel, Sequence, Split
tokenizer = Tokenizer(models.BPE())
split = Split(Regex(pattern.replace("$", r"\z")), "isolated")
tokenizer.pre_tokenizer = Sequence([split, ByteLevel(add_prefix_space=False, use_regex=False)])
trainer = trainers.BpeTrainer(vocab_size=size, initial_alphabet=ByteLevel.alphabet(), show_progress=False)
tokenizer.train_from_iterator(texts, trainer)
print(tokenizer.get_vocab_size())
""",
}


def rows():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        english = corpus_file("english50")
        yield from _beside_peers("50 MB of English", english, 10_000, folder, at_least=1.3, within_mb=300)
        yield from _beside_peers("50 MB of English", english, 50_000, folder)
        yield from _beside_peers("10 MB of code", corpus_file("code"), 10_000, folder)
        yield from _beside_peers("10 MB of CJK", corpus_file("cjk"), 10_000, folder)

        tenth, run = folder / "tenth.txt", folder / "run.txt"
        tenth.write_bytes(english.read_bytes()[: 5 * 10**6].decode(errors="ignore").encode())
        small, large = (_train(path, 10_000, folder) for path in (tenth, english))
        yield Row("train, 10 times the corpus", large.seconds, within=11 * small.seconds)
        run.write_bytes(b"a" * 10**6)
        ours = _train(run, 10_000, folder)
        yield Row("train, 1 MB of one character", ours.seconds, within=10, peak_mb=ours.peak_mb)


def _train(path, size, folder):
    """With no floor, as the peers have none."""
    options = ["--vocab-size", str(size), "--min-frequency", "1", "--json", "--out", folder / "out.txt"]
    return run_process(TALLY, "train", path, *options)


def _peer(name, path, size):
    process = run_process(sys.executable, "-c", _READ + PEERS[name], path, str(size), CL100K.pattern)
    assert int(process.output) == size
    return process


def _beside_peers(text, path, size, folder, at_least=None, within_mb=None):
    rounds = [(_train(path, size, folder), _peer("rustbpe", path, size)) for _ in range(3)]
    ours, rustbpe = zip(*rounds, strict=True)
    assert json.loads(ours[0].output)["tokens"] == size
    work, seconds = f"train, {text} to {size:,} tokens", median(run.seconds for run in ours)
    peak_mb = max(run.peak_mb for run in ours)
    peer, peer_seconds = f"rustbpe ({rustbpe[0].peak_mb:.0f} MB)", median(run.seconds for run in rustbpe)
    yield Row(work, seconds, peer, peer_seconds, at_least, peak_mb=peak_mb, within_mb=within_mb)
    theirs = _peer("tokenizers", path, size)
    yield Row(work, seconds, f"tokenizers ({theirs.peak_mb:.0f} MB)", theirs.seconds, peak_mb=peak_mb)
