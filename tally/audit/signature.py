"""SSH signatures, made and checked by `ssh-keygen -Y` as git does, so that agents and hardware keys work."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tally.audit.errors import Cause, NoSshKeygenError, SignatureError
from tally.audit.normal import normalise
from tally.display import printable, to_text
from tally.errors import FileError
from tally.files import StrPath, file_errors, read_bytes

NAMESPACE = "tally"
PUBLIC_KEY = re.compile(rb"(?:^|\s)(?:ssh|ecdsa|sk)-\S+\s+AAAA")
HEADER = b"-----BEGIN SSH SIGNATURE-----\n"
_FOOTER = b"\n-----END SSH SIGNATURE-----\n"


def sign(data: bytes, ssh_key: StrPath) -> bytes:
    with _scratch(data=data) as folder:
        # With the data in a file, standard input stays free for a passphrase.
        done = _ssh_keygen(
            "sign", "-n", NAMESPACE, "-f", Path(ssh_key).absolute(), folder / "data", feed=None
        )
        if done.returncode and b"incorrect passphrase" in done.stderr:
            raise SignatureError(
                f"{ssh_key} has a passphrase, and the right one was not given. "
                f"Load the key with `ssh-add`, and sign with {ssh_key}.pub."
            )
        if done.returncode:
            raise SignatureError(
                f"ssh-keygen could not sign with {ssh_key}: {_complaint(done)}. Give a private SSH key, "
                "or the public half of one that `ssh-add` has loaded."
            )
        return normalise((folder / "data.sig").read_bytes())


def signing_key(data: bytes, signature: bytes) -> str | None:
    """The fingerprint of the key that signed `data`, whoever holds it. None if it signed other data."""
    # ssh-keygen would pass over anything after the end line.
    if not signature.startswith(HEADER) or signature.partition(_FOOTER)[1:] != (_FOOTER, b""):
        raise SignatureError("it is not an SSH signature")
    with _scratch(signature=signature) as folder:
        done = _ssh_keygen("check-novalidate", "-n", NAMESPACE, "-s", folder / "signature", feed=data)
    fingerprint = re.search(r"SHA256:\S+", to_text(done.stdout))
    return fingerprint[0] if fingerprint and not done.returncode else None


def find_signer(data: bytes, signature: bytes, signers: StrPath) -> str:
    """The name that an allowed-signers file gives to whoever signed `data`."""
    allowed = normalise(read_bytes(signers))
    if re.search(rb"(?m)^[ \t]*[^#\s]", allowed) and not PUBLIC_KEY.search(allowed):
        raise FileError(f"{signers} is no list of signers, in which a line has a name and a public SSH key")
    with _scratch(signature=signature, signers=allowed) as folder:
        files = ("-f", folder / "signers", "-s", folder / "signature")
        done = _ssh_keygen("find-principals", *files, feed=b"")
        for name in to_text(done.stdout).splitlines():
            done = _ssh_keygen("verify", "-n", NAMESPACE, "-I", name, *files, feed=data)
            if not done.returncode:
                return printable(name)
        complaint = _complaint(done).replace(str(folder / "signers"), Path(signers).name)
    raise SignatureError(f"ssh-keygen says: {complaint}", Cause.UNKNOWN_SIGNER)


@contextmanager
def _scratch(**files: bytes) -> Iterator[Path]:
    """ssh-keygen reads files, and must read the very bytes that the other checks saw."""
    with file_errors("run", "ssh-keygen"), TemporaryDirectory(prefix="tally-") as name:
        for file, data in files.items():
            Path(name, file).write_bytes(data)
        yield Path(name)


def _ssh_keygen(*arguments: StrPath, feed: bytes | None) -> subprocess.CompletedProcess[bytes]:
    program = shutil.which("ssh-keygen")
    if program is None:
        raise NoSshKeygenError(
            "signatures need ssh-keygen, from OpenSSH 8.2 or later. Install the openssh-client package on "
            "Linux, or the optional feature OpenSSH Client on Windows."
        )
    return subprocess.run([program, "-Y", *arguments], input=feed, capture_output=True, check=False)


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = to_text(done.stderr or done.stdout).splitlines()
    return printable("; ".join(line.strip(". ") for line in lines[:3])) or "no reason given"
