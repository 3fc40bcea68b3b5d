"""The report reader, the digest and the seal."""

import hmac
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally.audit.errors import Cause
from tally.audit.normal import Stored, normalise, sha256
from tally.audit.report import parse_report
from tally.audit.sums import parse_sums
from tally.workspace.file import parse_workspace
from tests.audit.folders import KEY, WORKSPACE

PLAN = WORKSPACE.fit()
REPORT, DIGEST = PLAN.render(), tally.render_digest(PLAN)
SEAL = tally.seal_digest(DIGEST, KEY, "ci")

V2_REPORT = """tally-plan v2
counter cl100k_base exact=true
window 8
reserve 2
input_limit 6
used 6
pinned 3
overflow false
[kept]
0 pinned system 3
[truncated]
1 newest payload 10->3 prefix
[dropped]
"""


def digest_for(report, digest=DIGEST):
    return re.sub("report .*", f"report {sha256(report.encode())}", digest)


def test_the_digest_and_seal_can_be_worked_out_by_hand():
    sent = [sha256(text) for text in (b"Be brief.", b"ake five days. Ask early."[1:], b"How long?")]
    rows = f"0 kept {sent[0]}\n1 dropped -\n2 truncated {sent[1]}\n3 kept {sent[2]}\n"
    head = f"tally-digest v1\nreport {sha256(REPORT.encode())}\nplan {sha256(rows.encode())}\n[segments]\n"
    assert head + rows == DIGEST
    stated = f"tally-seal v1\nscheme hmac-sha256\nkey_id ci\ndigest {sha256(DIGEST.encode())}\n"
    assert f"{stated}seal {hmac.new(KEY.encode(), stated.encode(), 'sha256').hexdigest()}\n" == SEAL
    assert tally.verify_report(REPORT, DIGEST).segments[2].sha256 == sent[1]
    assert tally.verify_seal(DIGEST, SEAL, KEY).key_id == "ci"
    assert "\nkey_id -\n" in tally.seal_digest(DIGEST, KEY)


def test_the_samples_of_the_original_are_reproduced(shared):
    samples = shared / "conformance" / "original"
    inputs = json.loads((samples / "inputs.json").read_bytes())
    for case in inputs["plans"]:
        report, digest = case.pop("report"), case.pop("digest", None)
        case["pools"] = [{"name": name, "quota": quota} for name, quota in case["pools"]]
        text = json.dumps({"format": "tally-workspace v1", "rules": "original", **case})
        plan = parse_workspace(text, folder=samples).fit()
        assert plan.render().encode() == (samples / report).read_bytes()
        assert digest is None or tally.render_digest(plan).encode() == (samples / digest).read_bytes()
    seal = inputs["seal"]
    made = tally.seal_digest((samples / seal["digest"]).read_bytes(), seal["key"], seal["key_id"])
    assert made.encode() == (samples / seal["file"]).read_bytes()


@pytest.mark.parametrize("rules", ["standard", "original"])
def test_every_conformance_report_is_consistent_with_its_digest(shared, rules):
    lines = (shared / "conformance" / f"plans-{rules}.jsonl").read_bytes().splitlines()
    assert len(lines) == 200
    for case in map(json.loads, lines):
        tally.verify_report(case["report"], case["digest"])


