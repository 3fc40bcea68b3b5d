"""BPE as the textbooks teach it: words split at white space, spelt in characters, with an end mark.

    low lower  ->  l o w </w>   l o w e r </w>

It loses the white space and any character that training never saw, so it is never a counter.
Inside, the end mark is a space: the one character that no word can hold.
"""

from collections.abc import Iterable, Sequence

from tally.display import to_bytes, to_text
from tally.vocab.errors import VocabError
from tally.vocab.merge import merge_piece
from tally.vocab.normalising import UNCHANGED, Normaliser

END = " "
UNKNOWN, UNKNOWN_ID = "[UNK]", 0


def alphabet_of(characters: str) -> list[str]:
    """The first tokens. The name of the unknown one could be a word's, so here it is empty."""
    return ["", END, *characters]


class Textbook:
    def __init__(
        self, characters: str, merged: Sequence[bytes], end_mark: str, normaliser: Normaliser = UNCHANGED
    ) -> None:
        spellings = [*alphabet_of(characters), *map(to_text, merged)]
        self.ids = {spelling: id_ for id_, spelling in enumerate(spellings)}
        """By each token's inner spelling. Ids follow the order of the merges, so they are the ranks too."""
        self.tokens = tuple(spelling.replace(END, end_mark) or UNKNOWN for spelling in spellings)
        self._texts = {id_: spelling or UNKNOWN for id_, spelling in enumerate(spellings)}
        self._normaliser = normaliser

    def encode(self, text: str | bytes) -> list[int]:
        words = to_text(self._normaliser.apply(to_bytes(text))).split()
        tokens = {word: merge_piece(word + END, self.ids) for word in set(words)}
        return [self.ids.get(token, UNKNOWN_ID) for word in words for token in tokens[word]]

    def decode(self, ids: Iterable[int]) -> str:
        """The words, with one space between them."""
        try:
            return "".join(self._texts[id_] for id_ in ids).removesuffix(END)
        except KeyError as error:
            raise VocabError(f"this textbook vocabulary has no token with the id {error}") from None
