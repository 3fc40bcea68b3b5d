"""Saving findings as a web page or as JSON."""

from collections.abc import Iterable
from pathlib import Path

from tally.audit.export import to_html, to_json
from tally.audit.findings import Findings
from tally.errors import FileError
from tally.files import write_atomic

FORMATS = {"html": "Web pages (*.html)", "json": "JSON (*.json *.jsonl)"}


def export(findings: Iterable[Findings], path: Path, suffix: str) -> None:
    """JSON has a line for each folder, as `tally verify --json` prints it."""
    everything, target = list(findings), path.resolve()
    if any(target.is_relative_to(each.resolve()) for found in everything for each in found.evidence.paths):
        raise FileError(f"saving as {path} would change the files under audit. Choose another place.")
    text = to_html(everything) if suffix == "html" else "".join(f"{to_json(each)}\n" for each in everything)
    write_atomic(path, text.encode())
