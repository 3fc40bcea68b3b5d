"""What a column of the Tokens page counts with."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tally.chat.models import Model, find_model
from tally.vocab.tokenizer import Tokenizer
from tally.workspace.counters import open_counter, open_tokenizer
from tally_gui.figures import figure


class Choice(NamedTuple):
    vocab: str
    """As a workspace names it, or the label of one that is only in memory."""
    tokenizer: Tokenizer | None
    """None for an estimate, which has a count but no tokens."""
    model: Model | None = None

    def counter(self, specials: bool) -> Callable[[bytes], int]:
        if self.tokenizer:
            return partial(self.tokenizer.count_bytes, specials=specials)
        return open_counter(self.vocab).count_bytes

    def figure(self, tokens: int) -> str:
        return figure(tokens, exact=self.tokenizer is not None)


def load_choice(name: str, is_model: bool) -> Choice:
    """Slow the first time, and so for a job."""
    model = find_model(name) if is_model else None
    vocab = model.vocab if model else name
    return Choice(vocab, open_tokenizer(vocab), model)
