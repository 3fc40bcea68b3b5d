"""Fitting a chat of 2,000 messages and a million tokens, beside LangChain's `trim_messages`."""

import tally

MESSAGES = 2_000
LIMIT = 100_000


def rows():
    vocab = tally.get_vocab("o200k_base")
    encoding = PEER
