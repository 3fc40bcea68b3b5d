"""Reading and checking a `tally-train` file."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from tally.display import printable, to_bytes, to_text
from tally.files import StrPath, read_text
from tally.vocab.bundled import BUNDLED, get_vocab
from tally.vocab.errors import DuplicateToken, MalformedLine, SpecialOutOfRange, UnknownSection, VocabError
from tally.vocab.formats import SettingLines, load
from tally.vocab.lines import Line, read_lines
from tally.vocab.training.result import (
    PLAIN_SETTINGS,
    Merge,
    TrainResult,
    first_merge_id,
    train_format_header,
)
from tally.vocab.training.settings import Settings
from tally.vocab.training.textbook import alphabet_of
from tally.vocab.unicode import unicode_version

_SECTIONS = ("[merges]", "[specials]")


def read_recipe(path: StrPath) -> TrainResult | None:
    """None for a file of another kind."""
    text = read_text(path)
    if not text.lstrip().startswith("# tally-train"):
        return None
    try:
        return load_train(text)
    except VocabError as error:
        raise type(error)(f"{path}: {error}") from None


def load_train(text: str) -> TrainResult:
    """Read a `tally-train` file, v1 or v2."""
    lines = read_lines(text)
    first = next(lines, Line(1, ""))
    if first.text not in (train_format_header(1), train_format_header(2)):
        raise first.malformed(
            f"a recipe starts with `{train_format_header(1)}` or `{train_format_header(2)}`"
        )
    is_v1 = first.text == train_format_header(1)
    head = _Head()
    sections: dict[str, list[Line]] = {name: [] for name in _SECTIONS}
    section = None
    for line in lines:
        if line.text.startswith("#"):
            head.notes.setdefault(line.text[1:].strip().partition(" ")[0], line)
        elif line.text in _SECTIONS:
            section = sections[line.text]
        elif line.text == "[base]" and not is_v1:
            # The rest is a vocabulary file. Empty lines stand in for ours, so errors name the right line.
            head.keywords["base"] = load("\n".join([""] * line.number + text.splitlines()[line.number :]))
            break
        elif line.text.startswith("["):
            raise UnknownSection(
                f"line {line.number}: expected [merges] or [specials], found {printable(line.text[:40])}"
            )
        elif section is not None:
            section.append(line)
        elif is_v1:
            raise line.malformed("expected [merges] or [specials] first")
        else:
            head.read(line)

    specials = dict(map(_read_special, sections["[specials]"]))
    if len(specials) < len(sections["[specials]"]):
        raise DuplicateToken(f"line {sections['[specials]'][-1].number}: a special is listed twice")
    settings, characters = head.settings(sorted(specials, key=specials.__getitem__)), "".join(head.characters)
    result = TrainResult(
        settings,
        tuple(_read_merges(sections["[merges]"], settings, characters)),
        head.number("corpus_bytes"),
        head.number("corpus_words"),
        characters,
        head.notes["unicode"].text.split()[-1] if "unicode" in head.notes else unicode_version(),
    )
    written = specials | dict(head.shared.symbols)
    for literal, id_ in result.literal_ids(written).items():
        if written[literal] != id_:
            raise SpecialOutOfRange(
                f"`{printable(literal)}` has the id {written[literal]}, where {id_} is due"
            )
    if head.number("tokens") != result.token_count:
        raise head.notes["tokens"].malformed(
            f"the file holds {result.token_count} tokens, not that many. Was it cut short?"
        )
    return result


class _Head:
    """What the lines before the first section have said so far."""

    def __init__(self) -> None:
        self.notes: dict[str, Line] = {}
        self.keywords: dict[str, Any] = {}
        self.characters: dict[str, None] = {}
        self.shared = SettingLines()

    def read(self, line: Line) -> None:
        match line.text.split():
            case [name, value] if name in PLAIN_SETTINGS:
                try:
                    self.keywords[name] = PLAIN_SETTINGS[name](value)
                except ValueError:
                    raise line.malformed(f"{name} must be a number") from None
            case ["once_per_document", "true"]:
                self.keywords["once_per_document"] = True
            case ["base", name] if name in BUNDLED:
                self.keywords["base"] = get_vocab(name)
            case ["textbook", end_mark]:
                self.keywords |= {"textbook": True, "end_mark": to_text(line.base64(end_mark))}
            case ["character", encoded]:
                character = to_text(line.base64(encoded))
                if len(character) != 1 or character.isspace() or character in self.characters:
                    raise line.malformed("expected one new character that is not white space")
                self.characters[character] = None
            case _:
                self.shared.read(line)

    def number(self, name: str) -> int:
        if name not in self.notes:
            raise MalformedLine(f"the line `# {name} <number>` is missing")
        with suppress(ValueError):
            return int(self.notes[name].text.split()[-1])
        raise self.notes[name].malformed(f"expected `# {name} <number>`")

    def settings(self, specials: list[bytes]) -> Settings:
        return Settings(
            self.number("vocab_size"),
            self.number("min_frequency"),
            specials,
            split=self.shared.split.name,
            normalise=self.shared.normaliser.steps,
            symbols=[literal for literal, _ in self.shared.symbols],
            **self.keywords,
        )


def _read_special(line: Line) -> tuple[bytes, int]:
    id_, literal = line.fields("<id> <base64>")
    return line.base64(literal), line.integer(id_)


def _read_merges(lines: list[Line], settings: Settings, characters: str) -> Iterable[Merge]:
    if settings.textbook:
        known = set(map(to_bytes, alphabet_of(characters)))
    else:
        known = set(settings.base.view().ids) if settings.base else {bytes([byte]) for byte in range(256)}
    literals = set(settings.literals)
    for due, line in enumerate(lines, first_merge_id(settings, characters)):
        rank, *tokens = line.fields("<rank> <merged> <left> <right>")
        merge = Merge(line.integer(rank), *map(line.base64, tokens))
        if merge.rank != due:
            raise line.malformed(f"expected the rank {due}, found {merge.rank}")
        if merge.merged != merge.left + merge.right:
            raise line.malformed("the merged token is not the left one followed by the right one")
        if merge.left not in known or merge.right not in known:
            raise line.malformed("a merge may only join tokens that come before it")
        if merge.merged in known or merge.merged in literals:
            raise DuplicateToken(f"line {line.number}: `{printable(merge.merged)}` is a token already")
        known.add(merge.merged)
        yield merge
