import click

from tally.audit.seal import seal_digest
from tally.cli.inputs import Source
from tally.cli.key_options import chosen_key, key_options, refuse_flags
from tally.cli.output import json_option, print_json
from tally.display import printable


@click.command()
@click.argument("workspace", required=False)
@click.option("--out", metavar="DIR", help="The folder to make. It must not exist.")
@click.option("--digest", metavar="FILE", help="Print the seal of this digest instead.")
@key_options
@click.option("--key-id", metavar="ID", help="A public name for the key, written in the seal.")
@click.option("--sign", metavar="SSH_KEY", help="Sign with this SSH key, so that an auditor needs no secret.")
@click.option(
    "--no-inputs", is_flag=True, help="Leave out the prompt's text. The plan cannot then be recomputed."
)
@json_option
def command(
    workspace: str | None,
    out: str | None,
    digest: str | None,
    key_file: str | None,
    key: str | None,
    key_id: str | None,
    sign: str | None,
    no_inputs: bool,
    as_json: bool,
) -> None:
    """Seal WORKSPACE into a folder, with a key, a signature or both.

    The folder holds the prompt's text unless --no-inputs is given.
    """
    secret = chosen_key(key, key_file)
    if digest is not None and workspace is None:
        refuse_flags("with --digest", out=out, sign=sign, no_inputs=no_inputs, json=as_json)
        if secret is None:
            raise click.UsageError("Give a key: --key-file, the variable TALLY_KEY or --key.")
        click.echo(seal_digest(Source(digest, raw=True).read(), secret, key_id), nl=False)
        return
    if workspace is None or out is None or digest is not None:
        raise click.UsageError("Give WORKSPACE and --out DIR, or else --digest FILE.")

    from tally.workspace.file import load_workspace
    from tally.workspace.sealing import seal_folder

    sealed = seal_folder(
        load_workspace(workspace), out, secret, key_id=key_id, sign=sign, inputs=not no_inputs
    )
    if as_json:
        print_json({"path": str(sealed.path), "files": sealed.files, "notice": sealed.notice})
    else:
        click.echo(f"Sealed {printable(out)}: {', '.join(sealed.files)}")
        click.echo(sealed.notice + ("" if no_inputs else " --no-inputs leaves the text out."))
