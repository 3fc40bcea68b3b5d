"""Findings as JSON, and as one HTML page that needs nothing else. Neither is ever given the key."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from importlib import metadata, resources
from typing import Any

from tally.audit.findings import Findings
from tally.audit.mismatch import Excerpt, Mismatch

_SHOWN_BYTES = 1024


def to_json(findings: Findings) -> str:
    """One line."""
    checks = findings.checks.values()
    return json.dumps(
        {
            "source": findings.source,
            "verified": findings.verified,
            "verdict": findings.verdict,
            "headline": findings.headline,
            "checks": {check.name: check.status for check in checks},
            "details": {c.name: {"cause": c.cause, "detail": c.detail, "proves": c.proves} for c in checks},
            "mismatches": [mismatch_json(mismatch) for mismatch in findings.mismatches],
            "notes": findings.notes,
            "signer": findings.signer,
            "key_id": findings.key_id,
            "files": [
                {"name": file.name, "bytes": len(file.stored), "sha256": file.sha256}
                for file in findings.evidence.files.values()
            ],
            "tally": _version(),
            "time": _now(),
        }
    )


def mismatch_json(mismatch: Mismatch) -> dict[str, Any]:
    expected, found = mismatch.expected, mismatch.found
    return {
        "file": mismatch.file,
        "offset": mismatch.offset,
        "line": mismatch.line,
        "column": mismatch.column,
        "expected": expected and _text(expected),
        "found": found and _text(found),
        "expected_hex": expected and expected.data[:_SHOWN_BYTES].hex(),
        "found_hex": found and found.data[:_SHOWN_BYTES].hex(),
        "message": mismatch.message,
    }


def to_html(findings: Findings | Sequence[Findings]) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(
        resources.files("tally.audit").joinpath("findings.html").read_text("utf-8")
    )
    everything = [findings] if isinstance(findings, Findings) else findings
    return page.render(everything=everything, version=_version(), time=_now())


def _text(excerpt: Excerpt) -> str:
    return excerpt.data[:_SHOWN_BYTES].decode(errors="backslashreplace")


@cache
def _version() -> str:
    return metadata.version("tally-inspector")


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
