import click
import msgspec

from tally.chat.cost import dollars
from tally.chat.models import Model, find_model, search_models, table_date, user_models_path
from tally.cli.output import json_option, note, print_json
from tally.display import printable


@click.command()
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option(
    "--for",
    "path",
    metavar="FILE",
    help="Show this workspace or request on each model: tokens, fit and cost.",
)
@json_option
def command(words: tuple[str, ...], path: str | None, as_json: bool) -> None:
    """List the models whose provider and name hold every WORD. With --for, each WORD names a model.

    Add or change models in the models.toml that the listing names, or in the file at TALLY_MODELS:

    \b
        ["my-model"]
        window = 32768
        vocab = "o200k_base"
        prices = { input = 0.5, output = 2 }
    """
    if path is not None:
        return _across_models(path, words, as_json)
    query = " ".join(words)
    models = search_models(query) or [find_model(query)]
    if as_json:
        fields = [{**msgspec.structs.asdict(model), "exact": model.exact} for model in models]
        return print_json({"date": table_date(), "models": msgspec.to_builtins(fields)})
    heading = ["model", "vocabulary", "window", "input cap", "output cap", "input", "cached", "output"]
    _print_table([heading, *map(_cells, models)], words_until=2)
    click.echo(f"Prices are for a million tokens, as of {table_date()}.")
    return note(f"Add your own models in {printable(str(user_models_path()))}")


def _across_models(path: str, names: tuple[str, ...], as_json: bool) -> None:
    from tally.workspace.costs import across_models
    from tally.workspace.opening import open_workspace_or_request

    if not names:
        raise click.UsageError("Name the models to show it on, as in: --for FILE gpt-5 claude-sonnet-4-5")
    fits = across_models(open_workspace_or_request(path), names)
    if as_json:
        found = [
            fit._asdict() | {"model": fit.model.name, "cost": fit.cost and fit.cost._asdict()} for fit in fits
        ]
        return print_json({"date": table_date(), "models": found})
    rows = [["model", "count", "fits", "tokens", "limit", "per request", "per 1,000"]]
    for model, tokens, exact, limit, does_fit, cost in fits:
        prices = [dollars(times * cost.input) if cost else "-" for times in (1, 1000)]
        words = [printable(model.name), "exact" if exact else "estimate", "yes" if does_fit else "no"]
        rows.append([*words, f"{tokens:,}", f"{limit:,}", *prices])
    _print_table(rows, words_until=3)
    return click.echo(f"Costs are for input, at prices of {table_date()}.")


def _cells(model: Model) -> list[str]:
    sizes = (model.window, model.input_cap or model.window, model.output_cap)
    prices = msgspec.structs.astuple(model.prices) if model.prices else (None,) * 3
    return [
        printable(model.name),
        printable(model.vocab),
        *(f"{size:,}" if size else "-" for size in sizes),
        *("-" if price is None else dollars(price) for price in prices),
    ]


def _print_table(rows: list[list[str]], words_until: int) -> None:
    """Words to the left of their columns, and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        click.echo(
            "  ".join(
                f"{cell:{'<' if at < words_until else '>'}{width}}" for at, (cell, width) in enumerate(cells)
            )
        )
