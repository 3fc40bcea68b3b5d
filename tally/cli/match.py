from dataclasses import replace
from pathlib import Path

import click

from tally.audit.errors import AuditError
from tally.audit.export import mismatch_json
from tally.audit.findings import Verdict
from tally.audit.match import match_text
from tally.audit.opening import open_evidence
from tally.cli.inputs import sources, text_options
from tally.cli.key_options import chosen_key, key_options, signers_option
from tally.cli.output import json_option, print_json
from tally.cli.verify_output import print_mismatch, verdict_line
from tally.display import printable
from tally.workspace.verifying import verify_evidence


@click.command()
@click.argument("sealed")
@click.argument("files", nargs=-1, metavar="[FILE]")
@text_options
@key_options
@signers_option
@json_option
def command(
    sealed: str,
    files: tuple[str, ...],
    more_files: tuple[str, ...],
    text: str | None,
    encoding: str | None,
    raw: bool,
    key_file: str | None,
    key: str | None,
    signers: str | None,
    as_json: bool,
) -> None:
    """Was this what the model saw? Say which segment of SEALED a text is, or where it first differs.

    SEALED is a sealed folder, a zip of one, a digest or a seal. Exit 0 if the text entered the window and
    no check of SEALED fails.
    """
    source, *others = sources(files + more_files, text, encoding, raw)
    if others:
        raise click.UsageError("Give one text at a time.")
    evidence = open_evidence([sealed])
    findings = verify_evidence(
        replace(evidence, key=chosen_key(key, key_file), signers=Path(signers) if signers else None)
    )
    match = match_text(findings, source.read(), printable(source.name))
    if as_json:
        mismatch = match.mismatch and mismatch_json(match.mismatch)
        answer = {name: getattr(match, name) for name in ("seen", "message", "segments", "nearest")}
        print_json(
            {**answer, "mismatch": mismatch, "verified": findings.verified, "verdict": findings.verdict}
        )
    else:
        click.echo(match.message)
        if match.mismatch:
            print_mismatch(match.mismatch)
        click.echo(f"{findings.source}: {verdict_line(findings)}")
    if findings.verdict is Verdict.FAILED:
        raise AuditError(f"{findings.source} fails its checks, so its digest cannot be trusted")
    if not match.seen:
        click.get_current_context().exit(1)
