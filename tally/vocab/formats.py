"""Reading `tally-vocab` and `.tiktoken` files, and checking the tables of a new vocabulary."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tally.display import printable, to_bytes
from tally.vocab.errors import (
    DuplicateToken,
    EmptyToken,
    MalformedLine,
    MissingByteToken,
    SpecialOutOfRange,
    UnknownSection,
    VocabError,
)
from tally.vocab.lines import Line, read_lines
from tally.vocab.normalising import STEPS, UNCHANGED, Normaliser
from tally.vocab.splits import CL100K, SPLITS, Split
from tally.vocab.vocab import Vocab
from tally.vocab.writer import format_header


def build_vocab(
    tokens: Sequence[bytes] | Mapping[int, bytes],
    ranks: Mapping[bytes, int],
    specials: Iterable[tuple[str | bytes, int]] = (),
    *,
    split: Split = CL100K,
    normaliser: Normaliser = UNCHANGED,
    symbols: Iterable[tuple[str | bytes, int]] = (),
    unicode: str | None = None,
) -> Vocab:
    """A checked vocabulary. `tokens[id]` is each token's bytes, and includes specials and symbols."""
    by_id = tokens if isinstance(tokens, Mapping) else dict(enumerate(tokens))
    ids = _index(by_id)
    special_ids, symbol_ids = _check_literals(specials, by_id), _check_literals(symbols, by_id)
    for literal in special_ids.keys() & symbol_ids.keys():
        raise DuplicateToken(f"`{printable(literal)}` is both a special and a symbol")
    literals = special_ids | symbol_ids
    # A literal is ordinary text unless specials are asked for, so no merge may lead to one.
    ordinary = {token: id_ for token, id_ in ids.items() if token not in literals or len(token) == 1}
    for token, id_ in ordinary.items():
        if ranks.get(token, 0 if len(token) == 1 else -1) < 0:
            raise VocabError(f"token {id_} (`{printable(token)}`) needs a rank of 0 or more")
    return Vocab(
        ordinary,
        {token: ranks.get(token, id_) for token, id_ in ordinary.items()},
        special_ids.items(),
        split=split,
        normaliser=normaliser,
        symbols=symbol_ids.items(),
        special_ranks={literal: ranks[literal] for literal in literals if literal in ranks},
        unicode=unicode,
    )


def load(text: str) -> Vocab:
    """Read a `tally-vocab` file, v1 or v2."""
    lines = read_lines(text)
    first = next(lines, Line(1, ""))
    if first.text not in (format_header(1), format_header(2)):
        raise first.malformed(f"a vocabulary starts with `{format_header(1)}` or `{format_header(2)}`")
    is_v1 = first.text == format_header(1)
    settings, section = SettingLines(), None
    notes: dict[str, Line] = {}
    tokens: dict[int, bytes] = {}
    ranks: dict[bytes, int] = {}
    specials: list[tuple[bytes, int]] = []
    for line in lines:
        if line.text.startswith("#"):
            notes.setdefault(line.text[1:].strip().partition(" ")[0], line)
        elif line.text in ("[specials]", "[tokens]"):
            section = line.text
        elif line.text.startswith("["):
            raise UnknownSection(
                f"line {line.number}: expected [specials] or [tokens], found {printable(line.text)}"
            )
        elif section == "[tokens]":
            id_, rank, encoded = line.fields("<id> <rank> <base64>")
            token = _add_token(tokens, line, line.integer(id_), line.base64(encoded))
            ranks[token] = line.integer(rank)
        elif section == "[specials]":
            id_, encoded = line.fields("<id> <base64>")
            specials.append((line.base64(encoded), line.integer(id_)))
        elif is_v1:
            raise line.malformed("expected [specials] or [tokens] first")
        else:
            settings.read(line)
    unicode = notes["unicode"].text.split()[-1] if "unicode" in notes else None
    vocab = build_vocab(
        tokens,
        ranks,
        specials,
        split=settings.split,
        normaliser=settings.normaliser,
        symbols=settings.symbols,
        unicode=unicode,
    )
    if is_v1 and (gap := next((id_ for id_ in range(len(tokens)) if id_ not in tokens), None)) is not None:
        raise MalformedLine(f"no line has the id {gap}, and v1 allows no gaps")
    if (note := notes.get("tokens")) and note.integer(note.text.split()[-1]) != len(tokens):
        raise note.malformed(f"the file holds {len(tokens)} tokens, not that many. Was it cut short?")
    return vocab


