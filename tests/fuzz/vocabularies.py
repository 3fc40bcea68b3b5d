"""Fuzz the readers of `tally-vocab`, `tally-train` and `.tiktoken` files. Needs atheris.

    python -m tests.fuzz.vocabularies -max_total_time=600

A file must raise one of our errors, or load as something that encodes, decodes and is written back whole.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["tally"]):
    import tally
    from tally.display import to_text
    from tally.vocab.formats import load, load_tiktoken
    from tally.vocab.lines import b64_encode
    from tally.vocab.training.recipe import load_train

SAMPLE = b"hello yellow 12<s>\n\xff"

# Each stands for the lines of the 256 bytes, where nearly all mutations would otherwise be spent.
SHORTHANDS = {
    "@": "".join(f"{byte} {byte} {b64_encode(bytes([byte]))}\n" for byte in range(256)),
    "%": "".join(f"{b64_encode(bytes([byte]))} {byte}\n" for byte in range(256)),
}


def seeds():
    def train(size=262, specials=("<s>",), **settings):
        return tally.train([SAMPLE * 2], size, 1, specials, **settings)

    plain = train()
    options = train(normalise=["nfkc", "digits"], symbols=["12", "\n"], split="o200k_base", ties="largest")
    recipes = [
        plain,
        options,
        train(
            first_lines=2, first_bytes=99, once_per_document=True, min_saving=0.01, sample_merges=1, seed=3
        ),
        train(266, base=plain.vocab, symbols=["el"]),
        train(22, (), textbook=True),
    ]
    texts = [result.to_text() for result in (*recipes, plain.vocab, options.vocab)]
    return [*(text.replace(SHORTHANDS["@"], "@") for text in texts), "%ZWw= 256\nZWxs 300\n"]


def check(data):
    text = to_text(data)
    for shorthand, lines in SHORTHANDS.items():
        text = text.replace(shorthand, lines, 1)
    try:
        read = load_train if "train" in text[:20] else load if text.startswith("#") else load_tiktoken
        loaded = read(text)
    except tally.TallyError:
        return
    if read is load_train:
        assert load_train(loaded.to_text()).to_text() == loaded.to_text()
        if loaded.settings.textbook:
            loaded.textbook.decode(loaded.textbook.encode(SAMPLE))
            return
        assert loaded.vocab.token_count() == loaded.token_count
        loaded = loaded.vocab
    assert load(loaded.to_text()).name == loaded.name
    decoded = loaded.decode_ids(loaded.encode_ordinary_bytes(SAMPLE))
    assert decoded == SAMPLE or loaded.normaliser.steps


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds()):
            Path(folder, str(number)).write_bytes(seed.encode())
        atheris.Setup([*sys.argv, folder], check)
        atheris.Fuzz()
