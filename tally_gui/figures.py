"""Counts and prices. Every one on a page comes through here, so that an estimate always reads `≈1,234`."""

from tally.chat.cost import dollars


def figure(tokens: int, exact: bool) -> str:
    return f"{'' if exact else '≈'}{tokens:,}"


def tokens_text(tokens: int, exact: bool) -> str:
    return f"{figure(tokens, exact)} {'token' if tokens == 1 else 'tokens'}"


def price(amount: float, exact: bool) -> str:
    return f"{'' if exact else '≈'}{dollars(amount)}"
