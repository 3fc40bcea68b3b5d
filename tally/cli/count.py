from typing import Any, TypeAlias

import click

from tally.cli.inputs import Source, sources, text_options
from tally.cli.options import chosen_tokenizer, chosen_vocab, specials_option, vocab_options
from tally.cli.output import json_option, note, print_json
from tally.cli.request_options import note_estimate, open_request, request_options
from tally.display import plural, printable
from tally.workspace.counters import open_counter, open_tokenizer
from tally.workspace.model import Workspace

_Output: TypeAlias = tuple[dict[str, Any], list[str]]
"""A result for --json, and the same as lines."""


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@text_options
@request_options
@vocab_options
@specials_option
@click.option("--explain", is_flag=True, help="List each piece, or each row of a request, with its tokens.")
@click.option("--cost", is_flag=True, help="Add what the model charges for it.")
@json_option
def command(
    files: tuple[str, ...],
    more_files: tuple[str, ...],
    text: str | None,
    encoding: str | None,
    raw: bool,
    request: str | None,
    line: int | None,
    vocab: str | None,
    model: str | None,
    specials: bool,
    explain: bool,
    cost: bool,
    as_json: bool,
) -> None:
    """Count the tokens in files, a text, a request or standard input.

    One input prints only the number. Several print a line each, then the total.
    """
    workspace = None
    if request is None:
        if line:
            raise click.UsageError("--line has no effect without --request.")
        result, lines = _count_text(
            sources(files + more_files, text, encoding, raw), vocab, model, specials, explain
        )
    elif files or more_files or text is not None or raw or specials:
        raise click.UsageError("Files, --text, --raw and --specials have no effect with --request.")
    else:
        workspace = open_request(Source(request, encoding), line, model, vocab)
        result, lines = _count_request(workspace, explain)
    if cost:
        result["cost"], more_lines = _price(result, workspace.model if workspace else model, workspace)
        lines += more_lines
    if as_json:
        return print_json(result)
    click.echo("\n".join(lines))
    if workspace:
        note_estimate(workspace, fitting=False)
    elif not result["exact"]:
        note(f"This is an estimate ({result['counter']}).")
    return None


def _count_text(
    inputs: list[Source], vocab: str | None, model: str | None, specials: bool, explain: bool
) -> _Output:
    if explain and len(inputs) > 1:
        raise click.UsageError("--explain takes one input.")
    name = chosen_vocab(vocab, model)
    counter = open_counter(name)
    tokenizer = chosen_tokenizer(vocab, model) if explain or specials else open_tokenizer(name)

    def count(source: Source) -> int:
        if tokenizer is None:
            return counter.count_bytes(source.read())
        return tokenizer.count_stream(source.blocks(), specials=specials)

    result: dict[str, Any] = {"counter": counter.name, "exact": counter.exact}
    if explain and tokenizer:
        pieces = tokenizer.piece_counts(inputs[0].read(), specials=specials)
        result |= {"tokens": sum(tokens for _, tokens in pieces), "pieces": pieces}
        lines = [f"piece\t{tokens}\t{printable(piece)}" for piece, tokens in pieces]
        lines.append(f"total\t{result['tokens']}")
    else:
        counts = [(source.name, count(source)) for source in inputs]
        result["tokens"] = sum(tokens for _, tokens in counts)
        result["inputs"] = [{"name": name, "tokens": tokens} for name, tokens in counts]
        lines = [f"{tokens}\t{printable(name)}" for name, tokens in [*counts, ("total", result["tokens"])]]
        lines = lines if len(counts) > 1 else [str(result["tokens"])]
    return result, lines


def _count_request(workspace: Workspace, explain: bool) -> _Output:
    from tally.workspace.requests import count_workspace, request_notes

    tokens, exact = count_workspace(workspace)
    counter = workspace.counter()
    result: dict[str, Any] = {
        "counter": counter.name,
        "exact": exact,
        "tokens": tokens,
        "model": workspace.model,
        "notes": request_notes(workspace),
    }
    if not explain:
        return result, [str(tokens)]
    sizes = [counter.count_bytes(row.data) + row.overhead for row in workspace.segments]
    rows = list(zip(workspace.segments, sizes, strict=True))
    result["rows"] = [
        {"role": row.role, "name": row.name, "origin": row.origin, "tokens": size, "overhead": row.overhead}
        for row, size in rows
    ]
    lines = [f"{row.role}\t{size}\t{printable(row.name or row.text[:60])}" for row, size in rows]
    return result, [*lines, f"total\t{tokens}"]


def _price(counted: dict[str, Any], name: str | None, workspace: Workspace | None) -> _Output:
    from tally.chat.cost import cost_of, dollars
    from tally.chat.models import find_model, table_date
    from tally.workspace.request_targets import reply_tokens

    if name is None:
        raise click.UsageError("--cost needs a model. Name one with --model.")
    model = find_model(name)
    cost = cost_of(model, counted["tokens"], reply_tokens(workspace) if workspace else 0)
    if cost is None:
        raise click.ClickException(f"{model.name} has no prices. `tally models --help` says how to add them.")
    items = {"input": cost.input, "input, if cached": cost.cached_input}
    if cost.output_tokens:
        items[f"a reply of {plural(cost.output_tokens, 'token')}"] = cost.output
    lines = [
        f"{item}: {dollars(amount)} a request, {dollars(1000 * amount)} per 1,000"
        for item, amount in items.items()
        if amount is not None
    ]
    lines.append(
        f"{'At' if counted['exact'] else 'Estimated, at'} {printable(model.name)}'s prices of {table_date()}."
    )
    return cost._asdict() | {
        "input_per_1000": 1000 * cost.input,
        "model": model.name,
        "date": table_date(),
    }, lines
