"""Making evidence of whatever an auditor hands over: a folder, a zip, or loose files under any names."""

import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from tally.audit.digest import parse_digest
from tally.audit.errors import AuditError
from tally.audit.evidence import Evidence, File, Kind
from tally.audit.folder import read_folder
from tally.audit.keys import KEY_FILE_BYTES, read_key
from tally.audit.normal import normalise
from tally.audit.seal import parse_seal
from tally.audit.signature import PUBLIC_KEY
from tally.display import printable, to_text
from tally.errors import TallyError
from tally.files import StrPath, file_errors, read_bytes

_FIRST_LINES = {"tally-plan v3": Kind.REPORT, "tally-digest v1": Kind.DIGEST, "tally-seal v1": Kind.SEAL}
_FOLDER_ONLY = (Kind.SUMS, Kind.SUMS_SEAL, Kind.SIGNATURE)


def open_evidence(paths: Iterable[StrPath], onto: Evidence | None = None) -> Evidence:
    """Add files to `onto`. Each takes the place of one of its kind, and a folder takes the place of all."""
    evidence = onto or Evidence("")
    given = [Path(path) for path in paths]
    folders = {path for path in given if path.is_dir() or _is_zip(path)}
    folders |= {path.parent for path in given if path.name in _FOLDER_ONLY}
    loose: dict[Kind, File] = {}
    for path in given:
        if path in folders or (path.parent in folders and path.name in set(Kind)):
            continue
        if kind := _kind_of(data := read_bytes(path)):
            if kind in loose:
                raise AuditError(
                    f"{loose[kind].name} and {path.name} play the same part. Open one at a time."
                )
            loose[kind] = _loose_file(kind, path, data)
        elif PUBLIC_KEY.search(text := normalise(data)[:KEY_FILE_BYTES]):
            evidence = replace(evidence, signers=path)
        elif text.count(b"\n") == 1 and text.endswith(b"\n"):
            evidence = replace(evidence, key=read_key(path))
        else:
            raise AuditError(
                f"{path} is not a report, digest, seal, workspace, key or list of allowed signers"
            )

    if len(folders) > 1 or (
        folders and {file.path and file.path.parent for file in loose.values()} - folders
    ):
        raise AuditError("open one sealed folder or loose files: a folder is checked on its own")
    if folders:
        evidence = replace(read_folder(folders.pop()), key=evidence.key, signers=evidence.signers)
    elif loose:
        files = loose if evidence.is_folder else evidence.files | loose
        _find_companions(files)
        evidence = replace(_of_loose(files), key=evidence.key, signers=evidence.signers)
    return evidence


def read_loose(paths: Mapping[Kind, StrPath]) -> Evidence:
    """Loose files whose parts are known."""
    return _of_loose({kind: _loose_file(kind, Path(path), read_bytes(path)) for kind, path in paths.items()})


def find_sealed(paths: Iterable[StrPath]) -> list[Path]:
    """The sealed folders and zips at or below `paths`, the damaged ones too."""
    found = []
    for path in map(Path, paths):
        if _is_zip(path):
            found.append(path)
        for folder, subfolders, names in os.walk(path):
            if any(name in (Kind.REPORT, Kind.DIGEST, *_FOLDER_ONLY) for name in names):
                found.append(Path(folder))
            found += (Path(folder, name) for name in sorted(names) if name.lower().endswith(".zip"))
            subfolders.sort()
    return found


def is_loose(path: StrPath) -> bool:
    """Whether `path` is a file, and no zip."""
    return os.path.isfile(path) and not _is_zip(Path(path))  # noqa: PTH113 - unlike Path.is_file, it never raises


def is_audit_file(path: StrPath) -> bool:
    """Whether it is a report, digest or seal, by its start, or a folder's sums or signature, by its name."""
    return Path(path).name in _FOLDER_ONLY or _kind_by_start(Path(path)) in _FIRST_LINES.values()


def _kind_by_start(path: Path) -> Kind | None:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as stream:
                return _kind_of(stream.read(64))
    return None


def _is_zip(path: Path) -> bool:
    with file_errors("read", path):
        return path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))


def _kind_of(data: bytes) -> Kind | None:
    text = normalise(data)
    if text.lstrip().startswith(b"{"):
        return Kind.INPUTS
    first, _, rest = text.partition(b"\n")
    # A damaged first line is for the checks to point at. A file of one line is never taken: it may be a key.
    near = get_close_matches(to_text(first[:20]), _FIRST_LINES, 1, 0.75)
    return _FIRST_LINES[near[0]] if near and rest else None


def _loose_file(kind: Kind, path: Path, data: bytes) -> File:
    return File(kind, printable(path.name), data, path)


def _of_loose(files: Mapping[Kind, File]) -> Evidence:
    ordered = {kind: files[kind] for kind in Kind if kind in files}
    paths = tuple(file.path for file in ordered.values() if file.path)
    return Evidence(printable(str(paths[0])), ordered, paths)


def _find_companions(files: dict[Kind, File]) -> None:
    """A seal gives its digest's hash, and a digest its report's. Look beside them for files with those."""
    for kind, wanted in ((Kind.SEAL, Kind.DIGEST), (Kind.DIGEST, Kind.REPORT)):
        if wanted not in files and (file := files.get(kind)) and file.path:
            with suppress(AuditError):
                hashed = parse_seal(file.data).digest if kind is Kind.SEAL else parse_digest(file.data).report
                if found := next((f for f in _beside(file.path, wanted) if f.sha256 == hashed), None):
                    files[wanted] = found


def _beside(path: Path, kind: Kind) -> Iterator[File]:
    with file_errors("read", path.parent):
        neighbours = sorted(path.parent.iterdir())
    for neighbour in neighbours:
        if _kind_by_start(neighbour) is kind:
            with suppress(TallyError):
                yield _loose_file(kind, neighbour, read_bytes(neighbour))
