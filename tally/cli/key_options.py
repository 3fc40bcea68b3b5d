"""The three ways to give a key."""

import os

import click

from tally.audit.keys import Key, read_key
from tally.cli.options import combine

key_options = combine(
    click.option(
        "--key-file", metavar="FILE", help="Read the key from this file.  [default: the variable TALLY_KEY]"
    ),
    click.option("--key", metavar="TEXT", help="The key itself. Other users of this machine may see it."),
)

signers_option = click.option(
    "--signers", metavar="FILE", help="Require a signature by someone in this allowed-signers file."
)


def chosen_key(key: str | None, key_file: str | None) -> Key | None:
    if key is not None and key_file is not None:
        raise click.UsageError("Give --key or --key-file, not both.")
    if key_file is not None:
        return read_key(key_file)
    # An empty variable is refused like any empty key: it is how a missing secret looks in CI.
    secret = os.environ.get("TALLY_KEY") if key is None else key
    return None if secret is None else Key(secret)


def refuse_flags(when: str, **flags: object) -> None:
    for name, value in flags.items():
        if value is not None and value is not False:
            raise click.UsageError(f"--{name.replace('_', '-')} has no effect {when}.")
