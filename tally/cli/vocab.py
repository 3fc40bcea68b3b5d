import json
from pathlib import Path
from typing import Any

import click

from tally.cli.inputs import Source, decoding_options, sources, text_options
from tally.cli.options import chosen_tokenizer
from tally.cli.output import json_option, note, print_json
from tally.cli.training_io import (
    corpus_argument,
    corpus_encoding,
    corpus_of,
    open_vocab,
    progress_bar,
)
from tally.display import printable, to_text
from tally.files import check_output, write_atomic
from tally.vocab.export import to_tiktoken, to_tokenizer_json
from tally.vocab.stats import describe, measure_usage
from tally.vocab.study import encode_greedy, encode_with_dropout
from tally.vocab.training.recipe import read_recipe
from tally.vocab.training.result import TrainResult
from tally.vocab.training.settings import PRUNING_MEASURES
from tally.workspace.counters import names_a_file

_FORMATS = {".tiktoken": "tiktoken", ".json": "tokenizer.json"}
_MOST_LISTED = 8

vocab_argument = click.argument("name", metavar="VOCAB")
out_option = click.option("--out", type=Path, required=True, metavar="FILE", help="Where to write it.")


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Inspect, convert, prune and compare vocabularies. VOCAB is a bundled name or a file."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@command.command()
@vocab_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a vocabulary's facts, and how it was trained."""
    recipe = _recipe(name)
    facts: dict[str, Any] = {}
    if not (recipe and recipe.settings.textbook):
        facts = describe(recipe.vocab if recipe else open_vocab(name))._asdict()
    facts |= recipe.facts() if recipe else {}
    if as_json:
        return print_json(facts)
    facts.pop("pattern", None)
    return _print_table(
        [[key.replace("_", " "), _cell(value)] for key, value in facts.items()], numbers=False
    )


@command.command()
@vocab_argument
@out_option
@click.option(
    "--to",
    type=click.Choice(["tally-vocab", *_FORMATS.values()]),
    help="The format.  [default: by --out's ending, else tally-vocab]",
)
@click.option("--ranks-only", is_flag=True, help="Write a .tiktoken without the split pattern and specials.")
def convert(name: str, out: Path, to: str | None, ranks_only: bool) -> None:
    """Write a tally-vocab, .tiktoken or tokenizer.json file."""
    to = to or _FORMATS.get(out.suffix.lower())
    if ranks_only and to != "tiktoken":
        raise click.UsageError("--ranks-only has no effect except on a .tiktoken file.")
    vocab = open_vocab(name)
    check_output(out, [name])
    if to == "tiktoken":
        text = to_tiktoken(vocab, ranks_only=ranks_only)
    else:
        text = to_tokenizer_json(vocab) if to == "tokenizer.json" else vocab.to_text()
    write_atomic(out, text.encode())
    if ranks_only:
        note("The file lacks the pattern and specials. `tally vocab show --json` gives both.")


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="VOCAB...")
@text_options
@json_option
def compare(
    names: tuple[str, ...],
    more_files: tuple[str, ...],
    text: str | None,
    encoding: str | None,
    raw: bool,
    as_json: bool,
) -> None:
    """Compare vocabularies on a file, a text or standard input."""
    tokenizers = [chosen_tokenizer(name, None) for name in names]
    data = _one(sources(more_files, text, encoding, raw)).read()
    usages = [measure_usage(tokenizer, data) for tokenizer in tokenizers]
    rows = [usage._asdict() | {"name": name} for name, usage in zip(names, usages, strict=True)]
    if as_json:
        return print_json(rows)
    heads = [key.replace("_", " ") for key in rows[0]]
    return _print_table([heads, *([_cell(value) for value in row.values()] for row in rows)], numbers=True)


