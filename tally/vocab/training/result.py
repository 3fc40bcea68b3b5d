"""What training learnt, and the `tally-train` file that records it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import NamedTuple

from tally.display import plural, to_bytes
from tally.vocab import writer
from tally.vocab.bundled import BUNDLED
from tally.vocab.errors import VocabError
from tally.vocab.formats import build_vocab
from tally.vocab.lines import b64_encode
from tally.vocab.splits import SPLITS
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Stop
from tally.vocab.training.textbook import Textbook, alphabet_of
from tally.vocab.unicode import unicode_version
from tally.vocab.vocab import Vocab

PLAIN_SETTINGS: dict[str, type] = {
    "ties": str,
    "first_lines": int,
    "first_bytes": int,
    "min_piece_count": int,
    "min_saving": float,
    "sample_merges": float,
    "seed": int,
}
"""Those that a v2 file gives as `name value`, where they differ from the default."""


class Merge(NamedTuple):
    rank: int
    """Also the new token's id."""
    merged: bytes
    left: bytes
    right: bytes


def train_format_header(version: int = 1) -> str:
    return f"# tally-train v{version}"


def first_merge_id(settings: Settings, characters: str) -> int:
    if settings.textbook:
        return len(alphabet_of(characters))
    if settings.base:
        tables = settings.base.view()
        return max(max(tables.tokens), max(tables.ranks.values())) + 1
    return 256


@dataclass(frozen=True)
class TrainResult:
    settings: Settings
    merges: tuple[Merge, ...] = field(repr=False)
    corpus_bytes: int
    corpus_words: int
    """The distinct pieces."""
    characters: str = field(default="", repr=False)
    """The textbook variant's alphabet."""
    unicode: str = field(default=unicode_version(), compare=False)
    stop: Stop | None = field(default=None, compare=False)
    """The file does not record it."""

    @property
    def vocab_size(self) -> int:
        """As requested. `token_count` is what was reached."""
        return self.settings.vocab_size

    @property
    def min_frequency(self) -> int:
        return self.settings.min_frequency

    @property
    def token_count(self) -> int:
        base = self.settings.base
        before = base.token_count() if base else first_merge_id(self.settings, self.characters)
        return before + len(self.merges) + len(self.settings.new_literals)

    @cached_property
    def vocab(self) -> Vocab:
        settings, base = self.settings, self.settings.base
        if settings.textbook:
            raise VocabError(
                "a textbook vocabulary loses white space, so it cannot count or be exported. "
                "Try it with `tally vocab study`, or train again without the textbook variant."
            )
        base = base or build_vocab([bytes([byte]) for byte in range(256)], {})
        tables = base.view()
        merged = {merge.merged: merge.rank for merge in self.merges}
        specials, symbols = self.literal_ids(settings.specials), self.literal_ids(settings.symbols)
        return build_vocab(
            {id_: token for token, id_ in (merged | specials | symbols).items()} | dict(tables.tokens),
            {**tables.ranks, **merged},
            {**tables.specials, **specials}.items(),
            split=SPLITS[str(settings.split)],
            normaliser=settings.normaliser,
            symbols={**tables.symbols, **symbols}.items(),
            unicode=self.unicode,
        )

    @cached_property
    def textbook(self) -> Textbook:
        if not self.settings.textbook:
            raise VocabError("this vocabulary is byte-level, not the textbook variant. Use its `vocab`.")
        merged = [merge.merged for merge in self.merges]
        return Textbook(self.characters, merged, self.settings.end_mark, self.settings.normaliser)

    def summary(self) -> str:
        made = f"{plural(len(self.merges), 'merge')}, {plural(self.token_count, 'token')} in all."
        return f"{made} Stopped because {self.stop}." if self.stop else made

    def facts(self) -> dict[str, object]:
        """How it was trained, beyond what its vocabulary shows. Defaults are left out."""
        settings = self.settings
        facts = {
            "tokens": self.token_count,
            "corpus_bytes": self.corpus_bytes,
            "distinct_pieces": self.corpus_words,
            "size_asked_for": self.vocab_size,
            "min_frequency": self.min_frequency,
            **self._changed([*PLAIN_SETTINGS, "once_per_document", "normalise", "textbook"]),
        }
        if settings.base:
            facts["extends"] = settings.base.name
        if settings.textbook:
            facts |= {"end_mark": settings.end_mark, "characters": len(self.characters)}
        return facts

    def to_text(self) -> str:
        """A `tally-train` file: v1 wherever that can say it all."""
        settings, base = self._setting_lines(), self.settings.base
        fits_v1 = settings == writer.V1_SETTINGS and not base
        lines = [
            train_format_header(1 if fits_v1 else 2),
            f"# unicode {self.unicode}",
            f"# corpus_bytes {self.corpus_bytes}",
            f"# corpus_words {self.corpus_words}",
            f"# vocab_size {self.vocab_size}",
            f"# min_frequency {self.min_frequency}",
            f"# tokens {self.token_count}",
            *([] if fits_v1 else settings),
            "[merges]",
            *(f"{rank} {' '.join(map(b64_encode, tokens))}" for rank, *tokens in self.merges),
            "[specials]",
            *writer.literal_lines(self.literal_ids(self.settings.specials)),
        ]
        embedded = f"[base]\n{base.to_text()}" if base and base.name not in BUNDLED else ""
        return "\n".join(lines) + "\n" + embedded

    def literal_ids(self, texts: Iterable[str | bytes]) -> dict[bytes, int]:
        """A literal that is a token already keeps its id, and the others follow the merges."""
        first = first_merge_id(self.settings, self.characters) + len(self.merges)
        new_ids = {literal: id_ for id_, literal in enumerate(self.settings.new_literals, first)}
        base = self.settings.base
        return {
            literal: new_ids.get(literal) or (base.id_of(literal) if base else literal[0]) or 0
            for literal in map(to_bytes, texts)
        }

    def _changed(self, names: Iterable[str]) -> dict[str, object]:
        defaults = {setting.name: setting.default for setting in fields(self.settings)}
        return {name: value for name in names if (value := getattr(self.settings, name)) != defaults[name]}

    def _setting_lines(self) -> list[str]:
        settings = self.settings
        lines = writer.setting_lines(
            SPLITS[str(settings.split)], settings.normaliser, self.literal_ids(settings.symbols)
        )
        lines += [f"{name} {value}" for name, value in self._changed(PLAIN_SETTINGS).items()]
        if settings.once_per_document:
            lines.append("once_per_document true")
        if settings.base and settings.base.name in BUNDLED:
            lines.append(f"base {settings.base.name}")
        if settings.textbook:
            lines.append(f"textbook {b64_encode(to_bytes(settings.end_mark))}")
            lines += [f"character {b64_encode(to_bytes(character))}" for character in self.characters]
        return lines
