"""Fit each family's framing to recorded requests, and measure the error by cross-validation.

    python scripts/calibrate_framing.py recorded.jsonl

Each line of the file has `api`, `model`, `request`, `prompt_tokens` (the API's own count), `countable`
and `source` (the conversation that it was recorded in). The constants go in tally/chat/families.py.
"""

import json
import statistics
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tally.chat.families import FAMILIES, Family, Framing, family_of
from tally.chat.framing import bills, request_charges
from tally.chat.request import read_request
from tally.vocab.bundled import get_vocab
from tally.workspace.counters import add_percent

UNKNOWNS = (*Framing._fields, "surplus")

# What is published for each maker's models, or else a cautious guess. A constant stays there unless it is
# among those fitted, and some recording bears on it.
START = {
    "gpt-4": {"request": 3, "message": 4, "system": 4, "tools": 9, "tools_and_system": -4, "call": 3},
    "gpt-5": {"request": 2, "message": 4, "system": 4, "tools": 9, "tools_and_system": -4, "call": 3},
    "claude": {"request": 3, "message": 3, "tools": 346, "call": 4, "result": 4, "surplus": 10},
    "gemini": {"call": 4, "result": 4},
}
_OPENAI = ("tools", "later_tools", "call", "parallel", "result")
FITTED = {
    "gpt-4": _OPENAI,
    "gpt-5": _OPENAI,
    "claude": ("request", "message", "system", "tools", "forced", "thinking", "call", "surplus"),
    "gemini": ("message", "system", "tool", "surplus"),
}
PULL_TO_START = 1e-4


class Sample(NamedTuple):
    api: str
    source: str
    family: Family
    texts: list[int]
    """The o200k_base tokens of each text that it is billed for."""
    times: list[float]
    """How often it pays each of the unknowns."""
    reported: int


def read_samples(path: Path) -> list[Sample]:
    vocab = get_vocab("o200k_base")
    samples = []
    for recording in map(json.loads, path.read_bytes().splitlines()):
        if recording["countable"]:
            request = read_request(recording["request"])
            family = family_of(recording["model"], request.api)
            found = bills(request, family)
            texts = [vocab.count(text, specials=False) for bill in found for text in (bill.text, bill.names)]
            paid = Counter([*request_charges(request), *(name for bill in found for name in bill.charges)])
            times = [*(paid[name] for name in Framing._fields), sum(texts) / 100]
            samples.append(
                Sample(
                    recording["api"], recording["source"], family, texts, times, recording["prompt_tokens"]
                )
            )
    return samples


def maker(family: Family) -> str:
    return family.name.replace(",", " ").split()[0]


def fit(family: Family, samples: list[Sample]) -> dict[str, int]:
    """Fit all of a maker's recordings, then the family's own, so that a small family can borrow."""
    constants = np.array([START[maker(family)].get(name, 0) for name in UNKNOWNS])
    free = np.isin(UNKNOWNS, FITTED[maker(family)])
    # These two grow with a conversation, and the recordings are too short to justify lowering them.
    lowest = constants * np.isin(UNKNOWNS, ("message", "surplus"))
    relatives = [sample for sample in samples if maker(sample.family) == maker(family)]
    for chosen in (relatives, [sample for sample in samples if sample.family is family]):
        times = np.array([np.divide(sample.times, sample.reported) for sample in chosen])
        missing = np.array([1 - sum(sample.texts) / sample.reported for sample in chosen])
        missing -= times[:, ~free] @ constants[~free]
        pull = PULL_TO_START * np.eye(free.sum())
        rows, wanted = np.vstack([times[:, free], pull]), np.concatenate([missing, pull @ constants[free]])
        constants[free] = lowest[free] + least_absolute(rows, wanted - rows @ lowest[free])
    return {name: int(value) for name, value in zip(UNKNOWNS, constants, strict=True) if value}


def least_absolute(rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Whole numbers, none negative, with the least absolute error, which stale recordings sway little."""
    size = rows.shape[1]
    # Reweighted least squares comes close, holding at zero whatever would go below it.
    free, weights = np.ones(size, bool), np.ones(len(rows))
    for step in range(40):
        best = np.zeros(size)
        best[free] = np.linalg.lstsq(rows[:, free] * weights[:, None], wanted * weights)[0]
        weights = np.maximum(abs(rows @ best - wanted), 1e-5) ** -0.5
        if step % 10 == 9 and best.min() < 0:
            free[best.argmin()] = False

    # Then step through whole numbers, one or two at a time, while that helps.
    best = np.maximum(best.round(), 0)
    single = [np.zeros(size), *np.eye(size), *-np.eye(size)]
    steps = np.array([first + second for first in single for second in single])
    while True:
        nearby = (best + steps)[(best + steps >= 0).all(axis=1)]
        losses = abs(nearby @ rows.T - wanted).sum(axis=1).round(9)
        if losses.argmin() == 0:
            return best
        best = nearby[losses.argmin()]


def count(sample: Sample, constants: dict[str, int]) -> int:
    """What `count_request` would give with these constants."""
    framing = sum(
        constants.get(name, 0) * times for name, times in zip(Framing._fields, sample.times, strict=False)
    )
    return int(framing) + sum(add_percent(text, constants.get("surplus", 0)) for text in sample.texts)


def cross_validate(samples: list[Sample]) -> dict[str, list[float]]:
    """Each sample's relative error, with constants fitted to the other conversations alone."""
    errors = defaultdict(list)
    for family, source in dict.fromkeys((sample.family, sample.source) for sample in samples):
        constants = fit(family, [sample for sample in samples if sample.source != source])
        for sample in samples:
            if sample.family is family and sample.source == source:
                errors[sample.api].append(abs(count(sample, constants) / sample.reported - 1))
    return errors


def main() -> None:
    samples = read_samples(Path(sys.argv[1]))
    for family in FAMILIES:
        print(
            f"{family.name}: {', '.join(f'{name}={value}' for name, value in fit(family, samples).items())}"
        )
    print("\n| API | recordings | median | mean | worst |\n|---|---|---|---|---|")
    for api, errors in sorted(cross_validate(samples).items()):
        figures = (statistics.median(errors), statistics.mean(errors), max(errors))
        print(f"| {api} | {len(errors)} | {' | '.join(f'{figure:.1%}' for figure in figures)} |")


if __name__ == "__main__":
    main()
