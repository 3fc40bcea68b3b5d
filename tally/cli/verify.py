from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from tally.audit.errors import AuditError
from tally.audit.evidence import Evidence, Kind
from tally.audit.export import to_html, to_json
from tally.audit.findings import Findings
from tally.audit.opening import is_loose, open_evidence, read_loose
from tally.audit.search import search_bytes
from tally.cli.key_options import chosen_key, key_options, refuse_flags, signers_option
from tally.cli.output import json_option
from tally.cli.plan_options import PlanFlags, plan_options
from tally.cli.verify_output import print_findings, progress_bar, verdict_line
from tally.errors import TallyError
from tally.files import check_output, write_atomic
from tally.workspace.verifying import other_rules, verify_evidence, verify_folders


@click.command()
@click.argument("paths", nargs=-1, metavar="[DIR|ZIP|FILE]...")
@key_options
@signers_option
@click.option("--unsealed", is_flag=True, help="Run only the checks that need no seal or signature.")
@json_option
@click.option("--html", metavar="FILE", help="Also write the findings as one web page.")
@click.option("--report", metavar="FILE", help="A loose report.")
@click.option("--digest", metavar="FILE", help="Its digest.")
@click.option("--seal", metavar="FILE", help="The digest's seal.")
@plan_options
def command(
    paths: tuple[str, ...],
    key_file: str | None,
    key: str | None,
    signers: str | None,
    unsealed: bool,
    as_json: bool,
    html: str | None,
    report: str | None,
    digest: str | None,
    seal: str | None,
    flags: PlanFlags,
) -> None:
    """Check sealed folders, zips of them, or loose files. Exit 0 only if everything asked for holds.

    With --report and --digest, a workspace FILE or the flags of `tally fit` recompute the plan.
    """
    named = {Kind.REPORT: report, Kind.DIGEST: digest, Kind.SEAL: seal}
    by_flags = any(named.values())
    if not (report and digest and len(paths) <= 1 if by_flags else paths):
        raise click.UsageError("Give sealed folders, or --report and --digest with at most one workspace.")
    if unsealed:
        refuse_flags("with --unsealed", key=key, key_file=key_file, signers=signers, seal=seal)
    elif by_flags and not seal:
        refuse_flags("without --seal", key=key, key_file=key_file, signers=signers)
        unsealed = True
    if paths and flags.given():
        raise click.UsageError(
            f"{flags.given()[0]} has no effect here: it goes with --report and --digest alone."
        )
    secret = None if unsealed else chosen_key(key, key_file)
    if html:
        check_output(html, [*paths, *named.values(), key_file, signers, flags.file, flags.request])
        if any(Path(html).resolve().is_relative_to(Path(path).resolve()) for path in paths):
            raise click.UsageError(f"{html} would spoil the sealed folder that it is in. Write it elsewhere.")

    if by_flags or all(map(is_loose, paths)):
        if by_flags:
            named[Kind.INPUTS] = paths[0] if paths else None
            evidence = read_loose({kind: path for kind, path in named.items() if path})
        else:
            evidence = open_evidence(paths)
        if evidence.key:  # a key that is named goes before the variable's
            refuse_flags("with a key among the files", key=key, key_file=key_file)
        evidence = replace(
            evidence, key=evidence.key or secret, signers=Path(signers) if signers else evidence.signers
        )
        results, count = iter([_verify_loose(evidence, flags, unsealed)]), 1
    else:
        results, count = verify_folders(paths, secret, signers=signers, unsealed=unsealed), len(paths)

    pages, failures = [], 0
    for findings in _searched(next(results)) if count == 1 else _counted(results, count):
        if as_json:
            click.echo(to_json(findings))
        elif count > 1:
            click.echo(f"{findings.source}: {verdict_line(findings)}")
        else:
            print_findings(findings, as_the_original=by_flags)
        failures += not findings.ok
        pages += [findings] if html else []
    if html:
        write_atomic(html, to_html(pages).encode())
    if failures:
        raise AuditError("not verified" if count == 1 else f"{failures:,} of {count:,} not verified")


def _verify_loose(evidence: Evidence, flags: PlanFlags, unsealed: bool) -> Findings:
    if not flags.given():
        return verify_evidence(evidence, unsealed=unsealed)
    workspace, other = flags.workspace(), None
    # The rules change what the flags mean, so the flags are read again. Standard input cannot be.
    if flags.text is not None or flags.file or flags.segment:
        with suppress(click.UsageError, TallyError):
            other = replace(flags, rules=other_rules(workspace.rules)).workspace()
    return verify_evidence(evidence, unsealed=unsealed, workspace=workspace, by_other_rules=other)


def _searched(findings: Findings) -> Iterator[Findings]:
    if findings.searches:
        with progress_bar("Looking for the changed byte") as show:
            findings = search_bytes(findings, show)
    yield findings


def _counted(results: Iterator[Findings], count: int) -> Iterator[Findings]:
    with progress_bar("Verifying") as show:
        for done, findings in enumerate(results, 1):
            yield findings
            show(done, count)
