from pathlib import Path

import click

from tally import limits
from tally.cli.inputs import STANDARD_INPUT, Source
from tally.cli.options import vocab_options
from tally.cli.output import print_bytes
from tally.cli.request_options import line_option, margin_option, note_estimate, open_request, with_margin
from tally.files import check_output
from tally.workspace.counters import names_a_file
from tally.workspace.file import dump_workspace, save_workspace
from tally.workspace.links import link_to


@click.command()
@click.argument("request", default=STANDARD_INPUT)
@line_option
@vocab_options
@click.option(
    "--window", type=click.IntRange(1, limits.TOKENS), metavar="N", help="In place of the model's window."
)
@click.option(
    "--reserve",
    type=click.IntRange(0, limits.TOKENS),
    metavar="N",
    help="In place of the request's output limit.",
)
@margin_option
@click.option("--out", metavar="FILE", help="Save the workspace here, with a copy of any vocabulary file.")
def command(
    request: str,
    line: int | None,
    vocab: str | None,
    model: str | None,
    window: int | None,
    reserve: int | None,
    margin: float | None,
    out: str | None,
) -> None:
    """Print a workspace with a row for each part of an API request.

    REQUEST is a body for OpenAI's Chat Completions or Responses, Anthropic's Messages or Gemini, a bare
    list of messages, or a JSON Lines log of them.
    """
    workspace = with_margin(open_request(Source(request), line, model, vocab, window, reserve), margin)
    if out is not None:
        check_output(out, [request, workspace.vocab])
        save_workspace(workspace, out)
    elif names_a_file(workspace.vocab) and not link_to(workspace.vocab, Path.cwd()):
        raise click.UsageError("A workspace cannot link to a vocabulary outside its folder. --out copies it.")
    else:
        print_bytes(dump_workspace(workspace, Path.cwd()).encode())
    note_estimate(workspace, fitting=True)
