import click

from tally.cli.inputs import Source
from tally.cli.options import chosen_tokenizer, vocab_options
from tally.cli.output import note, print_bytes
from tally.vocab.functions import parse_ids
from tally.vocab.vocab import Vocab


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@vocab_options
def command(ids: tuple[str, ...], vocab: str | None, model: str | None) -> None:
    """Print the bytes of token ids, given as arguments or on standard input.

    The ids may be separated by spaces or commas, or be a JSON list.
    """
    text = " ".join(ids) if ids else Source().read().decode()
    tokenizer = chosen_tokenizer(vocab, model)
    print_bytes(tokenizer.decode_ids(parse_ids(text)))
    if isinstance(tokenizer, Vocab) and tokenizer.normaliser.steps:
        note(tokenizer.normaliser.warning)
