import json

import pytest

import tally


@pytest.mark.parametrize("rules", ["standard", "original"])
def test_every_case_matches_byte_for_byte(shared, rules):
    lines = (shared / f"conformance/plans-{rules}.jsonl").read_bytes().splitlines()
    assert len(lines) == 200
    for number, case in enumerate(map(json.loads, lines), 1):
        plan = tally.parse_workspace(json.dumps(case["workspace"])).fit()
        assert plan.render() == case["report"], f"line {number}"
        assert tally.render_digest(plan) == case["digest"], f"line {number}"
