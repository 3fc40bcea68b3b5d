import sys
from pathlib import Path
from typing import Any

import click

from tally.cli.inputs import decoding_options
from tally.cli.output import json_option, note, print_json
from tally.cli.training_io import (
    corpus_argument,
    corpus_encoding,
    corpus_of,
    open_vocab,
    progress_bar,
)
from tally.files import check_output, write_atomic
from tally.vocab.normalising import STEPS
from tally.vocab.training.settings import END_MARK, Settings
from tally.vocab.training.steps import TIE_RULES, Step
from tally.vocab.training.trainer import train_with

_RUNNERS_UP = 3


@click.command(context_settings={"token_normalize_func": lambda word: word.replace("normalize", "normalise")})
@corpus_argument
@click.option("--vocab-size", type=int, required=True, metavar="N", help="The tokens to end with, all told.")
@click.option("--out", type=Path, required=True, metavar="FILE", help="Where to write the tally-train file.")
@click.option("--min-frequency", type=int, metavar="N", help="Stop at a pair rarer than this.  [default: 2]")
@click.option("--special", "specials", multiple=True, metavar="TEXT", help="Add a special. Repeatable.")
@click.option("--symbol", "symbols", multiple=True, metavar="TEXT", help="Always one token. Repeatable.")
@click.option("--split", metavar="NAME", help="Split as this vocabulary does.  [default: cl100k_base]")
@click.option("--ties", type=click.Choice(TIE_RULES), help="Which bytes win a tie.  [default: smallest]")
@click.option("--first-lines", type=int, metavar="N", help="Train on the first N lines.")
@click.option("--first-bytes", type=int, metavar="N", help="Train on the first N bytes.")
@click.option("--min-piece-count", type=int, metavar="N", help="Leave out pieces rarer than this.")
@click.option("--once-per-document", is_flag=True, help="Count a piece once in each file.")
@click.option("--normalise", type=click.Choice(STEPS), multiple=True, help="Rewrite the text. Repeatable.")
@click.option("--min-saving", type=float, metavar="SHARE", help="Stop when a merge saves less, as in 0.001.")
@click.option("--sample-merges", type=float, metavar="P", help="How likely a merge is drawn by frequency.")
@click.option("--seed", type=int, metavar="N", help="For --sample-merges.  [default: 0]")
@click.option("--extend", metavar="VOCAB", help="Add to this vocabulary, keeping its ids.")
@click.option("--textbook", is_flag=True, help="Words, characters and an end mark, for teaching.")
@click.option("--end-mark", metavar="TEXT", help=f"For --textbook.  [default: {END_MARK}]")
@decoding_options
@click.option("--workers", type=int, metavar="N", help="Processes that count.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Count on this Dask cluster.")
@click.option("--log-merges", is_flag=True, help="Describe each merge on standard error.")
@json_option
def command(
    files: tuple[str, ...],
    out: Path,
    extend: str | None,
    encoding: str | None,
    raw: bool,
    workers: int | None,
    scheduler: str | None,
    log_merges: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a vocabulary on files, folders or standard input. Any command takes the result as --vocab."""
    given = {name: value for name, value in options.items() if value is not None}
    settings = Settings(**given, base=None if extend is None else open_vocab(extend))
    check_output(out, files)

    def log(step: Step) -> None:
        print(step.log_line(settings.ties), file=sys.stderr)  # click would write past the bar

    with progress_bar() as on_progress:
        result = train_with(
            settings,
            corpus_of(files),
            encoding=corpus_encoding(encoding, raw),
            workers=workers,
            scheduler=scheduler,
            on_progress=on_progress,
            on_step=log if log_merges else None,
            runners_up=_RUNNERS_UP if log_merges else 0,
        )
    write_atomic(out, result.to_text().encode())
    if as_json:
        assert result.stop
        print_json(
            {
                "merges": len(result.merges),
                "tokens": result.token_count,
                "corpus_bytes": result.corpus_bytes,
                "distinct_pieces": result.corpus_words,
                "stop": result.stop.name.lower(),
            }
        )
    else:
        click.echo(result.summary())
    if settings.normaliser.steps:
        note(settings.normaliser.warning)
