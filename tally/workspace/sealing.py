"""Sealing a workspace into a folder that an auditor can check without the original files."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tally.audit.digest import render_digest
from tally.audit.evidence import File, Kind
from tally.audit.folder import refuse_existing, seal_files, write_folder
from tally.audit.keys import Key, KeyLike
from tally.budget.errors import FitError
from tally.budget.plan import Plan
from tally.files import StrPath
from tally.workspace.file import dump_workspace
from tally.workspace.model import Workspace
from tally.workspace.sealing_vocab import pack_vocab, unpack_vocab


@dataclass(frozen=True)
class SealedFolder:
    path: Path
    files: tuple[str, ...]
    notice: str
    """What whoever is given the folder can read in it."""


def seal_folder(
    workspace: Workspace,
    out: StrPath,
    key: KeyLike | None = None,
    *,
    key_id: str | None = None,
    sign: StrPath | None = None,
    inputs: bool = True,
) -> SealedFolder:
    """Write the new folder `out`, sealed with `key`, signed with the SSH key at `sign`, or both."""
    out = Path(out)
    refuse_existing(out)
    if workspace.request is not None:
        from tally.workspace.requests import require_window

        require_window(workspace)
    contents = _with_inputs(workspace) if inputs else _record_of(workspace.fit())
    files = seal_files(contents, None if key is None else Key(key), key_id, sign)
    write_folder(out, files)
    return SealedFolder(out, tuple(kind.value for kind in files), contents_notice(inputs))


def contents_notice(inputs: bool) -> str:
    if inputs:
        return "The folder holds the prompt's text, dropped segments included, and is not encrypted."
    return "The folder holds none of the prompt's text: only roles, sizes and hashes."


def fitted_request(workspace: Workspace, plan: Plan) -> bytes | None:
    """None where there is no request, or none that could be sent."""
    if workspace.request is not None:
        from tally.workspace.requests import request_text

        with suppress(FitError):
            return request_text(workspace, plan).encode()
    return None


def _record_of(plan: Plan) -> dict[Kind, bytes]:
    return {Kind.REPORT: plan.render().encode(), Kind.DIGEST: render_digest(plan).encode()}


def _with_inputs(workspace: Workspace) -> dict[Kind, bytes]:
    contents, vocab = {}, workspace.vocab
    if packed := pack_vocab(vocab):
        kind, data = packed
        contents[kind] = data
        # Count with the copy, as an auditor will.
        copy = unpack_vocab(File(kind, kind.value, data), workspace.counter().name)
        workspace, vocab = replace(workspace, vocab=copy), kind.value
    plan = workspace.fit()
    contents[Kind.INPUTS] = dump_workspace(replace(workspace, vocab=vocab)).encode()
    if request := fitted_request(workspace, plan):
        contents[Kind.REQUEST] = request
    return contents | _record_of(plan)
