"""The flags that pick a request and aim it at a model, for `import`, `count` and `fit`."""

from dataclasses import replace

import click

from tally.cli.inputs import Source
from tally.cli.options import combine
from tally.cli.output import note
from tally.display import plural
from tally.workspace.model import Workspace

_MOST_LISTED = 20


def _share(context: click.Context, flag: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    share = number / 100 if text.endswith("%") or number >= 1 else number
    if not 0 <= share <= 0.9:
        raise click.BadParameter("expected a share from 0 to 90%, such as 15% or 0.15.")
    return share


line_option = click.option(
    "--line", type=click.IntRange(1), metavar="N", help="Take the request on this line of a log."
)

margin_option = click.option(
    "--margin",
    callback=_share,
    metavar="SHARE",
    help="Keep this much of the limit free, such as 15%, for an estimate's error.",
)

request_options = combine(
    click.option("--request", metavar="FILE", help="Take an API request, or a JSON Lines log of them."),
    line_option,
)


def open_request(
    source: Source,
    line: int | None,
    model: str | None,
    vocab: str | None,
    window: int | None = None,
    reserve: int | None = None,
) -> Workspace:
    from tally.chat.models import find_model
    from tally.chat.reading import read_requests
    from tally.workspace.requests import import_request

    logged = read_requests(source.read().decode(), source.name)
    chosen = [request for request in logged if line in (None, request.line)]
    if len(chosen) != 1:
        labels = [request.label for request in logged[:_MOST_LISTED]] + ["…"] * (len(logged) > _MOST_LISTED)
        problem = f"has no request on line {line}" if line else f"holds {plural(len(logged), 'request')}"
        raise click.ClickException(
            "\n  ".join([f"{source.name} {problem}. Choose one with --line N:", *labels])
        )
    if model and not window and not vocab:
        # With nothing else to go on, an unknown name is more likely a slip than a new model.
        find_model(model)
    return import_request(chosen[0].body, model or chosen[0].model, window, reserve, vocab)


def with_margin(workspace: Workspace, margin: float | None) -> Workspace:
    """A margin of nothing leaves an exact count exact."""
    return (
        workspace if margin is None or not (margin or workspace.margin) else replace(workspace, margin=margin)
    )


def note_estimate(workspace: Workspace, fitting: bool) -> None:
    """Say on standard error what a request's count leaves uncertain."""
    if workspace.request is None:
        return
    from tally.workspace.requests import needs_window, request_notes

    for sentence in request_notes(workspace):
        note(sentence)
    if fitting and needs_window(workspace):
        note("To fit it, give --model or --window.")
    elif fitting and workspace.margin:
        tokens = plural(workspace.margin_tokens, "token")
        note(f"The reserve includes a margin of {100 * workspace.margin:g}% ({tokens}). See --margin.")
