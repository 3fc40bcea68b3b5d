"""Verifying: recompute the plan from the inputs, then hand the audit every byte that it needs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tally.audit.errors import AuditError, Cause
from tally.audit.evidence import Evidence, Kind
from tally.audit.examine import examine, unopened
from tally.audit.findings import Findings
from tally.audit.folder import read_folder
from tally.audit.keys import Key, KeyLike
from tally.audit.replay import Replay
from tally.audit.report import counter_named_in
from tally.audit.search import search_bytes
from tally.budget.config import Rules
from tally.display import printable
from tally.errors import TallyError
from tally.files import StrPath, decode_text
from tally.jsontext import parse_json
from tally.workspace.counters import names_a_file
from tally.workspace.file import parse_workspace
from tally.workspace.model import Workspace
from tally.workspace.sealing import fitted_request
from tally.workspace.sealing_vocab import unpack_vocab


def verify_folder(
    path: StrPath, key: KeyLike | None = None, *, signers: StrPath | None = None, unsealed: bool = False
) -> Findings:
    """Check a sealed folder, or a zip of one. What is wrong with it is in the findings, not raised."""
    [findings] = verify_folders([path], key, signers=signers, unsealed=unsealed)
    return search_bytes(findings)


def verify_folders(
    paths: Iterable[StrPath],
    key: KeyLike | None = None,
    *,
    signers: StrPath | None = None,
    unsealed: bool = False,
) -> Iterator[Findings]:
    """The findings on each in turn, without the search for a changed byte."""
    key = None if key is None else Key(key)
    signers = None if signers is None else Path(signers)
    for path in paths:
        try:
            evidence = read_folder(path)
        except TallyError as error:
            yield unopened(Evidence(printable(str(path)), {}, (Path(path),), True, (), key, signers), error)
        else:
            yield verify_evidence(replace(evidence, key=key, signers=signers), unsealed=unsealed)


def verify_evidence(
    evidence: Evidence,
    *,
    unsealed: bool = False,
    workspace: Workspace | None = None,
    by_other_rules: Workspace | None = None,
) -> Findings:
    """`workspace` stands in for a file of inputs, and `by_other_rules` for it with its `rules` changed."""
    if workspace is None and Kind.INPUTS not in evidence.files:
        return examine(evidence, None, unsealed)
    replay: Replay | str
    try:
        workspace = workspace or sealed_workspace(evidence)
        replay = _replay(workspace, evidence)
        if Kind.REPORT in replay.differs_from(evidence):
            other = by_other_rules or replace(workspace, rules=other_rules(workspace.rules))
            if _gives_the_report(other, evidence):
                note = f"The {other.rules} rules would have matched. The {workspace.rules} rules were used."
                replay = replace(replay, note=note)
    except TallyError as error:
        replay = printable(str(error))
    return examine(evidence, replay, unsealed)


def sealed_workspace(evidence: Evidence) -> Workspace:
    """The inputs, whether or not they verify. Those of a folder can reach no file but the folder's own."""
    files = evidence.files
    if not (inputs := files.get(Kind.INPUTS)):
        raise AuditError(f"{evidence.source} has no inputs, so its text cannot be shown", Cause.MISSING)
    folder = inputs.path.parent if inputs.path else None
    workspace = parse_workspace(decode_text(inputs.stored, inputs.name), inputs.name, folder)
    if folder or not names_a_file(workspace.vocab):
        return workspace
    for kind in (Kind.VOCAB, Kind.TOKENIZER):
        if workspace.vocab == kind and kind in files:
            return replace(workspace, vocab=unpack_vocab(files[kind], _counter(evidence)))
    raise AuditError(
        f"{inputs.name}: vocab: `{printable(workspace.vocab)}` is neither bundled nor in the folder"
    )


def other_rules(rules: Rules) -> Rules:
    return Rules.ORIGINAL if rules == Rules.STANDARD else Rules.STANDARD


def _replay(workspace: Workspace, evidence: Evidence) -> Replay:
    replay = Replay.of(workspace.fit(), evidence)
    if found := evidence.files.get(Kind.REQUEST):
        request = fitted_request(workspace, replay.plan) or b"null\n"
        # What a provider reads is the value. How it is indented is no part of any frozen format.
        with suppress(TallyError):
            if parse_json(decode_text(found.data, found.name), found.name) == parse_json(
                request.decode(), ""
            ):
                return replay
        return replace(replay, files={**replay.files, Kind.REQUEST: request})
    return replay


def _gives_the_report(workspace: Workspace, evidence: Evidence) -> bool:
    report, digest = evidence.files[Kind.REPORT], evidence.files.get(Kind.DIGEST)
    # A second fit is slow, and in vain for an edited report or another counter.
    if digest and report.sha256.encode() not in digest.data:
        return False
    with suppress(TallyError):
        if workspace.counter().name == _counter(evidence):
            return Replay.of(workspace.fit(), evidence).files[Kind.REPORT] == report.data
    return False


def _counter(evidence: Evidence) -> str:
    report = evidence.files.get(Kind.REPORT)
    return counter_named_in(report.data) if report else ""
