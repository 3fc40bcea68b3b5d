import click

from tally.audit.keys import generate_key
from tally.cli.output import note
from tally.display import printable


@click.command()
@click.argument("file")
def command(file: str) -> None:
    """Write a new random sealing key to FILE, which must not exist. Only you can read it."""
    generate_key(file)
    note(f"Wrote a key to {printable(file)}. Whoever has it can make seals as well as check them.")
