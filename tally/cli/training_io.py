"""What `train` and `vocab` share: naming a corpus and a vocabulary, and showing progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from tally.cli.inputs import STANDARD_INPUT
from tally.vocab.training.corpus import Source
from tally.vocab.training.steps import Progress
from tally.vocab.vocab import Vocab
from tally.workspace.counters import open_tokenizer

corpus_argument = click.argument("files", nargs=-1, metavar="[FILE | FOLDER]...")


def corpus_of(files: tuple[str, ...]) -> list[Source]:
    return [sys.stdin.buffer if name == STANDARD_INPUT else Path(name) for name in files or [STANDARD_INPUT]]


def corpus_encoding(encoding: str | None, raw: bool) -> str | None:
    if raw and encoding:
        raise click.UsageError("--encoding has no effect with --raw.")
    return None if raw else encoding or "utf-8"


def open_vocab(name: str) -> Vocab:
    """A vocabulary whose tables we hold."""
    if not isinstance(vocab := open_tokenizer(name), Vocab):
        kind = "a tokenizer.json, which only the tokenizers library reads" if vocab else "an estimate"
        raise click.UsageError(
            f"{name} is {kind}. Name a bundled vocabulary, or a tally-vocab, tally-train or .tiktoken file."
        )
    return vocab


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """On a terminal only. Lines written to `sys.stderr` meanwhile appear above it."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description:<8}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[amount]}"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        tasks = {"counting": bar.add_task("Counting", total=None, amount="", left="")}

        def show(now: Progress) -> None:
            if now.stage not in tasks:
                tasks[now.stage] = bar.add_task(now.stage.capitalize(), amount="", left="")
            amount = f"{now.done / 1e6:,.1f} MB" if now.stage == "counting" else f"{now.done:,} merges"
            left = "left" if now.total else ""
            bar.update(tasks[now.stage], completed=now.done, total=now.total, amount=amount, left=left)

        yield show
