"""Where a query occurs in a text."""

import re

from tally.display import to_bytes
from tally.vocab.inspecting.parts import Progress, ignore_progress

MOST_MATCHES = 100_000
"""The search ends once it has more."""
_WINDOW_BYTES = 65_536


def find_all(data: bytes, query: str, progress: Progress = ignore_progress) -> list[tuple[int, int]]:
    """Letter case matters only if the query has a capital."""
    cases = [{letter, letter.upper()[:1]} if query == query.lower() else {letter} for letter in query]
    pattern = re.compile(
        b"".join(b"(?:%b)" % b"|".join(re.escape(to_bytes(c)) for c in case) for case in cases)
    )
    matches: list[tuple[int, int]] = []
    # `re` keeps the GIL, so it gets a little of the text at a time.
    for window in range(0, len(data), _WINDOW_BYTES):
        progress(window, len(data))
        start, stop = max(window, matches[-1][1] if matches else 0), window + _WINDOW_BYTES
        matches += [
            found.span()
            for found in pattern.finditer(data, start, stop + 4 * len(query))
            if found.start() < stop
        ]
        if len(matches) > MOST_MATCHES:
            break
    return matches
