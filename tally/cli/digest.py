import click

from tally.audit.digest import render_digest
from tally.cli.plan_options import PlanFlags, plan_options


@click.command()
@click.argument("workspace", required=False)
@plan_options
def command(workspace: str | None, flags: PlanFlags) -> None:
    """Print the digest of a plan: the hashes of its report and of each segment that is sent."""
    click.echo(render_digest(flags.workspace(workspace).fit()), nl=False)
