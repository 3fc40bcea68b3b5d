"""`FitError`, and the checks on names and numbers that raise it."""

import re
from functools import lru_cache

from tally import limits
from tally.display import printable
from tally.errors import TallyError

# White space, control characters, those that reorder a line on screen, and what UTF-8 cannot hold.
_UNFIT_FOR_A_REPORT = re.compile("[\\s\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


class FitError(TallyError):
    """The settings make no sense, or there is no prompt to send. Mere overflow is reported, not raised."""


@lru_cache(maxsize=256)  # 100,000 segments have a handful of roles
def check_name(kind: str, name: str) -> None:
    """A report has no escaping, so a name must be one visible word."""
    if not name:
        raise FitError(f"a {kind} name cannot be empty")
    if _UNFIT_FOR_A_REPORT.search(name):
        raise FitError(
            f"the {kind} name `{printable(name)}` holds white space or a control character. Use - or _"
        )


def check_tokens(kind: str, tokens: int, least: int = 0) -> None:
    if type(tokens) is not int or not least <= tokens <= limits.TOKENS:
        raise FitError(f"the {kind} must be a whole number from {least} to {limits.TOKENS:,}, not {tokens!r}")
