from typing import Any

import click

from tally.cli.inputs import Source, sources, text_options
from tally.cli.options import chosen_tokenizer, chosen_vocab, specials_option, vocab_options
from tally.cli.output import json_option, note, print_json
from tally.display import printable
from tally.workspace.counters import open_counter, open_tokenizer


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@text_options
@vocab_options
@specials_option
@click.option("--explain", is_flag=True, help="List each piece with its tokens.")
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
    explain: bool,
    as_json: bool,
) -> None:
    """Count the tokens in files, a text or standard input.

    One input prints only the number. Several print a line each, then the total.
    """
    inputs = sources(files + more_files, text, encoding, raw)
    if explain and len(inputs) > 1:
        raise click.UsageError("--explain takes one input.")
    name = chosen_vocab(vocab, model)
    counter = open_counter(name)
    tokenizer = chosen_tokenizer(vocab, model) if explain or specials else open_tokenizer(name)

    def count(source: Source) -> int:
        if tokenizer is None:
            return counter.count_bytes(source.read())
        return tokenizer.count_stream(source.blocks(), specials=specials)

    result: dict[str, Any] = {"counter": counter.name, "exact": counter.exact}
    if explain and tokenizer:
        pieces = tokenizer.piece_counts(inputs[0].read(), specials=specials)
        result |= {"tokens": sum(tokens for _, tokens in pieces), "pieces": pieces}
        lines = [f"piece\t{tokens}\t{printable(piece)}" for piece, tokens in pieces]
        lines.append(f"total\t{result['tokens']}")
    else:
        counts = [(source.name, count(source)) for source in inputs]
        result["tokens"] = sum(tokens for _, tokens in counts)
        result["inputs"] = [{"name": name, "tokens": tokens} for name, tokens in counts]
        lines = [f"{tokens}\t{printable(name)}" for name, tokens in [*counts, ("total", result["tokens"])]]
        lines = lines if len(counts) > 1 else [str(result["tokens"])]
    if as_json:
        return print_json(result)
    click.echo("\n".join(lines))
    if not counter.exact:
        note(f"This is an estimate ({counter.name}).")
    return None
