"""The two checks that show who made the files: the seal and the signature."""

from tally.audit.chain import follow, is_typo
from tally.audit.errors import Cause, NoSshKeygenError, SignatureError
from tally.audit.evidence import SEALS, Kind
from tally.audit.findings import Check, CheckName, Status
from tally.audit.inquiry import Inquiry
from tally.audit.keys import Key
from tally.audit.signature import find_signer, signing_key
from tally.display import printable

_SEAL, _SIGNATURE = CheckName.SEAL, CheckName.SIGNATURE
_NOT_ASKED = "Only the checks that need no seal or signature were asked for."


def key_id_of(inquiry: Inquiry) -> str | None:
    return next((printable(seal.key_id) for seal in inquiry.seals.values() if seal.key_id), None)


def check_seal(inquiry: Inquiry) -> Check:
    evidence, files = inquiry.evidence, inquiry.files
    if inquiry.unsealed:
        return Check(_SEAL, Status.NOT_CHECKED, _NOT_ASKED)
    if evidence.key is None and not files.keys() & SEALS:
        return Check(_SEAL, Status.NOT_CHECKED, "There is no seal.")

    for kind in SEALS if evidence.is_folder else [Kind.SEAL]:
        if kind not in files:
            inquiry.fail(_SEAL, Cause.MISSING, kind, f"{inquiry.name(kind)} is missing")
    inquiry.fail_if_unreadable(_SEAL, *SEALS)
    for kind in reversed(inquiry.seals):
        if SEALS[kind] in files:
            _follow_seal(inquiry, kind)

    key_id = key_id_of(inquiry)
    the_key = f"key {key_id}" if key_id else "the key"
    if evidence.key is None:
        detail = (
            f"No key was given. With {the_key}, this would show whether a holder of it sealed these bytes."
        )
        return inquiry.conclude(_SEAL, Status.NOT_CHECKED, detail)
    _check_macs(inquiry, evidence.key, key_id)
    if absent := [inquiry.name(SEALS[kind]) for kind in inquiry.seals if SEALS[kind] not in files]:
        return inquiry.conclude(
            _SEAL, Status.NOT_CHECKED, f"What the seal is over, {absent[0]}, is not here."
        )
    sealed = Kind.SUMS if evidence.is_folder else Kind.DIGEST
    return inquiry.conclude(_SEAL, Status.PASSED, f"A holder of {the_key} sealed {inquiry.name(sealed)}.")


def check_signature(inquiry: Inquiry) -> Check:
    files, signers = inquiry.files, inquiry.evidence.signers
    if inquiry.unsealed:
        return Check(_SIGNATURE, Status.NOT_CHECKED, _NOT_ASKED)
    detail = "There is no signature."
    if absent := [kind for kind in (Kind.SIGNATURE, Kind.SUMS) if kind not in files]:
        if signers is not None or Kind.SIGNATURE in files:
            inquiry.fail(_SIGNATURE, Cause.MISSING, absent[0], f"{absent[0]} is missing")
        return inquiry.conclude(_SIGNATURE, Status.NOT_CHECKED, detail)

    sums, signature, fingerprint = files[Kind.SUMS].data, files[Kind.SIGNATURE].data, None
    try:
        if (fingerprint := signing_key(sums, signature)) is None:
            blamed = Kind.SUMS if inquiry.has_changed(Kind.SUMS) or inquiry.sums_disputed else Kind.SIGNATURE
            more = "One of the two has been altered, or comes from another folder."
            inquiry.fail(
                _SIGNATURE, Cause.ALTERED, blamed, f"{Kind.SIGNATURE} does not match {Kind.SUMS}", more
            )
        elif signers is None:
            detail = (
                f"The SSH key {fingerprint} signed it. A list of allowed signers would show whose that is."
            )
        else:
            inquiry.signer = find_signer(sums, signature, signers)
            detail = f"{inquiry.signer} signed {Kind.SUMS} with the SSH key {fingerprint}."
            return Check(_SIGNATURE, Status.PASSED, detail)
    except NoSshKeygenError as error:
        if signers is not None:
            raise
        detail = f"It was not read: {error}"
    except SignatureError as error:
        if error.cause is Cause.UNKNOWN_SIGNER:
            more = f"The SSH key {fingerprint} signed it, and is not among the allowed signers ({error})."
            inquiry.fail(_SIGNATURE, error.cause, None, "the signer is unknown", more)
        else:
            inquiry.fail(_SIGNATURE, error.cause, Kind.SIGNATURE, f"{Kind.SIGNATURE} cannot be read: {error}")
    return inquiry.conclude(_SIGNATURE, Status.NOT_CHECKED, detail)


def _follow_seal(inquiry: Inquiry, kind: Kind) -> None:
    """This much can be checked with no key."""
    recorded, subject = inquiry.seals[kind].digest, SEALS[kind]
    if (
        subject is Kind.DIGEST
        or inquiry.has_changed(subject)
        or is_typo(recorded, inquiry.files[subject].sha256)
    ):
        follow(inquiry, _SEAL, kind, recorded, subject)
    else:
        inquiry.sums_disputed = True
        more = f"Either a file was changed and {subject} rewritten, or {kind} comes from another folder."
        blamed = subject if inquiry.faults else kind
        inquiry.fail(_SEAL, Cause.ALTERED, blamed, f"{kind} was made for another {subject}", more)


def _check_macs(inquiry: Inquiry, key: Key, key_id: str | None) -> None:
    failed = [kind for kind, seal in inquiry.seals.items() if not seal.made_with(key)]
    key_is_right = len(failed) < len(inquiry.seals)
    for kind in failed:
        if key_is_right or inquiry.has_changed(kind):
            reason = f"the HMAC in {inquiry.name(kind)} does not match"
            inquiry.fail(
                _SEAL, Cause.ALTERED, kind, reason, "That seal has been altered, or made with another key."
            )
        else:
            named = f"The seal names key {key_id}. " if key_id else ""
            more = f"{named}An HMAC cannot tell a wrong key from a seal that was forged or altered."
            more += (
                " The key given starts or ends with white space, which counts as part of it." * key.is_padded
            )
            inquiry.fail(_SEAL, Cause.WRONG_KEY, None, "this is the wrong key, or the seal is false", more)
