"""Writing a sealed folder, and reading one from disk or from a zip."""

import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from tally import limits
from tally.audit.errors import AuditError, Cause, SealError
from tally.audit.evidence import Evidence, File, Kind
from tally.audit.keys import Key
from tally.audit.normal import normalise, sha256
from tally.audit.seal import make_seal
from tally.audit.signature import sign
from tally.audit.sums import render_sums
from tally.display import printable
from tally.errors import FileError, LimitError
from tally.files import StrPath, file_errors, read_bytes, write_atomic

_KINDS = {kind.value: kind for kind in Kind}
_SYSTEM_FILES = {".ds_store", "thumbs.db", "desktop.ini", *(f"._{name.lower()}" for name in _KINDS)}
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def seal_files(
    contents: Mapping[Kind, bytes], key: Key | None, key_id: str | None, ssh_key: StrPath | None
) -> dict[Kind, bytes]:
    """The contents in normal form, with the sums, seals and signature that vouch for them."""
    if key is None and ssh_key is None:
        raise SealError(
            "sealing needs a key, an SSH key to sign with, or both. `tally keygen FILE` makes a key."
        )
    if key is None and key_id:
        raise SealError("a key id names a key, and no key was given.")
    files = {kind: normalise(data) for kind, data in contents.items()}
    if key:
        files[Kind.SEAL] = make_seal(files[Kind.DIGEST], key, key_id).render().encode()
    files[Kind.SUMS] = sums = render_sums({kind: sha256(data) for kind, data in files.items()})
    if key:
        files[Kind.SUMS_SEAL] = make_seal(sums, key, key_id).render().encode()
    if ssh_key is not None:
        files[Kind.SIGNATURE] = sign(sums, ssh_key)
    if sum(map(len, files.values())) > limits.FILE_BYTES:
        raise LimitError(f"the folder would be over {limits.FILE_BYTES:,} bytes. Leave out the inputs.")
    return {kind: files[kind] for kind in Kind if kind in files}


def refuse_existing(out: Path) -> None:
    if os.path.lexists(out):
        raise FileError(f"{out} exists, and sealing never overwrites. Name a new folder.")


def write_folder(out: Path, files: Mapping[Kind, bytes]) -> None:
    """Make the folder whole or not at all: it is filled under another name, then renamed."""
    draft = out.with_name(f".tally-{os.urandom(6).hex()}.tmp")
    with file_errors("write", out):
        draft.mkdir(parents=True)
        try:
            for kind, data in files.items():
                write_atomic(draft / kind, data)
            refuse_existing(out)
            draft.rename(out)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def read_folder(path: StrPath) -> Evidence:
    """A sealed folder, or a zip of one."""
    with file_errors("read", path):
        mode = Path(path).stat().st_mode
        if not (stat.S_ISDIR(mode) or (stat.S_ISREG(mode) and zipfile.is_zipfile(path))):
            if stat.S_ISREG(mode) and Path(path).suffix.lower() == ".zip":
                raise AuditError(f"the zip {path} is damaged or incomplete. Get another copy")
            raise AuditError(f"{path} is not a folder or a zip")
        contents, strays = _read_directory(path) if stat.S_ISDIR(mode) else _read_zip(path)
    if not contents:
        raise AuditError(
            f"{path} is not a sealed folder: it has no {Kind.SUMS} or {Kind.REPORT}", Cause.MISSING
        )
    files = {kind: File(kind, kind.value, contents[kind]) for kind in Kind if kind in contents}
    return Evidence(printable(str(path)), files, (Path(path),), True, tuple(map(printable, sorted(strays))))


def _read_directory(path: StrPath) -> tuple[dict[Kind, bytes], list[str]]:
    contents, strays, size = {}, [], 0
    with os.scandir(path) as entries:
        for entry in entries:
            # A link could lead outside the folder, and a pipe might never end.
            regular = entry.is_file(follow_symlinks=False)
            if regular and entry.name in _KINDS:
                _check_size(size := size + entry.stat().st_size, path)
                contents[_KINDS[entry.name]] = read_bytes(entry.path)
            elif not (regular and entry.name.lower() in _SYSTEM_FILES):
                strays.append(entry.name)
    return contents, strays


def _read_zip(path: StrPath) -> tuple[dict[Kind, bytes], list[str]]:
    contents, strays, size = {}, [], 0
    try:
        with zipfile.ZipFile(path) as archive:
            # Windows PowerShell writes backslashes.
            members = [(member.filename.replace("\\", "/"), member) for member in archive.infolist()]
            root = _zip_root([name for name, _ in members], path)
            for name, member in members:
                base = name.rpartition("/")[2]
                kind = _KINDS.get(base) if name == root + base else None
                if kind and kind not in contents and not stat.S_ISLNK(member.external_attr >> 16):
                    _check_size(size := size + member.file_size, path)
                    # Only deflate is unpacked a block at a time, so only there does the stated size bind.
                    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise zipfile.BadZipFile("it is not compressed in the usual way. Unpack it first")
                    with archive.open(member) as stream:
                        contents[kind] = stream.read(member.file_size + 1)
                elif not (base == "" or base.lower() in _SYSTEM_FILES or _is_finder_data(name, base)):
                    strays.append(name.removeprefix(root))
    except _ZIP_FAULTS as error:
        raise AuditError(f"cannot read the zip {path}: {printable(str(error))}") from error
    return contents, strays


def _zip_root(names: list[str], path: StrPath) -> str:
    """The sealed folder's place in the zip: `""` or `"audits/monday/"`."""
    for landmark in (Kind.SUMS, Kind.REPORT):
        roots = {name.removesuffix(landmark) for name in names if name.rpartition("/")[2] == landmark}
        if len(roots) > 1:
            raise AuditError(f"{path} holds {len(roots):,} sealed folders. Unpack it, and verify those.")
        if roots:
            return roots.pop()
    return ""


def _is_finder_data(name: str, base: str) -> bool:
    return name.startswith("__MACOSX/") and base.startswith("._")


def _check_size(size: int, path: StrPath) -> None:
    if size > limits.FILE_BYTES:
        raise LimitError(f"{path} holds more than the limit of {limits.FILE_BYTES:,} bytes")