def load_tiktoken(
    text: str, specials: Iterable[tuple[str | bytes, int]] = (), *, split: Split = CL100K
) -> Vocab:
    """Read a `.tiktoken` file. It names neither its specials nor its split pattern."""
    tokens: dict[int, bytes] = {}
    for line in read_lines(text):
        encoded, rank = line.fields("<base64> <rank>")
        _add_token(tokens, line, line.integer(rank), line.base64(encoded))
    if not tokens:
        raise MalformedLine("the file is empty")
    ranks = {token: id_ for id_, token in tokens.items()}
    literals = [(to_bytes(literal), id_) for literal, id_ in specials]
    for literal, id_ in literals:
        if id_ >= 0:
            tokens.setdefault(id_, literal)
    return build_vocab(tokens, ranks, literals, split=split)


@dataclass
class SettingLines:
    """What the lines before the first section of a v2 file have said so far."""

    split: Split = CL100K
    normaliser: Normaliser = UNCHANGED
    symbols: list[tuple[bytes, int]] = field(default_factory=list)

    def read(self, line: Line) -> None:
        match line.text.split():
            case ["split", name] if name in SPLITS:
                self.split = SPLITS[name]
            case ["normalise", step] if step in STEPS:
                self.normaliser = Normaliser.of([*self.normaliser.steps, step])
            case ["symbol", id_, literal]:
                self.symbols.append((line.base64(literal), line.integer(id_)))
            case _:
                raise line.malformed(
                    f"`{printable(line.text[:40])}` is no setting. Is the file from a newer tally?"
                )


def _add_token(tokens: dict[int, bytes], line: Line, id_: int, token: bytes) -> bytes:
    if id_ in tokens:
        raise DuplicateToken(f"line {line.number}: the id {id_} is used twice")
    tokens[id_] = token
    return token


def _index(tokens: Mapping[int, bytes]) -> dict[bytes, int]:
    ids: dict[bytes, int] = {}
    for id_, token in tokens.items():
        if not token:
            raise EmptyToken(f"token {id_} is empty")
        if ids.setdefault(token, id_) != id_:
            raise DuplicateToken(f"tokens {ids[token]} and {id_} are both `{printable(token)}`")
    for byte in range(256):
        if bytes([byte]) not in ids:
            raise MissingByteToken(f"no token is the single byte {byte} (0x{byte:02X}). All 256 are needed")
    return ids


def _check_literals(
    pairs: Iterable[tuple[str | bytes, int]], tokens: Mapping[int, bytes]
) -> dict[bytes, int]:
    literals: dict[bytes, int] = {}
    for text, id_ in pairs:
        literal = to_bytes(text)
        if not literal:
            raise EmptyToken(f"special {id_} is empty")
        if id_ not in tokens:
            raise SpecialOutOfRange(f"special `{printable(literal)}` has the id {id_}, which no token has")
        if literals.setdefault(literal, id_) != id_:
            raise DuplicateToken(f"specials {literals[literal]} and {id_} are both `{printable(literal)}`")
    for literal, id_ in literals.items():
        # Two literals may share an id, as in o200k_harmony, but a literal may not take an ordinary token's.
        if literals.get(tokens[id_]) != id_:
            raise DuplicateToken(
                f"the id {id_} is both `{printable(tokens[id_])}` and `{printable(literal)}`"
            )
    return literals
