"""Finding a changed byte from a hash alone, by trying every small repair until the hash comes right.

The hashes tried against are plain SHA-256, public in the folder. No key is used and no seal is searched.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from tally.audit.evidence import SEALS, File
from tally.audit.findings import Findings
from tally.audit.mismatch import compare_file
from tally.audit.normal import character_end

SEARCH_BYTES = 4096

# Every sealed file is UTF-8 text, which rules out most bytes in most places.
_ASCII = [b"", b"\t", b"\n", *(bytes([byte]) for byte in range(0x20, 0x7F))]
_ANY = [*_ASCII, *(bytes([byte]) for byte in range(0x80, 0xF5))]


def can_search(file: File) -> bool:
    return file.kind not in SEALS and len(file.data) <= SEARCH_BYTES + 1


def search_bytes(
    findings: Findings,
    progress: Callable[[int, int], object] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Findings:
    """The findings, with the exact byte for each of `findings.searches` that one byte explains."""
    total, done = sum(len(search.file.data) for search in findings.searches), 0
    mismatches, notes = list(findings.mismatches), list(findings.notes)
    for search in findings.searches:
        file = search.file
        for offset, original in enumerate(_try_each_offset(file.data, bytes.fromhex(search.sha256))):
            if cancelled():
                return findings
            progress(done + offset, total)
            if original is not None:
                place = mismatches.index(search.stand_in)
                mismatches[place : place + 1] = compare_file(
                    file, original, "restored from the recorded hash"
                )
                break
        else:
            notes.append(
                f"No change of one byte gives {file.name} its recorded hash: more than that differs."
            )
        done += len(file.data)
    progress(total, total)
    return replace(findings, mismatches=tuple(mismatches), notes=tuple(notes), searches=())


def _try_each_offset(data: bytes, target: bytes) -> Iterator[bytes | None]:
    """For each offset, the file with the repair there that gives the target hash, or None."""
    before = hashlib.sha256()
    for offset in range(len(data)):
        # One wrong byte in a longer character leaves another of its bytes beside it.
        fillings = _ASCII if data[max(offset - 1, 0) : offset + 2].isascii() else _ANY
        # Take out nothing, one byte or one character. A byte after the last LF has gained an LF of its own.
        ends = {offset, offset + 1, len(data) if offset == len(data) - 2 else character_end(data, offset)}
        for end in ends:
            rest = data[end:]
            for filling in fillings:
                attempt = before.copy()
                attempt.update(filling + rest)
                if attempt.digest() == target:
                    yield data[:offset] + filling + rest
        yield None
        before.update(data[offset : offset + 1])
