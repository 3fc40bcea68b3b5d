"""Flags that several commands share."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

import click

from tally.vocab.bundled import DEFAULT_VOCAB
from tally.vocab.tokenizer import Tokenizer
from tally.workspace.counters import open_tokenizer

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def combine(*decorators: Decorator) -> Decorator:
    """Several options as one, in this order in `--help`."""
    return lambda command: reduce(
        lambda decorated, decorate: decorate(decorated), reversed(decorators), command
    )


vocab_options = combine(
    click.option(
        "--vocab",
        metavar="NAME",
        help=f"A bundled vocabulary, estimate@N, a file or a model's folder.  [default: {DEFAULT_VOCAB}]",
    ),
    click.option("--model", metavar="NAME", help="Count as this model does."),
)

specials_option = click.option(
    "--specials", is_flag=True, help="Read literals such as <|endoftext|> as one token."
)


def chosen_vocab(vocab: str | None, model: str | None, default: str = DEFAULT_VOCAB) -> str:
    if model is None:
        return default if vocab is None else vocab
    if vocab is not None:
        raise click.UsageError("Give --vocab or --model, not both.")
    from tally.chat.models import find_model

    return find_model(model).vocab


def chosen_tokenizer(vocab: str | None, model: str | None) -> Tokenizer:
    name = chosen_vocab(vocab, model)
    if (tokenizer := open_tokenizer(name)) is None:
        raise click.UsageError(
            f"{model or name} is counted by an estimate, which has no tokens. Name a vocabulary."
        )
    return tokenizer
