import click

from tally.budget.config import Rules
from tally.budget.explain import explain, label
from tally.budget.plan import Plan
from tally.budget.report import report_json
from tally.cli.output import json_option, note, print_bytes, print_json
from tally.cli.plan_options import PlanFlags, plan_options
from tally.cli.request_options import note_estimate
from tally.display import plural
from tally.workspace.model import Workspace


@click.command()
@click.argument("workspace", required=False)
@plan_options
@click.option(
    "--explain", "explaining", is_flag=True, help="Say why each segment met its fate, on standard error."
)
@click.option(
    "--emit",
    type=click.Choice(["text", "request"]),
    help="Print the fitted prompt or request in place of the report.",
)
@click.option("--check", is_flag=True, help="Exit 1 unless every segment is kept whole.")
@json_option
def command(
    workspace: str | None, flags: PlanFlags, explaining: bool, emit: str | None, check: bool, as_json: bool
) -> None:
    """Fit a workspace, a request or the segments that the flags describe, and print the report.

    A report that says `overflow true` is still a result, and exits 0.
    """
    if emit and as_json:
        raise click.UsageError("--json has no effect with --emit.")
    opened = flags.workspace(workspace)
    if flags.separator is not None and emit != "text" and opened.rules == Rules.ORIGINAL:
        raise click.UsageError("--separator has no effect by the original rules, except with --emit text.")
    if emit == "text" and opened.separator is None:
        other = " To get the request back, use --emit request." * (opened.request is not None)
        raise click.UsageError(f"--emit text needs a --separator, which may be empty.{other}")
    plan = opened.fit()
    if not plan.fits and emit == "text":
        raise click.ClickException(_overflow(opened, plan))
    if emit == "request":
        from tally.workspace.requests import request_text

        print_bytes(request_text(opened, plan).encode())
    elif emit:
        print_bytes(plan.prompt_bytes())
    elif as_json:
        print_json(report_json(plan))
    else:
        click.echo(plan.render(), nl=False)
    note_estimate(opened, fitting=True)
    if opened.model or not plan.tokens_used:  # any other plan is spared the loading of the models
        from tally.workspace.cautions import caution_about

        if caution := caution_about(opened, plan):
            note(f"{caution.title}. {caution.advice}")
    if explaining:
        note(_explanation(opened, plan))
    if check and not plan.fits:
        raise click.ClickException(_overflow(opened, plan))
    if check and (changed := len(plan.truncated) + len(plan.dropped)):
        raise click.ClickException(f"{plural(changed, 'segment')} of {len(plan.outcomes):,} not kept whole")


def _explanation(workspace: Workspace, plan: Plan) -> str:
    lines = [f"{o.index} {label(o)}: {o.fate}. {explain(plan, o.index)}" for o in plan.outcomes]
    return "\n".join([*lines, _overflow(workspace, plan)]).rstrip()


def _overflow(workspace: Workspace, plan: Plan) -> str:
    from tally.workspace.request_targets import overflow_advice

    return overflow_advice(workspace, plan)
