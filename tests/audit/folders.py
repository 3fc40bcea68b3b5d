"""A small sealed folder, and ways to tamper with one."""

import hashlib
import shutil
import subprocess

import pytest

import tally
from tally.workspace.model import Workspace

KEY = "correct horse battery staple"

WORKSPACE = Workspace(
    vocab="estimate@4",
    window=12,
    truncate=tally.truncate_head(),
    pools=(tally.PoolQuota("docs", 9),),
    segments=(
        tally.pinned("system", "Be brief."),
        tally.oldest("旧", "old secret"),
        tally.middle("doc", "Refunds take five days. Ask early.").with_pool("docs"),
        tally.newest("user", "How long?"),
    ),
)
"""Segments 0 and 3 are kept, 1 is dropped and 2 is truncated."""

needs_ssh_keygen = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="no ssh-keygen")


def edit(path, old, new):
    """Replace the first `old`, and return its offset."""
    data, old, new = path.read_bytes(), *(t.encode() if isinstance(t, str) else t for t in (old, new))
    path.write_bytes(data.replace(old, new, 1))
    return data.index(old)


def hash_of(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def forge_digest(folder):
    """What anyone can do, with no key."""
    recorded = (folder / "digest.txt").read_text("utf-8").split("\n")[1]
    edit(folder / "digest.txt", recorded, f"report {hash_of(folder / 'report.txt')}")


def forge_sums(folder):
    names = [line[66:] for line in (folder / "SHA256SUMS").read_text("utf-8").splitlines()]
    rows = [f"{hash_of(folder / name)}  {name}\n" for name in names if (folder / name).exists()]
    (folder / "SHA256SUMS").write_bytes("".join(rows).encode())


def one_byte_changes(data):
    """A change, an insertion and a deletion at every position. The new bytes go round the awkward ones."""
    awkward = b"x\n\r 0\xff\x00\xc3"
    for offset in range(len(data) + 1):
        new = awkward[offset % len(awkward) :][:1]
        yield data[:offset] + new + data[offset:]
        if offset < len(data):
            yield data[:offset] + data[offset + 1 :]
            other = new if offset % 3 == 0 and new[0] != data[offset] else bytes([data[offset] ^ 1])
            yield data[:offset] + other + data[offset + 1 :]


def first_difference(one, other):
    pairs = enumerate(zip(one, other, strict=False))
    return next((offset for offset, (a, b) in pairs if a != b), min(len(one), len(other)))


def statuses(findings):
    return {name.value: check.status.value for name, check in findings.checks.items()}


def blamed(findings):
    return {mismatch.file for mismatch in findings.mismatches}


def make_signer(folder, name):
    """A new SSH key, and an allowed-signers file that names it."""
    key, signers = folder / name, folder / f"{name}.allowed"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key], check=True)
    signers.write_bytes(f"{name}@example.com ".encode() + (folder / f"{name}.pub").read_bytes())
    return key, signers
