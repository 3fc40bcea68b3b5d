"""Where the tokens go, where vocabularies differ, and the web page of a text."""

import html
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.errors import LimitError
from tally.vocab.inspecting.differences import differences, next_difference
from tally.vocab.inspecting.html_page import html_page
from tally.vocab.inspecting.parts import ids_within
from tally.vocab.inspecting.survey import PieceUse, Survey, find_piece
from tally.vocab.tokenizer import Token
from tests.strategies import any_bytes, noise


def stop_at_the_second_part(done, total):
    if done:
        raise InterruptedError


@pytest.mark.parametrize(("kind", "specials"), [("bundled", False), ("bundled", True), ("trained", False)])
def test_a_survey_that_follows_edits_equals_piece_counts(kinds, kind, specials):
    random, tokenizer = Random(1), kinds[kind]
    survey, text = Survey(tokenizer, specials), noise(random, 9000)
    for size in (1, 5, 200, 20_000, 1):
        at = random.randrange(len(text))
        with suppress(InterruptedError):
            survey.update(text[at:].encode(), stop_at_the_second_part)
        text = text[:at] + noise(random, 3) + text[at + size :]
        survey.update(text.encode())
        plain = tally.piece_counts(tokenizer, text.encode(), specials=specials)
        assert {(use.text, use.tokens): use.times for use in survey.leading(10**6)} == Counter(plain)
        assert (survey.pieces, survey.tokens) == (len(plain), tokenizer.count(text, specials=specials))


def test_pieces_sort_by_any_field(kinds):
    survey = Survey(kinds["bundled"])
    survey.update(b" a a idempotency")
    assert survey.leading(1) == [PieceUse(" idempotency", 1, 4, 4)]
    assert survey.leading(1, "times") == survey.leading(1, "text", descending=False) == [(" a", 2, 1, 2)]


def test_finding_a_piece_visits_each_in_turn_and_comes_round(kinds):
    vocab, data = kinds["bundled"], (b" the theory" + b" filler" * 900) * 5
    offset, visited = 0, []
    for _ in range(6):
        piece = find_piece(vocab, data, " the", offset)
        visited.append(piece.start)
        offset = piece.end
    assert visited == [0, 6311, 12622, 18933, 25244, 0]
    assert find_piece(vocab, b"a theory b", "a", 5).start == 0
    assert find_piece(vocab, data, " theo") is None
    assert find_piece(vocab, b"a\xffb", r"\xff").start == 1


@settings(max_examples=50)
@given(any_bytes, st.integers(0, 60), st.integers(1, 60), st.booleans())
def test_the_ids_of_a_range_are_those_of_the_tokens_that_overlap_it(data, start, size, specials):
    vocab = tally.get_vocab("cl100k_base")
    tokens = [token for piece in vocab.pieces(data, specials=specials) for token in piece.tokens]
    plain = [token.id for token in tokens if token.end > start and token.start < start + size]
    assert ids_within(vocab, data, start, start + size, specials=specials) == plain


def split(text):
    """`to|ken` as tokens. A `_` is a byte that has none."""
    found = re.finditer("[^|_]+", text)
    return [Token(0, *(at - text.count("|", 0, at) for at in each.span())) for each in found]


@pytest.mark.parametrize(
    ("splits", "expected"),
    [
        (["to|ken|izer|s", "token|izer|s"], [(0, 5)]),
        (["ab|cd|e|f", "a|bc|d|ef"], [(0, 4), (4, 6)]),
        (["ab|c", "ab|c", "ab|c"], []),
        (["ab|c", "ab|c", "a|b|c"], [(0, 2)]),
        (["a| b", "a|_b"], []),
        (["ab", ""], []),
    ],
)
def test_differences_lie_between_shared_cuts(splits, expected):
    assert differences([split(text) for text in splits]) == expected


def test_the_next_difference_is_found_however_far_off(kinds):
    pair = [kinds["bundled"], tally.get_vocab("r50k_base")]
    data = b" the" * 9000 + b" tokenizer" + b" the" * 9000
    assert next_difference(pair, data) == next_difference(pair, data, 40_000) == (36_000, 36_010)
    assert next_difference(pair, b" the" * 9000, 5) is None


@pytest.mark.parametrize("kind", ["bundled", "byte level", "wordpiece"])
def test_the_web_page_holds_the_text_and_every_id(kinds, kind):
    text = "\n<img src=x onerror=alert(1)> &amp; a🦜b </pre>\n"
    page = html_page("<b>title", text.encode(), [("<i>name", kinds[kind])])
    shown = re.search("<pre>\n?(.*)</pre>", page, re.DOTALL)[1]
    assert html.unescape(re.sub("<[^>]*>", "", shown)) == text
    ids = " ".join(re.findall('<span title="(.*?)"', shown)).split()
    assert list(map(int, ids)) == kinds[kind].encode_string(text, specials=False)
    assert not re.search("<(img|b|i)\\b|\ufffd", page)


def test_the_web_page_spells_out_what_cannot_be_seen(kinds):
    page = html_page("", b"\x1b[0m\r\n\xff", [("", kinds["bundled"])])
    assert r"\x1b[0m\r" + "\n" + r"\xff" in re.sub("<[^>]*>", "", page)


def test_a_text_too_long_for_a_web_page_is_refused(kinds):
    with pytest.raises(LimitError, match="Select a part"):
        html_page("", bytes(9 * 2**20), [("", kinds["bundled"])])
