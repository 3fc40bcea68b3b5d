"""Aligning, wording, the search from a hash alone, and matching a text."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally.audit import inquiry
from tally.audit.align import differing_runs
from tally.audit.evidence import File, Kind
from tally.audit.mismatch import compare_file, compare_text
from tally.audit.search import search_bytes
from tests.audit.folders import KEY, WORKSPACE, blamed, edit, first_difference, forge_digest, forge_sums

TEXTS = st.lists(
    st.sampled_from([b"a", b"b", b"12", b" ", b"\n", b"x\n", b"\xc3\xa9", b"\xc3", b"\xa9"])
).map(b"".join)
REPORT = b"""tally-plan v3
used 6771
[pools]
docs 800 1105 651 0 0
[truncated]
10 oldest log 12791->3072 suffix omitted=9719
[dropped]
5 middle shipping 987 over the input limit
6 oldest warranty 771 over the input limit
"""


@given(TEXTS, TEXTS)
def test_the_runs_turn_one_text_into_the_other(expected, found):
    runs = list(differing_runs(expected, found))
    rebuilt, done = b"", 0
    for run in runs:
        assert done <= run.expected_start <= run.expected_end
        rebuilt += expected[done : run.expected_start] + found[run.start : run.end]
        done = run.expected_end
    assert rebuilt + expected[done:] == found
    assert [run.start for run in runs[:1]] == [first_difference(expected, found)] * (expected != found)
    assert all(m.message.isprintable() for m in compare_text("text", expected, found, ""))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("=9719", "=7719", "The omitted count is 2,000 too low"),
        ("12791", "112791", "The original size of segment 10 (log) is 100,000 too high"),
        ("used 6771", "used 677", "The used count is 6,094 too low"),
        ("docs 800", "docs 900", "The quota of pool docs is 100 too high"),
        ("987", "978", "The size of segment 5 (shipping) is 9 too low"),
        ("suffix", "prefix", 'The cut of segment 10 (log) is "prefix", not "suffix"'),
        ("middle ship", "middle\u00a0ship", "A no-break space replaces a space"),
        ("warranty", "wаrranty", 'A cyrillic small letter a replaces "a"'),
        ("warranty", "war\u200branty", "A zero width space is added"),
        ("[pools]", "[pools]\x1b", "The character U+001B is added"),
        ("[pools]", "[pools\udcff", 'The byte FF replaces "]"'),
        ("[pools]\n", "[pools]", "A line end is missing"),
        ("[truncated]\n", "", 'The line "[truncated]" is missing'),
        ("used 6771\n", "used 6770\nused 6771\n", 'The line "used 6770" is added'),
    ],
)
def test_a_difference_is_one_mismatch_in_plain_words(old, new, words):
    found = REPORT.replace(old.encode(), new.encode(errors="surrogateescape"))
    mismatches = compare_file(File(Kind.REPORT, "report.txt", found), REPORT, "")
    assert [mismatch.message for mismatch in mismatches] == [words]


def test_several_differences_are_each_placed_on_both_sides():
    found = REPORT.replace(b"used", b"ussed").replace(b"12791", b"10791").replace(b"=9719", b"=7719")
    mismatches = list(compare_file(File(Kind.REPORT, "report.txt", found), REPORT, ""))
    assert [(m.line, m.column, m.offset, m.expected.start) for m in mismatches] == [
        (2, 3, 16, 16),
        (6, 16, 82, 81),
        (6, 42, 108, 107),
    ]
    side = mismatches[2].found
    assert (side.before, side.text, side.after, side.hex) == ("…uffix omitted=", "7", "719", "37")


def test_a_list_that_is_cut_short_says_so(folder, monkeypatch):
    monkeypatch.setattr(inquiry, "MOST_MISMATCHES", 2)
    for word in ("window", "system", "user"):
        edit(folder / "report.txt", word, word.upper())
    findings = tally.verify_folder(folder, KEY)
    assert len(findings.mismatches) == 2
    assert findings.notes == ("Only the first 2 mismatches in report.txt are listed.",)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("report.txt", b"window 12", b"window 13"),
        ("report.txt", b"window", b"winddow"),
        ("report.txt", b"[pools]\n", b"[pools]"),
        ("report.txt", b"used ", b"used\xc2\xa0"),
        ("report.txt", "旧".encode(), "旧".encode()[1:]),
        ("report.txt", "旧".encode(), "日".encode()),
        ("report.txt", b"input limit\n", b"input limit\nx"),
        ("digest.txt", b"0 kept", b"0 kapt"),
        ("digest.txt", b"report ", b"report 0"),
    ],
)
def test_one_byte_is_found_from_the_hash_alone(bare, name, old, new):
    original = (bare / name).read_bytes()
    edit(bare / name, old, new)
    first = tally.verify_folder(bare, KEY).mismatches[0]
    assert (first.file, first.offset) == (name, first_difference(original, (bare / name).read_bytes()))
    assert first.comparison.expected == original


def test_one_byte_is_found_in_small_inputs(folder):
    offset = edit(folder / "inputs.tally.json", "old secret", "Old secret")
    [mismatch] = tally.verify_folder(folder, KEY).mismatches
    assert (mismatch.file, mismatch.offset, mismatch.message) == (
        "inputs.tally.json",
        offset,
        '"O" replaces "o"',
    )


def test_the_search_reports_progress_and_can_be_cancelled(bare):
    edit(bare / "report.txt", "user", "usor")
    [findings] = tally.verify_folders([bare], KEY)
    steps = []
    assert search_bytes(findings, lambda *step: steps.append(step), lambda: len(steps) == 3) is findings
    assert steps == [(done, (bare / "report.txt").stat().st_size) for done in range(3)]


def test_beyond_one_byte_the_row_that_breaks_the_sums_is_given(bare):
    edit(bare / "report.txt", "user 3", "user 41")
    findings = tally.verify_folder(bare, KEY)
    assert [(m.line, m.offset) for m in findings.mismatches] == [(None, None), (6, None)]
    assert "used is 12, but the rows add up to 50" in findings.mismatches[1].message
    assert "No change of one byte" in findings.notes[0]


def test_a_fate_on_which_report_and_digest_disagree_is_given(bare):
    edit(bare / "report.txt", "3 newest user 3\n", "")
    edit(bare / "report.txt", "[dropped]\n", "[dropped]\n3 newest user 3 gone\n")
    edit(bare / "report.txt", "used 12", "used 9")
    forge_digest(bare)
    forge_sums(bare)
    [mismatch] = tally.verify_folder(bare, unsealed=True).mismatches
    assert mismatch.message == "Segment 3 is dropped in the report, but kept in the digest."


def test_neither_a_large_file_nor_a_seal_is_searched(tmp_path):
    workspace = replace(WORKSPACE, window=4000, segments=WORKSPACE.segments * 100)
    folder = tally.seal_folder(workspace, tmp_path / "large", KEY, inputs=False).path
    edit(folder / "report.txt", "user", "usor")
    edit(folder / "seal.txt", "key_id -", "key_id x")
    [findings] = tally.verify_folders([folder], KEY)
    assert (blamed(findings), findings.searches) == ({"report.txt", "seal.txt"}, ())


@pytest.mark.parametrize(
    ("text", "seen", "message"),
    [
        ("Be brief.", True, "Yes: it is kept segment 0 (system), byte for byte."),
        ("ke five days. Ask early.", True, "Yes: it is truncated segment 2 (doc), byte for byte."),
        ("old secret", False, "No: it is dropped segment 1 (旧), which never entered the window."),
        (WORKSPACE.segments[2].text, False, "No: it is all of truncated segment 2 (doc), and only part"),
        (
            "How\u00a0long?",
            False,
            "No. The nearest is kept segment 3 (user), from which it first differs at byte 3.",
        ),
        (
            "How long?\n",
            False,
            "No. The nearest is kept segment 3 (user), from which it first differs at byte 9.",
        ),
    ],
)
def test_was_this_what_the_model_saw(folder, text, seen, message):
    match = tally.match_text(tally.verify_folder(folder, KEY), text)
    assert (match.seen, match.message[: len(message)]) == (seen, message)


def test_the_whole_prompt_matches_too(tmp_path):
    workspace = replace(WORKSPACE, window=100, separator="\n")
    findings = tally.verify_folder(tally.seal_folder(workspace, tmp_path / "whole", KEY).path, KEY)
    assert tally.match_text(findings, workspace.fit().text()).segments == (0, 1, 2, 3)


def test_matching_without_inputs_goes_by_hashes_and_hints_at_line_ends(bare):
    findings = tally.verify_folder(bare, KEY)
    assert tally.match_text(findings, "How long?").segments == (3,)
    near = tally.match_text(findings, "How long?\r\n")
    assert (near.seen, near.nearest) == (False, 3)
    assert tally.match_text(findings, "old secret").nearest is None


def test_altered_inputs_are_not_matched_against(folder):
    edit(folder / "inputs.tally.json", "Be brief.", "Be rough.")
    [findings] = tally.verify_folders([folder], KEY)
    match = tally.match_text(findings, "Be rough.")
    assert (match.seen, match.nearest) == (False, None)
