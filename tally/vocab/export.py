"""Writing a vocabulary for other libraries. They give our ids, or the export is refused."""

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from tally.display import printable, to_text
from tally.vocab.errors import CannotExport
from tally.vocab.lines import b64_encode
from tally.vocab.normalising import DIGIT, DIGIT_PLACEHOLDER
from tally.vocab.parts import last_merge
from tally.vocab.splits import CL100K
from tally.vocab.vocab import Vocab

# GPT-2's way to write bytes as text: visible Latin-1 stands for itself, and the rest follow from U+0100.
_INVISIBLE = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_MADE_VISIBLE = {byte: 0x100 + number for number, byte in enumerate(_INVISIBLE)}

_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}
_NORMALISERS = {
    "nfkc": {"type": "NFKC"},
    "lower": {"type": "Lowercase"},
    "digits": {"type": "Replace", "pattern": {"Regex": DIGIT}, "content": DIGIT_PLACEHOLDER},
}


def to_tiktoken(vocab: Vocab, *, ranks_only: bool = False) -> str:
    """A `.tiktoken` file. `ranks_only` is a promise to give its reader the pattern and specials apart."""
    tables, target = vocab.view(), "a .tiktoken file"
    if vocab.normaliser.steps or tables.symbols:
        setting = "normalisation" if vocab.normaliser.steps else "symbols"
        raise CannotExport(f"{target} cannot hold {setting}. A tokenizer.json can.")
    ids = [tables.ids[token] for token in _in_order_of_merging(vocab, target)]
    if ids != sorted(ids):
        raise CannotExport(f"{target} cannot hold ranks in another order than the ids. A tokenizer.json can.")
    if not ranks_only and (tables.specials or vocab.split != CL100K):
        setting = "specials" if vocab.split == CL100K else f"the split pattern of {vocab.split.name}"
        raise CannotExport(
            f"{target} cannot hold {setting}. Ask for the ranks only (--ranks-only) and give tiktoken "
            "the pattern and specials yourself, or write a tokenizer.json."
        )
    by_id = sorted(tables.ids, key=tables.ids.__getitem__)
    return "".join(f"{b64_encode(token)} {tables.ids[token]}\n" for token in by_id)


def to_tokenizer_json(vocab: Vocab) -> str:
    """A Hugging Face `tokenizer.json`."""
    tables = vocab.view()
    pairs = [last_merge(token, tables.ranks) for token in _in_order_of_merging(vocab, "a tokenizer.json")]
    ids = {_spelt(token): id_ for token, id_ in tables.ids.items()}
    literals = _literals(vocab, ids, whole_pieces=None in pairs)
    # In Oniguruma, the library's regex engine, `$` is the end of any line.
    pattern = {"Regex": vocab.split.pattern.replace("$", r"\z")}
    split = {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}
    steps = [_NORMALISERS[step] for step in vocab.normaliser.steps]
    document = {
        "version": "1.0",
        "added_tokens": [
            {"id": id_, "content": text, "special": text.encode() in tables.specials}
            | dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
            for text, id_ in literals.items()
        ],
        "normalizer": {"type": "Sequence", "normalizers": steps} if steps else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, _BYTE_LEVEL]},
        "decoder": _decoder(literals),
        "model": {
            "type": "BPE",
            "ignore_merges": None in pairs,
            # The library renumbers an added token that the model does not list.
            "vocab": ids | literals,
            "merges": [list(map(_spelt, pair)) for pair in pairs if pair],
        },
    }
    return json.dumps(document, ensure_ascii=False) + "\n"


def _in_order_of_merging(vocab: Vocab, target: str) -> list[bytes]:
    ranks = vocab.view().ranks
    merged = sorted((token for token in ranks if len(token) > 1), key=ranks.__getitem__)
    for first, second in pairwise(merged):
        if ranks[first] == ranks[second]:
            raise CannotExport(
                f"{target} cannot hold two tokens of one rank, as `{printable(first)}` and "
                f"`{printable(second)}` are. Give them different ranks."
            )
    return merged


def _spelt(token: bytes) -> str:
    return token.decode("latin-1").translate(_MADE_VISIBLE)


def _literals(vocab: Vocab, ids: Mapping[str, int], whole_pieces: bool) -> dict[str, int]:
    """The specials and symbols as text, in the order of their ids."""
    tables = vocab.view()
    literals: dict[str, int] = {}
    for literal, id_ in sorted({**tables.specials, **tables.symbols}.items(), key=lambda item: item[1]):
        text = to_text(literal)
        if literal.decode(errors="ignore") != text:
            problem = "it is not UTF-8"
        elif tables.tokens[id_] != literal:
            problem = f"it shares its id with `{printable(tables.tokens[id_])}`"
        elif ids.get(text, id_) != id_:
            problem = f"that is how such a file spells token {ids[text]}"
        elif whole_pieces and text not in ids and vocab.split.pieces(text) == [text]:
            problem = "ordinary text could give its id"
        else:
            literals[text] = id_
            continue
        raise CannotExport(
            f"a tokenizer.json cannot hold the literal `{printable(literal)}`: {problem}. "
            "A tally-vocab file can."
        )
    return literals


def _decoder(literals: Mapping[str, int]) -> dict[str, Any]:
    """The library takes the `é` of a literal for the byte that it spells, so such literals are respelt."""
    spelling = set(_spelt(bytes(range(256))))
    respellings = [
        {"type": "Replace", "pattern": {"Regex": rf"\A{_escaped(text)}\z"}, "content": _spelt(text.encode())}
        for text in literals
        if not text.isascii() and set(text) <= spelling
    ]
    return {"type": "Sequence", "decoders": [*respellings, _BYTE_LEVEL]} if respellings else _BYTE_LEVEL


def _escaped(text: str) -> str:
    return "".join(rf"\u{ord(character):04x}" for character in text)
