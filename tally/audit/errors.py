"""Why a check can fail."""

from enum import StrEnum

from tally.errors import TallyError


class Cause(StrEnum):
    UNREADABLE = "unreadable"
    ALTERED = "altered"
    MISSING = "missing"
    UNLISTED = "unlisted"
    WRONG_KEY = "wrong-key"
    UNKNOWN_SIGNER = "unknown-signer"


class AuditError(TallyError):
    """Something could not be sealed or does not check."""

    def __init__(self, message: str, cause: Cause = Cause.UNREADABLE, line: int | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.line = line


class DigestError(AuditError):
    """A report or a digest cannot be read, or the two are not consistent."""


class SealError(AuditError):
    """A seal cannot be made, cannot be read, or does not match."""


class SignatureError(AuditError):
    """An SSH signature cannot be made or does not match."""


class NoSshKeygenError(SignatureError):
    """The program that makes and checks signatures is not installed."""
