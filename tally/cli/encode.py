import click

from tally.cli.inputs import sources, text_options
from tally.cli.options import chosen_tokenizer, specials_option, vocab_options
from tally.cli.output import json_option, print_json


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]")
@text_options
@vocab_options
@specials_option
@json_option
def command(
    files: tuple[str, ...],
    more_files: tuple[str, ...],
    text: str | None,
    encoding: str | None,
    raw: bool,
    vocab: str | None,
    model: str | None,
    specials: bool,
    as_json: bool,
) -> None:
    """Print the token ids of a file, a text or standard input, separated by spaces."""
    source, *others = sources(files + more_files, text, encoding, raw)
    if others:
        raise click.UsageError("Give one input.")
    ids = chosen_tokenizer(vocab, model).encode_bytes(source.read(), specials=specials)
    if as_json:
        print_json(ids)
    else:
        click.echo(" ".join(map(str, ids)))
