"""Where a command's text comes from: files, `--text` or standard input."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import click

from tally.cli.options import Decorator, combine
from tally.display import to_bytes
from tally.files import decode_blocks, file_errors, join_blocks, read_blocks

STANDARD_INPUT = "-"

decoding_options: Decorator = combine(
    click.option(
        "--encoding",
        metavar="NAME",
        help="The files' encoding, unless they start with a byte-order mark.  [default: utf-8]",
    ),
    click.option("--raw", is_flag=True, help="Take the files' bytes as they are."),
)

text_options: Decorator = combine(
    click.option("--file", "more_files", metavar="FILE", multiple=True, help="Read this file."),
    click.option("--text", help="Take this text."),
    decoding_options,
)


@dataclass(frozen=True)
class Source:
    """A file, standard input or a text given on the command line."""

    path: str = STANDARD_INPUT
    encoding: str | None = None
    raw: bool = False
    text: str | None = None

    def __post_init__(self) -> None:
        if self.raw and self.encoding:
            raise click.UsageError("--encoding has no effect with --raw.")

    @property
    def name(self) -> str:
        if self.text is not None:
            return "--text"
        return "standard input" if self.path == STANDARD_INPUT else self.path

    def blocks(self) -> Iterator[bytes]:
        if self.text is not None:
            yield to_bytes(self.text)
            return
        with file_errors("read", self.name):
            is_input = self.path == STANDARD_INPUT
            with nullcontext(sys.stdin.buffer) if is_input else Path(self.path).open("rb") as stream:
                blocks = read_blocks(stream)
                yield from (
                    blocks
                    if self.raw
                    else map(str.encode, decode_blocks(blocks, self.name, self.encoding or "utf-8"))
                )

    def read(self) -> bytes:
        return join_blocks(self.blocks(), self.name)


def sources(files: tuple[str, ...], text: str | None, encoding: str | None, raw: bool) -> list[Source]:
    if text is None:
        return [Source(path, encoding, raw) for path in files or [STANDARD_INPUT]]
    if files:
        raise click.UsageError("Give files or --text, not both.")
    if encoding or raw:
        raise click.UsageError("--encoding and --raw have no effect on --text.")
    return [Source(text=text)]
