"""The steps of a training run as a table for a spreadsheet."""

import csv
import io
from typing import TYPE_CHECKING

from tally.display import printable

if TYPE_CHECKING:
    from tally.vocab.training.history import History

_COLUMNS = "step left right token id seen tied tokens bytes_per_token left_hex right_hex"


def steps_csv(history: "History") -> bytes:
    """With a byte-order mark, without which spreadsheets misread UTF-8."""
    output = io.StringIO()
    table = csv.writer(output)
    table.writerow(_COLUMNS.split())
    for step in history.steps:
        left, right, seen = step.pair
        table.writerow(
            [
                step.number,
                *map(_shown, (left, right, step.pair.merged)),
                step.id,
                seen,
                "yes" if step.ties else "no",
                step.tokens,
                f"{history.bytes_per_token(step.number):.4f}",
                f"0x{left.hex()}",
                f"0x{right.hex()}",
            ]
        )
    return output.getvalue().encode("utf-8-sig")


def _shown(token: bytes) -> str:
    """Spaces are made visible, and a token such as `=a` is kept from running as a formula."""
    text = printable(token).replace(" ", "·")
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) else text
