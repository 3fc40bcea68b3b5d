"""Cutting text into chunks that can be counted on their own.

A *safe point* is a place that no piece crosses, under any of the split patterns, whatever stands
further off. So the tokens of a text are the tokens of its chunks, one after another. Not every line end
is one: `"\\n\\n"` and `".\\n/"` are single pieces.
"""

import re
from collections.abc import Iterator

CHUNK_BYTES = 4096
"""The least size of a chunk. Most are under twice that."""

_LANDMARK_BYTES = 4096
_RARE_BYTES = {byte: re.compile(b"(?s)%c.{47}" % byte).findall for byte in b"zqjxk7\x97vt "}

# Only characters whose class no version of Unicode has changed are named here.
_BEFORE_SAFE_POINT = re.compile(
    rb"""
      [^\s\x80-\x8a\x9f\xa0\xa8\xa9\xaf]         # a byte that ends no white space, then
      (?: (?=\ )                                  #   a space,
        | \n (?=[\w\xd0-\xdb\xe0\xe4-\xed]) )     #   or one line end before a word in most scripts
    | [0-9] (?=[\0-/:-\x7f])                      # a digit, then other ASCII
    | (?: [A-Za-z]                                # a letter: ASCII,
        | [\xe5-\xe9][\x80-\xbf]{2}               #   Han
        | \xe3\x81[\x81-\xbf] )                   #   or hiragana,
      (?= [\0-&(-@\[-`{-\x7f]                     # then ASCII that is no letter or apostrophe,
        | \xe3\x80[\x81\x82] | \xef\xbc\x8c )     #   or a wide comma or full stop
    """,
    re.VERBOSE,
)
_CONTEXT_BYTES = 3
"""How far that pattern looks to either side of a point."""


def safe_point(data: bytes, start: int) -> int:
    """A safe point soon after `start`, or the end."""
    # A chunk at a time, since a search holds the GIL, and one over a megabyte would stall the window.
    for near in range(start, len(data), CHUNK_BYTES):
        if found := _BEFORE_SAFE_POINT.search(data, near, near + CHUNK_BYTES + 2 * _CONTEXT_BYTES):
            return found.end()
    return len(data)


def safe_point_before(data: bytes, stop: int) -> int:
    """A safe point at or shortly before `stop`, or 0."""
    reach = 16
    while stop > 0:
        start = max(0, stop - reach)
        found = _BEFORE_SAFE_POINT.search(data, max(0, start - _CONTEXT_BYTES), stop + _CONTEXT_BYTES)
        if found and found.end() <= stop:
            return found.end()
        stop, reach = start, min(2 * reach, CHUNK_BYTES)
    return 0


def split_chunks(data: bytes) -> list[bytes]:
    """Chunks of a few KB. Their ends are chosen by content, so an edit changes only those around it."""
    chunks, start = [], 0
    while len(data) - start > CHUNK_BYTES + _LANDMARK_BYTES:
        earliest = start + CHUNK_BYTES
        end = safe_point(data, earliest + _landmark(data[earliest : earliest + _LANDMARK_BYTES]))
        chunks.append(data[start:end])
        start = end
    return [*chunks, data[start:]] if start < len(data) else chunks


def split_evenly(data: bytes, size: int) -> Iterator[bytes]:
    """Parts of a little over `size` bytes, for work that is not cached across edits."""
    start = 0
    while start < len(data):
        end = safe_point(data, start + size)
        yield data[start:end]
        start = end


def _landmark(window: bytes) -> int:
    """A place that a shifted window is likely to pick too: the greatest that starts with a rare byte."""
    for rare, find_places in _RARE_BYTES.items():
        if rare in window and (places := find_places(window)):
            return window.index(max(places))
    return 0
