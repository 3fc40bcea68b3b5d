"""Writing results."""

import json
import re
import sys

import click

from tally.display import printable, to_text

_MOVES_A_TERMINAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\udc80-\udcff]|\r(?!\n)")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def print_bytes(data: bytes) -> None:
    """Exactly these bytes into a pipe or a file. On a terminal, escape sequences are shown and not obeyed."""
    if sys.stdout.isatty():
        text = _MOVES_A_TERMINAL.sub(lambda found: printable(found[0]), to_text(data))
        click.echo(text, nl=not text.endswith("\n"))
    else:
        click.echo(data, nl=False)


def note(message: str) -> None:
    """A remark that is no part of the result."""
    click.echo(message, err=True)
