import click

from tally.cli.output import json_option, print_json
from tally.workspace.compare import Change, Row, Snapshot, compare, open_snapshot


@click.command()
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@json_option
def command(before: str, after: str, as_json: bool) -> None:
    """Show which segments changed fate, the change in tokens and cost, and the shared prefix.

    Each of A and B is a workspace, a request or a sealed folder. Seals are not checked: use `tally verify`.
    """
    comparison = compare(open_snapshot(before), open_snapshot(after))
    if as_json:
        changes = [
            {"label": change.label, "before": _row(change.before), "after": _row(change.after)}
            for change in comparison.changes
        ]
        sides = {"before": _side(comparison.before), "after": _side(comparison.after)}
        return print_json(sides | {"shared_prefix": comparison.shared_tokens, "changes": changes})
    lines = list(map(_line, comparison.changes)) or ["No segment changed."]
    return click.echo("\n".join([*lines, *comparison.summary()]))


def _line(change: Change) -> str:
    row = change.after or change.before
    return f"{row and row.number} {change.label}: {change.describe()}"


def _row(row: Row | None) -> dict[str, object] | None:
    return None if row is None else {"index": row.number, "fate": row.fate, "tokens": row.tokens}


def _side(side: Snapshot) -> dict[str, object]:
    return {"used": side.used, "exact": side.exact, "model": side.model, "input_cost": side.cost}
