"""Findings, as the terminal shows them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from tally.audit.findings import Findings, Status, Verdict
from tally.audit.mismatch import Mismatch

_SHOWN_MISMATCHES = 20
_COLOURS = {Status.PASSED: "green", Status.NOT_CHECKED: "yellow", Status.FAILED: "red"}
_VERDICT_COLOURS = {Verdict.VERIFIED: "green", Verdict.FAILED: "red"}


def verdict_line(findings: Findings) -> str:
    verdict, _, reason = findings.headline.partition(": ")
    colour = _VERDICT_COLOURS.get(findings.verdict, "yellow")
    return f"{click.style(verdict.lower(), fg=colour, bold=True)}: {reason}"


def print_findings(findings: Findings, as_the_original: bool) -> None:
    if as_the_original and findings.ok:
        click.echo("verify ok")
        click.echo(
            verdict_line(findings) if findings.verified else "no seal was checked: the files are consistent"
        )
    else:
        click.echo(verdict_line(findings))
    for check in findings.relevant_checks:
        status = click.style(f"{check.status.label.lower():<12}", fg=_COLOURS[check.status])
        click.echo(f"  {check.name:<12} {status} {check.detail}")
        if check.status is Status.PASSED:
            click.secho(f"{'':<28}{check.proves}", dim=True)
    for mismatch in findings.mismatches[:_SHOWN_MISMATCHES]:
        # One with no place is already told in full by its check.
        if mismatch.comparison or not any(
            mismatch.message in check.detail for check in findings.checks.values()
        ):
            print_mismatch(mismatch)
    if rest := findings.mismatches[_SHOWN_MISMATCHES:]:
        click.echo(f"And {len(rest):,} more. --json and --html list them all.")
    for note in findings.notes:
        click.echo(f"note: {note}")


def print_mismatch(mismatch: Mismatch) -> None:
    click.echo(f"{click.style(mismatch.place, bold=True)}: {mismatch.message}")
    for label, side in (("expected", mismatch.expected), ("found", mismatch.found)):
        if side:
            marked = click.style(f"[{side.text}]", reverse=True)
            click.echo(f"  {label:<9} {side.before}{marked}{side.after}  {side.hex}".rstrip())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # Results go through rich, and so above the bar, only when they are bound for the terminal too.
    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total)
