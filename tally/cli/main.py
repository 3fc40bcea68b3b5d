"""The `tally` program. Results go to standard output, errors to standard error, and any failure exits 1."""

import gc
import io
import sys
from importlib import import_module

import click

from tally.errors import EncodingError, TallyError

# Listed here so that `tally --help` has no command to import.
COMMANDS = {
    "count": "Count the tokens in files, a text or standard input.",
    "encode": "Print the token ids of a text.",
    "decode": "Print the text of token ids.",
    "fit": "Fit segments into a window and print the report.",
    "digest": "Print the digest of a plan.",
    "seal": "Seal a workspace into a folder, or seal a digest.",
    "verify": "Check sealed folders, or a report and its digest.",
    "match": "Say which sealed segment a text is.",
    "keygen": "Write a new random sealing key.",
    "import": "Turn an API request into a workspace.",
    "diff": "Compare two plans.",
    "models": "List models with their windows and prices.",
    "train": "Train a vocabulary.",
    "vocab": "Inspect, convert, prune and compare vocabularies.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"tally.cli.{'import_' if cmd_name == 'import' else cmd_name}")
        command: click.Command = module.command
        command.name = cmd_name
        if ctx.resilient_parsing:  # the shell is asking for completions
            _offer_files(command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="tally-inspector", message="tally %(version)s")
@click.pass_context
def program(context: click.Context) -> None:
    """Count tokens, fit a prompt to a context window, and seal the result."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit code."""
    try:
        return program.main(arguments, "tally", standalone_mode=False) or 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tally"
        return _fail(f"{error.format_message()}\nSee `{command} --help`.")
    except click.ClickException as error:
        return _fail(error.format_message())
    except click.Abort:
        return _fail("interrupted")
    except EncodingError as error:
        return _fail(f"{error} A prompt's encoding can also be named, as in --encoding windows-1252.")
    except (TallyError, OSError) as error:
        return _fail(str(error))


def main() -> None:
    gc.set_threshold(200_000)  # large inputs make many objects and few cycles
    # Reports are UTF-8 with LF line ends, whatever the locale and the system.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    sys.exit(run())


def _offer_files(command: click.Command) -> None:
    """Where any text may stand, complete file names, as the shell would without us."""
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = click.Path(readable=False)
    for subcommand in getattr(command, "commands", {}).values():
        _offer_files(subcommand)


def _fail(message: str) -> int:
    from tally.display import printable

    click.echo("error: " + "\n".join(map(printable, message.split("\n"))), err=True)
    return 1
