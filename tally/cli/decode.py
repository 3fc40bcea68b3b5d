import click

from tally.cli.inputs import Source
from tally.cli.options import chosen_tokenizer, vocab_options
from tally.cli.output import print_bytes
from tally.vocab.functions import parse_ids


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@vocab_options
def command(ids: tuple[str, ...], vocab: str | None, model: str | None) -> None:
    """Print the bytes of token ids, given as arguments or on standard input.

    The ids may be separated by spaces or commas, or be a JSON list.
    """
    text = " ".join(ids) if ids else Source().read().decode()
    print_bytes(chosen_tokenizer(vocab, model).decode_ids(parse_ids(text)))
