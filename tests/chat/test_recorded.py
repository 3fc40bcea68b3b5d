"""Real requests, with the size that each API reported."""

import copy
import json
import statistics

import pytest

from scripts import calibrate_framing
from tally.budget.errors import FitError
from tally.chat.families import FAMILIES, Framing
from tally.chat.request import read_request
from tally.workspace.file import dump_workspace, parse_workspace
from tally.workspace.requests import count_request, export_request, fit_request, import_request
from tests.chat.providers import APIS, conversation_key, faults, messages_of

TARGETS = {
    "openai-chat": (0.005, 0.02),
    "openai-responses": (0.01, 0.08),
    "anthropic": (0.03, 0.10),
    "gemini": (0.08, 0.20),
}
SHORTEST_CUT = 25
"""More than a cut's marker and one token of text take, in any vocabulary here."""


@pytest.fixture(scope="module")
def path(shared):
    return shared / "requests" / "recorded.jsonl"


@pytest.fixture(scope="module")
def recordings(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_every_request_comes_out_as_it_went_in(recordings):
    assert len(recordings) == 382
    for recording in recordings:
        request = recording["request"]
        assert read_request(request).api == recording["api"]
        saved = parse_workspace(dump_workspace(import_request(request, recording["model"])))
        assert json.dumps(export_request(saved)) == json.dumps(request)


def fits_validly(api, request, model, share):
    """False if it overflows, which it may only where nothing more can go."""
    window = max(1, int(count_request(request, model).tokens * share))
    untouched = copy.deepcopy(request)
    try:
        fitted = fit_request(request, model, window, 0)
    except FitError:
        plan = import_request(request, model, window, 0).fit()
        assert plan.overflow
        for outcome in [*plan.kept, *plan.truncated]:
            row = outcome.segment
            assert row.priority == "pinned" or row.group == "latest"
            assert row.truncate != "compress" or outcome.tokens - row.overhead <= SHORTEST_CUT
        return False
    assert request == untouched
    assert faults(api, fitted.request) <= faults(api, request)
    assert count_request(fitted.request, model).tokens <= fitted.plan.tokens_used <= fitted.plan.limit
    key = conversation_key(request)
    assert {**fitted.request, key: None} == {**request, key: None}
    return True


@pytest.mark.parametrize("share", [0.75, 0.5, 0.25])
def test_fitted_to_a_share_of_its_size_each_is_valid(recordings, share):
    fitted = [fits_validly(each["api"], each["request"], each["model"], share) for each in recordings]
    assert any(fitted)


@pytest.mark.parametrize("api", APIS)
def test_200_turns_joined_from_them(recordings, api):
    whole = [each for each in recordings if each["api"] == api and not faults(api, each["request"])]
    base = next(each for each in whole if "tools" in each["request"])
    messages = [
        message for turn in range(200) for message in messages_of(whole[turn % len(whole)]["request"])
    ]
    request = base["request"] | {conversation_key(base["request"]): messages}
    for share in (0.75, 0.5, 0.25):
        assert fits_validly(api, request, base["model"], share)


def test_what_is_called_exact_is_what_the_api_reported(recordings):
    counts = [(count_request(each["request"], each["model"]), each["prompt_tokens"]) for each in recordings]
    exact = [(count.tokens, reported) for count, reported in counts if count.exact]
    assert len(exact) >= 10
    assert all(tokens == reported for tokens, reported in exact)


def test_the_error_by_cross_validation_is_on_target_and_is_the_one_published(path, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "requests.md").read_text("utf-8")
    for api, errors in calibrate_framing.cross_validate(calibrate_framing.read_samples(path)).items():
        median, mean = statistics.median(errors), statistics.mean(errors)
        assert median <= TARGETS[api][0]
        assert mean <= TARGETS[api][1]
        assert f"| {len(errors)} | {median:.1%} | {mean:.1%} |" in page


def test_the_script_fits_the_constants_that_ship_and_counts_as_the_library_does(path, recordings):
    samples = calibrate_framing.read_samples(path)
    fitted = {family: calibrate_framing.fit(family, samples) for family in FAMILIES}
    for family, constants in fitted.items():
        assert {name: constants.get(name, 0) for name in Framing._fields} == family.framing._asdict()
        assert constants.get("surplus", 0) == family.surplus
    for sample, each in zip(samples, (each for each in recordings if each["countable"]), strict=True):
        expected = calibrate_framing.count(sample, fitted[sample.family])
        assert count_request(each["request"], each["model"]).tokens == expected