def test_a_v2_report_is_read():
    report = parse_report(V2_REPORT)
    assert (report.version, report.pools, report.rows[1].original, report.rows[1].tokens) == (2, (), 10, 3)
    assert not list(report.contradictions())
    with pytest.raises(tally.DigestError, match="line 12"):
        parse_report(V2_REPORT.replace("prefix", "prefix omitted=7"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("used 12\n", "used 12\nused 12\n", 'line 7: "used" appears a second time, after line 6'),
        ("used 12", "used 11", "line 6: used is 11, but the rows add up to 12"),
        ("used 12", "used 012", 'line 6: expected "used NUMBER"'),
        ("used 12", "used １２", 'line 6: expected "used NUMBER"'),
        ("used 12", "used " + "9" * 5000, 'line 6: expected "used NUMBER"'),
        ("input_limit 12", "input_limit 13", "line 5: input_limit is 13, but window - reserve is 12"),
        ("pinned 3", "pinned 0", "line 7: pinned is 0, but the pinned rows add up to 3"),
        ("overflow false", "overflow true", "line 8: overflow is true, but 12 of 12 tokens are used"),
        ("docs 9 9 6 0 0", "docs 9 9 6 1 0", "line 10: the pools borrowed 1 tokens, but lent 0"),
        ("[kept]\n", "docs 1 0 0 0 0\n[kept]\n", "line 11: this pool is listed a second time"),
        ("3 newest", "0 newest", "line 13: this segment is listed a second time, after line 12"),
        ("1 oldest", "4 oldest", "segment 1 is absent in the report, but dropped in the digest"),
        ("limit\n", "limit\n-1 pinned *overflow* 2 why\n", "line 18: the overflow is given as 2"),
        ("tally-plan v3", "tally-plan v4", 'line 1: expected "tally-plan v3"'),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_false_report_is_refused_even_with_a_fresh_digest(old, new, message):
    report = REPORT.replace(old, new)
    with pytest.raises(tally.DigestError, match=re.escape(message)):
        tally.verify_report(report, digest_for(report))


def test_each_hash_of_the_digest_is_checked():
    with pytest.raises(tally.DigestError, match="the report does not have the hash"):
        tally.verify_report(REPORT.replace("system", "System"), DIGEST)
    with pytest.raises(tally.DigestError, match="plan line"):
        tally.verify_report(REPORT, DIGEST.replace(sha256(b"Be brief."), sha256(b"Be rude.")))


@pytest.mark.parametrize(
    ("digest", "seal", "key", "cause"),
    [
        (DIGEST, SEAL, "another key", Cause.WRONG_KEY),
        (DIGEST, SEAL.replace("key_id ci", "key_id cd"), KEY, Cause.WRONG_KEY),
        (digest_for("forged"), SEAL, KEY, Cause.ALTERED),
        (DIGEST, SEAL.replace("hmac-sha256", "none"), KEY, Cause.UNREADABLE),
        (DIGEST, SEAL + "seal again\n", KEY, Cause.UNREADABLE),
        (DIGEST, KEY, SEAL, Cause.UNREADABLE),
    ],
    ids=["wrong key", "other key id", "other digest", "other scheme", "extra line", "arguments swapped"],
)
def test_a_bad_seal_gives_its_cause_and_no_secret(digest, seal, key, cause):
    with pytest.raises(tally.SealError) as caught:
        tally.verify_seal(digest, seal, key)
    assert caught.value.cause is cause
    assert KEY not in repr(caught.value)
    assert not re.search("[0-9a-f]{8}", repr(caught.value))


@pytest.mark.parametrize(
    ("key", "key_id"), [("", "ci"), (KEY, "two words"), (KEY, "a\nb"), ("s3cret", "s3cret")]
)
def test_an_empty_key_and_a_bad_key_id_are_refused(key, key_id):
    with pytest.raises(tally.SealError):
        tally.seal_digest(DIGEST, key, key_id)


def test_only_a_digest_can_be_sealed_as_one(folder):
    with pytest.raises(tally.DigestError):
        tally.seal_digest((folder / "SHA256SUMS").read_bytes(), KEY)


@pytest.mark.parametrize("name", ["../report.txt", "/etc/passwd", "C:\\x", "sub/report.txt", "SHA256SUMS"])
def test_the_sums_name_only_a_sealed_folders_files(name):
    with pytest.raises(tally.AuditError, match="line 1: this names no file"):
        parse_sums(f"{'0' * 64}  {name}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["", "\r\n\r\n"])
def test_files_verify_as_people_save_them(encoding, ending):
    report, digest, seal = (
        (text[:-1].replace("\n", "\r\n") + ending).encode(encoding) for text in (REPORT, DIGEST, SEAL)
    )
    assert tally.verify_report(report, digest) == tally.verify_report(REPORT, DIGEST)
    assert tally.verify_seal(digest, seal, KEY).render() == SEAL


@given(
    st.lists(st.sampled_from(["a", "é", "🦜", "\n", "\r\n"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_place_in_the_normal_form_leads_back_to_the_stored_file(parts, encoding):
    parts.append("z")
    stored = Stored("".join(parts).encode(encoding))
    for count in range(len(parts)):
        before = "".join(parts[:count])
        assert stored.offset(len(before.replace("\r\n", "\n").encode())) == len(before.encode(encoding))


@given(st.sampled_from([0, 1, 2]), st.integers(0, 400), st.integers(0, 400), st.binary(max_size=6))
def test_a_mutated_or_truncated_file_is_refused_with_our_own_error(which, start, length, new):
    files = [text.encode() for text in (REPORT, DIGEST, SEAL)]
    original = files[which]
    files[which] = original[:start] + new + original[start + length :]
    with suppress(tally.DigestError, tally.SealError):
        tally.verify_report(files[0], files[1])
        tally.verify_seal(files[1], files[2], KEY)
        assert normalise(files[which]) == original