@command.command()
@vocab_argument
@corpus_argument
@out_option
@click.option(
    "--by", type=click.Choice(PRUNING_MEASURES), default="use", show_default=True, help="The score."
)
@click.option("--threshold", type=int, metavar="N", help="Remove the tokens that score less than this.")
@click.option("--size", type=int, metavar="N", help="Remove the lowest until this many are left.")
@click.option("--map", "id_map", type=Path, metavar="FILE", help="Old ids to new.  [default: OUT.ids.json]")
@decoding_options
@json_option
def prune(
    name: str,
    files: tuple[str, ...],
    out: Path,
    id_map: Path | None,
    encoding: str | None,
    raw: bool,
    as_json: bool,
    **goal: Any,
) -> None:
    """Remove the tokens that a corpus needs least."""
    from tally.vocab.training import pruning  # the other commands start sooner without numpy

    vocab, id_map = open_vocab(name), id_map or Path(f"{out}.ids.json")
    if id_map.resolve() == out.resolve():
        raise click.UsageError("--out and --map name the same file.")
    for path in (out, id_map):
        check_output(path, [name, *files])
    with progress_bar() as on_progress:
        pruned = pruning.prune(
            vocab, corpus_of(files), encoding=corpus_encoding(encoding, raw), on_progress=on_progress, **goal
        )
    write_atomic(id_map, f"{json.dumps(pruned.new_ids, indent=0)}\n".encode())
    write_atomic(out, pruned.to_text().encode())
    if as_json:
        print_json({"before": vocab.token_count(), "tokens": pruned.vocab.token_count(), "map": str(id_map)})
    else:
        click.echo(f"{pruned.summary()} The new ids are in {printable(str(id_map))}.")


@command.command()
@vocab_argument
@click.argument("files", nargs=-1, metavar="[FILE]")
@text_options
@click.option("--greedy", is_flag=True, help="Always take the longest token that comes next.")
@click.option("--dropout", type=float, metavar="P", help="Pass over each merge with this probability.")
@click.option("--seed", type=int, metavar="N", help="For --dropout.  [default: 0]")
@json_option
def study(
    name: str,
    files: tuple[str, ...],
    more_files: tuple[str, ...],
    text: str | None,
    encoding: str | None,
    raw: bool,
    greedy: bool,
    dropout: float | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Encode greedily, with dropout or by a textbook vocabulary."""
    source, recipe = _one(sources(files + more_files, text, encoding, raw)), _recipe(name)
    textbook = recipe.textbook if recipe and recipe.settings.textbook else None
    if greedy + (dropout is not None) + (textbook is not None) != 1:
        raise click.UsageError("Give one of --greedy, --dropout and a vocabulary trained with --textbook.")
    if seed is not None and dropout is None:
        raise click.UsageError("--seed has no effect without --dropout.")
    data = source.read()
    if textbook:
        ids = textbook.encode(data)
        tokens, decoded = [textbook.tokens[id_] for id_ in ids], textbook.decode(ids)
    else:
        vocab = recipe.vocab if recipe else open_vocab(name)
        ids = (
            encode_greedy(vocab, data)
            if dropout is None
            else encode_with_dropout(vocab, data, dropout, seed or 0)
        )
        tokens, decoded = [to_text(vocab.decode_ids([id_])) for id_ in ids], to_text(vocab.decode_ids(ids))
    if as_json:
        return print_json({"exact": False, "ids": ids, "tokens": tokens, "decoded": decoded})
    click.echo("|".join(map(printable, tokens)))
    click.echo(" ".join(map(str, ids)))
    return note("For study: no model counts this way.")


def _recipe(name: str) -> TrainResult | None:
    return read_recipe(name) if names_a_file(name) and Path(name).is_file() else None


def _one(inputs: list[Source]) -> Source:
    if len(inputs) > 1:
        raise click.UsageError("Give one input.")
    return inputs[0]


def _cell(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3g}"
        case dict():
            return _cell([f"{literal} = {id_}" for literal, id_ in value.items()])
        case list() | tuple():
            more = f" and {len(value) - _MOST_LISTED:,} more" if len(value) > _MOST_LISTED else ""
            return ", ".join(map(_cell, value[:_MOST_LISTED])) + more or "none"
    return "unknown" if value is None else printable(str(value))


def _print_table(rows: list[list[str]], numbers: bool) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        cells = map(str.rjust, others, widths[1:]) if numbers else others
        click.echo("  ".join([first.ljust(widths[0]), *cells]))
