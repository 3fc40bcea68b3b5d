"""Finding tokens in a vocabulary by their text, id, bytes or a pattern."""

import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import compress, repeat
from math import prod
from typing import Any

import regex

from tally.display import printable, to_text
from tally.vocab.errors import VocabError
from tally.vocab.functions import parse_ids
from tally.vocab.inspecting.parts import Progress, ignore_progress
from tally.vocab.inspecting.table import table_of
from tally.vocab.tokenizer import Tokenizer

_TOKEN_SECONDS, _PATTERN_SECONDS = 0.2, 5
_BATCH = 1024
_CAN_RUN_AWAY = re.compile(r"\)[*+?{]|\(\?[^:i]|(?:(?:[*+?|]|\{[0-9,]).*){3}")
"""A repeated or unusual group, or three choices."""
_COUNTED_REPEAT = re.compile(r"\{([0-9]{1,20})[,}]")
_MOST_REPEATS = 10_000
"""`regex` writes out each repeat when it compiles."""


class TokenIndex:
    """Each search gives ids in order, but for a token that is the query itself, which comes first."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.table = table_of(tokenizer)
        self.ids = sorted(self.table.tokens)
        tokens = [self.table.tokens[id_] for id_ in self.ids]
        self._texts = [to_text(token) for token in tokens]
        # A character for each byte, since `in` is several times faster on text than on bytes.
        self._latin = [token.decode("latin-1") for token in tokens]
        self._lowered = [text.lower() for text in self._texts]

    def by_text(self, query: str) -> list[int]:
        """Letter case matters only if the query has a capital."""
        texts = self._lowered if query == query.lower() else self._texts
        found = [id_ for id_, text in zip(self.ids, texts, strict=True) if query in text]
        return self._exact_first(found, query, f" {query}")

    def by_bytes(self, query: str) -> list[int]:
        r"""In hex: `F0 9F`, `f09f`, `0xF0, 0x9F` or `\xf0\x9f`. A last lone digit is still being typed."""
        digits = re.sub(r"(?i)0x|\\x|[\s,]", "", query)
        if stray := re.search("[^0-9a-fA-F]", digits):
            raise VocabError(f"`{printable(stray[0])}` is not a hex digit. Write bytes as in F0 9F.")
        wanted = bytes.fromhex(digits[: len(digits) // 2 * 2])
        needle = wanted.decode("latin-1")
        found = [id_ for id_, token in zip(self.ids, self._latin, strict=True) if needle in token]
        return self._exact_first(found, to_text(wanted))

    def by_id(self, query: str) -> Sequence[int]:
        """One id, a list of them, or a range such as `1000-1099` or `199990-`."""
        if bounds := re.fullmatch(r"\s*([0-9]{1,10})\s*[-–]\s*([0-9]{0,10})\s*", query):
            stop = bisect_right(self.ids, int(bounds[2])) if bounds[2] else None
            return self.ids[bisect_left(self.ids, int(bounds[1])) : stop]
        return [id_ for id_ in parse_ids(query) if id_ in self.table.tokens]

    def by_pattern(self, query: str, progress: Progress = ignore_progress) -> list[int]:
        """A regular expression, found anywhere in a token."""
        if prod(int(least) or 1 for least in _COUNTED_REPEAT.findall(query)) > _MOST_REPEATS:
            raise VocabError("this pattern repeats more often than any token is long. Use smaller numbers.")
        # Watching the clock makes a search three times slower, so only a pattern that can run away is timed.
        is_timed = bool(_CAN_RUN_AWAY.search(query))
        timeout, deadline = _TOKEN_SECONDS if is_timed else None, time.monotonic() + _PATTERN_SECONDS
        # pos, endpos, concurrent, partial and timeout, by position because that is faster.
        options: list[Iterable[Any]] = [repeat(option) for option in (None, None, is_timed, False, timeout)]
        found: list[int] = []
        try:
            search = regex.compile(query).search
            for first in range(0, len(self.ids), _BATCH):
                progress(first, len(self.ids))
                if is_timed and time.monotonic() > deadline:
                    raise TimeoutError
                batch = slice(first, first + _BATCH)
                found += compress(self.ids[batch], map(search, self._texts[batch], *options))
        except regex.error as error:
            raise VocabError(f"this is not a pattern: {error}.") from None
        except (TimeoutError, MemoryError, RecursionError):
            raise VocabError("this pattern takes too long. Avoid a repeat within a repeat.") from None
        return found

    def _exact_first(self, found: list[int], *texts: str) -> list[int]:
        for text in reversed(texts):
            with suppress(ValueError):
                found.insert(0, found.pop(found.index(self.ids[self._texts.index(text)])))
        return found


index_of = lru_cache(maxsize=2)(TokenIndex)
